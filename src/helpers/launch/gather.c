/* Leaves judging what ranks have in common to the kernel, which has the lines. */
#include "helpers/launch/gather.h"

#include "base/files.h"
#include "events/send.h"
#include "helpers/launch/mail.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

struct arrival {
    struct record record;
    size_t rank, sequence;
};

void gather_send(json_t *event)
{
    struct error unused;

    event_send(event, &unused);
}

size_t gather_count(const struct gathering *gathering, unsigned state)
{
    size_t count = 0;

    for (size_t i = 0; i < gathering->count; i++)
        count += gathering->ranks[i].state == state;
    return count;
}

static void send_from(size_t rank, json_t *event)
{
    json_object_set_new(event, "rank", json_integer((json_int_t)rank));
    gather_send(event);
}

/* The kernel would take several ranks' progress, pictures' names or output for one program's. */
static bool adapt(struct gathered_rank *sender, size_t rank, json_t *event)
{
    if (event_is(event, JC_EVENT_EXIT_WAIT))
        sender->has_printed = false;
    if (event_is(event, JC_EVENT_DISPLAY) && json_get_text(event, "id", NULL))
        json_object_set_new(event, "id",
                            json_sprintf("%zu-%s", rank, json_get_text(event, "id", "")));
    return event_is(event, JC_EVENT_EXIT_WAITED) ? sender->has_printed
                                                 : !event_is(event, JC_EVENT_PROGRESS) || !rank;
}

static void pass_output(struct gathering *gathering, size_t rank, const struct record *record)
{
    bool is_stdout = record->kind == RECORD_STDOUT;
    size_t *open_line = &gathering->open_line[is_stdout];
    int file = is_stdout ? STDOUT_FILENO : STDERR_FILENO;
    const struct buf *bytes = &record->bytes;

    if (*open_line && *open_line != 1 + rank)
        file_write_all(file, "\n", 1);
    file_write_all(file, bytes->data, bytes->length);
    *open_line = bytes->length && bytes->data[bytes->length - 1] != '\n' ? 1 + rank : 0;
    gathering->ranks[rank].has_printed |= is_stdout;
}

static void pass_event(struct gathering *gathering, size_t rank, const struct buf *line)
{
    json_t *event = event_parse(buf_text(line), line->length);

    stage_restore_paths(gathering->stage, event);
    if (event && adapt(&gathering->ranks[rank], rank, event))
        send_from(rank, json_incref(event));
    json_decref(event);
}

static void pass_end(struct gathering *gathering, size_t rank, const struct record *record)
{
    json_t *event = event_new(JC_EVENT_RANK_ENDED);
    bool was_stopped = record->kind == RECORD_STOPPED;
    int status = mail_number(record);

    gathering->ranks[rank].state = was_stopped ? RANK_STOPPED : RANK_ENDED;
    gathering->has_failure |= status != 0;
    json_object_update_new(event, json_pack("{sIsisisb}", "ranks", (json_int_t)gathering->count,
                                            "status", WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                                            "signal", WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                                            "stopped", was_stopped));
    send_from(rank, event);
}

static void note_start(struct gathering *gathering, size_t rank, size_t count)
{
    if (!gathering->has_started)
        gather_send(event_new(JC_EVENT_QUEUE));
    gathering->has_started = true;
    gathering->ranks[rank].state = RANK_RUNNING;
    if (count <= rank || count > MOST_RANKS)
        count = rank + 1;
    if (count > gathering->count)
        gathering->count = count;
}

static char *log_of(const struct gathering *gathering, size_t rank)
{
    return xasprintf("%s/" MAIL_RANKS "/%zu/" MAIL_LOG, gathering->stage->path, rank);
}

static void empty_log(struct gathering *gathering, size_t rank)
{
    char *path = log_of(gathering, rank);

    mail_create(path);
    gathering->ranks[rank].read_to = 0;
    free(path);
}

static void pass_on(struct gathering *gathering, size_t rank, const struct record *record)
{
    switch (record->kind) {
    case RECORD_STARTED:
        note_start(gathering, rank, (size_t)mail_number(record));
        break;
    case RECORD_STDOUT:
    case RECORD_STDERR:
        pass_output(gathering, rank, record);
        break;
    case RECORD_EVENT:
        pass_event(gathering, rank, &record->bytes);
        break;
    case RECORD_WANTS_INPUT:
        gathering->wants_input = true;
        gather_send(event_new(JC_EVENT_INPUT));
        break;
    case RECORD_FULL:
        empty_log(gathering, rank);
        break;
    case RECORD_ENDED:
    case RECORD_STOPPED:
        pass_end(gathering, rank, record);
        break;
    default:
        break;
    }
}

static void collect(struct gathering *gathering, size_t rank, struct arrival **arrivals,
                    size_t *count)
{
    struct gathered_rank *sender = &gathering->ranks[rank];
    char *path = log_of(gathering, rank);
    struct record *records = NULL;
    size_t record_count = 0;

    mail_receive(path, &sender->read_to, &records, &record_count);
    for (size_t i = 0; i < record_count; i++) {
        /* A clock can be set back. */
        if (records[i].nanoseconds < sender->latest)
            records[i].nanoseconds = sender->latest;
        sender->latest = records[i].nanoseconds;

        struct arrival arrival = {records[i], rank, *count};
        *APPEND(*arrivals, *count) = arrival;
    }
    free(records);
    free(path);
}

static int earlier_first(const void *one, const void *other)
{
    const struct arrival *left = one, *right = other;

    if (left->record.nanoseconds != right->record.nanoseconds)
        return left->record.nanoseconds < right->record.nanoseconds ? -1 : 1;
    return (left->sequence > right->sequence) - (left->sequence < right->sequence);
}

/* Only logs that are listed are opened, since NFS would remember that one was missing. */
static void list_ranks(const struct gathering *gathering, bool is_listed[MOST_RANKS])
{
    struct strv logs = STRV_INIT;

    folder_glob(gathering->stage->path, MAIL_RANKS "/*/" MAIL_LOG "*", &logs);
    for (size_t i = 0; i < logs.count; i++) {
        char *folder = path_parent(logs.items[i]);

        is_listed[strtoul(path_name(folder), NULL, 10) % MOST_RANKS] = true;
        free(folder);
    }
    strv_release(&logs);
}

bool gather(struct gathering *gathering)
{
    bool is_listed[MOST_RANKS] = {0};
    struct arrival *arrivals = NULL;
    size_t count = 0;

    list_ranks(gathering, is_listed);
    for (size_t rank = 0; rank < MOST_RANKS; rank++)
        if (is_listed[rank] && gathering->ranks[rank].state <= RANK_RUNNING)
            collect(gathering, rank, &arrivals, &count);
    if (count)
        qsort(arrivals, count, sizeof *arrivals, earlier_first);
    for (size_t i = 0; i < count; i++) {
        pass_on(gathering, arrivals[i].rank, &arrivals[i].record);
        buf_release(&arrivals[i].record.bytes);
    }
    free(arrivals);
    return count;
}
