/* The output of one execute request. */
#include "jupyter/publisher.h"

#include "base/text.h"
#include "base/utf8.h"
#include "jupyter/pace.h"

#include <stdlib.h>
#include <time.h>

static const double BATCH_SECONDS = 0.04;

enum {
    PIECE_SIZE = 65536,
    /* Above what a cell keeps by default, so that pacing alone never holds a program back. */
    BACKLOG_LIMIT = 8 << 20,
    PICTURE_DISCOUNT = 10,
    /* Twice what one program may show, for cells that run many programs or magics. */
    MOST_DISPLAYS = 1000,

    /* JupyterLab shows 50 outputs, so past this, streams that alternate are gathered up. */
    ORDERED_MESSAGES = 40,
};

/* Something waiting to go out: a run of one stream, a display, or a prompt. */
struct item {
    const char *type;
    enum stream stream;
    struct buf text;
    json_t *content; /* NULL for a stream */
};

struct publisher {
    struct output output;
    struct publisher_spec spec;
    struct item *items;
    size_t count;
    size_t backlog;
    struct buf split_characters[STREAM_COUNT];
    struct flood flood;
    size_t displays;
    size_t published;
    char *status_id;
    struct pace pace;
    struct watch timer;
    char *result;
    bool is_finishing;
    bool prompting;
    enum answer answer;
    struct buf line;
};

static void publish(struct publisher *publisher, const char *type, json_t *content)
{
    size_t size =
        channels_publish(publisher->spec.channels, publisher->spec.request, type, content);

    publisher->published++;
    /* The server limits only the bytes of streams. A picture's count for less, so animations flow.
     */
    pace_record(&publisher->pace, loop_now(),
                text_ends(type, "display_data") ? size / PICTURE_DISCOUNT : size);
}

/* Returns whether the item has gone in full. */
static bool send_text(struct publisher *publisher, struct item *item, bool paced)
{
    while (item->text.length) {
        size_t size = item->text.length < PIECE_SIZE ? item->text.length : PIECE_SIZE;

        if (paced && pace_allowance(&publisher->pace, loop_now()) < size)
            return false;
        size -= utf8_incomplete_tail(item->text.data, size);
        publish(publisher, "stream",
                json_pack("{ssso}", "name", item->stream == STREAM_OUT ? "stdout" : "stderr",
                          "text", json_stringn_nocheck(item->text.data, size)));
        buf_drop_front(&item->text, size);
        publisher->backlog -= size;
    }
    buf_release(&item->text);
    return true;
}

static bool send_item(struct publisher *publisher, struct item *item, bool paced)
{
    if (!item->content)
        return send_text(publisher, item, paced);
    if (paced && !pace_allowance(&publisher->pace, loop_now()))
        return false;
    if (!text_equal(item->type, "input_request")) {
        publish(publisher, item->type, item->content);
        return true;
    }
    /* A late reply to an earlier prompt must not answer this one. */
    channels_receive(publisher->spec.channels, CHANNEL_STDIN);
    channels_send(publisher->spec.channels, CHANNEL_STDIN, publisher->spec.request, item->type,
                  item->content);
    publisher->prompting = true;
    return true;
}

static void schedule(struct publisher *publisher)
{
    if (publisher->count && publisher->timer.deadline == 0)
        publisher->timer.deadline = loop_now() + BATCH_SECONDS;
}

/* An endless animation would pile up behind a client that has stopped reading. */
static bool is_frame_to_skip(const struct publisher *publisher, const struct item *item)
{
    return !publisher->is_finishing && text_equal(item->type, "update_display_data") &&
           channels_are_backed_up(publisher->spec.channels);
}

static void send_waiting(struct publisher *publisher, bool paced)
{
    size_t kept = 0;
    bool blocked = false;

    for (size_t i = 0; i < publisher->count; i++) {
        struct item *item = &publisher->items[i];
        bool skipped = blocked || is_frame_to_skip(publisher, item);

        if (!skipped)
            blocked = !send_item(publisher, item, paced);
        if (skipped || blocked)
            publisher->items[kept++] = *item;
    }
    publisher->count = kept;
    schedule(publisher);
}

static void on_timer(void *context)
{
    send_waiting(context, true);
}

static struct item *item_for_stream(struct publisher *publisher, enum stream stream)
{
    size_t recent = pace_recent_messages(&publisher->pace, loop_now()) + publisher->count;
    size_t reach = recent < ORDERED_MESSAGES ? 1 : 2;

    for (size_t i = publisher->count; i-- > 0 && reach-- > 0 && !publisher->items[i].content;)
        if (publisher->items[i].stream == stream)
            return &publisher->items[i];

    struct item *item = APPEND(publisher->items, publisher->count);
    item->stream = stream;
    return item;
}

static void queue_text(struct publisher *publisher, enum stream stream, size_t length)
{
    struct buf *received = &publisher->split_characters[stream];

    if (!length)
        return;

    struct buf *text = &item_for_stream(publisher, stream)->text;
    size_t before = text->length;
    utf8_repair(text, received->data, length);
    publisher->backlog += text->length - before;
    buf_drop_front(received, length);
}

static void queue_bytes(struct publisher *publisher, enum stream stream, const char *bytes,
                        size_t length)
{
    struct buf *received = &publisher->split_characters[stream];

    buf_add(received, bytes, length);
    queue_text(publisher, stream,
               received->length - utf8_incomplete_tail(received->data, received->length));
}

static void queue_message(struct publisher *publisher, const char *type, json_t *content)
{
    *APPEND(publisher->items, publisher->count) = (struct item){.type = type, .content = content};
}

/* As a display, which no cut takes back and which does not count as one. Empties `note`. */
static void queue_note(struct publisher *publisher, struct buf *note)
{
    if (!note->length)
        return;
    buf_trim_end(note);
    queue_message(publisher, "display_data",
                  json_pack("{s{so}s{}}", "data", "text/plain", json_text(note->data), "metadata"));
    buf_release(note);
}

/* The start ends with what may go at once. The file has the rest, so nobody waits for that. */
static void cut(struct publisher *publisher)
{
    struct buf note = BUF_INIT;
    size_t kept = 0;

    send_waiting(publisher, true);
    for (size_t i = 0; i < publisher->count; i++) {
        struct item *item = &publisher->items[i];

        if (item->content) {
            publisher->items[kept++] = *item;
        } else {
            flood_hold(&publisher->flood, item->stream, item->text.data, item->text.length);
            buf_release(&item->text);
        }
    }
    publisher->count = kept;
    publisher->backlog = 0;
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        struct buf *split = &publisher->split_characters[stream];

        flood_hold(&publisher->flood, stream, split->data, split->length);
        buf_release(split);
    }
    flood_cut(&publisher->flood, &note);
    queue_note(publisher, &note);
    send_waiting(publisher, false);
}

/* They are small enough to need no pacing. */
static void send_ends(struct publisher *publisher)
{
    struct buf note = BUF_INIT;

    flood_prepare_ends(&publisher->flood, &note);
    queue_note(publisher, &note);
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        struct buf *end = &publisher->flood.ends[stream];

        buf_add(&publisher->split_characters[stream], end->data, end->length);
        queue_text(publisher, stream, end->length);
        buf_release(end);
    }
    send_waiting(publisher, false);
}

static void on_stream(struct output *output, enum stream stream, const char *bytes, size_t length)
{
    struct publisher *publisher = (struct publisher *)output;
    struct flood *flood = &publisher->flood;
    struct buf note = BUF_INIT;

    if (publisher->spec.silent)
        return;

    size_t shown = flood_record(flood, bytes, length, &note);
    queue_note(publisher, &note);
    queue_bytes(publisher, stream, bytes, shown);
    if (shown < length && !flood->is_cut)
        cut(publisher);
    if (flood->is_cut)
        flood_hold(flood, stream, bytes + shown, length - shown);
    if (publisher->backlog >= PIECE_SIZE)
        send_waiting(publisher, true);
    schedule(publisher);
}

static bool has_room_for_display(struct publisher *publisher)
{
    struct buf note = BUF_INIT;

    if (publisher->displays++ == MOST_DISPLAYS)
        buf_addf(&note, "Note: only this cell's first %d displays are shown.\n", MOST_DISPLAYS);
    queue_note(publisher, &note);
    return publisher->displays <= MOST_DISPLAYS;
}

/* Takes over `content`. */
static void show(struct publisher *publisher, const char *type, json_t *content)
{
    const char *id = json_get_text(json_object_get(content, "transient"), "display_id", NULL);
    bool is_result = text_equal(type, "execute_result");
    bool is_update = text_equal(type, "update_display_data");

    if (is_result) {
        xreplace(&publisher->result,
                 json_get_text(json_object_get(content, "data"), "text/plain", NULL));
        json_object_set_new(content, "execution_count",
                            json_integer(publisher->spec.execution_count));
    }
    if (publisher->spec.silent || !(is_result || is_update || has_room_for_display(publisher))) {
        json_decref(content);
        return;
    }
    /* A frame that has not gone out yet is overtaken, so a fast animation cannot pile up. */
    for (size_t i = 0; is_update && i < publisher->count; i++) {
        json_t *waiting = publisher->items[i].content;

        if (text_equal(json_get_text(json_object_get(waiting, "transient"), "display_id", ""),
                       id)) {
            json_object_update(waiting, content);
            json_decref(content);
            return;
        }
    }
    queue_message(publisher, type, content);
    schedule(publisher);
}

static void on_display(struct output *output, json_t *data, bool is_result)
{
    show((struct publisher *)output, is_result ? "execute_result" : "display_data",
         json_pack("{sos{}}", "data", data, "metadata"));
}

static void on_update(struct output *output, json_t *data, const char *id, bool is_first)
{
    show((struct publisher *)output, is_first ? "display_data" : "update_display_data",
         json_pack("{sos{}s{so}}", "data", data, "metadata", "transient", "display_id",
                   json_text(id)));
}

/* Clearing takes everything, so beside other output the line can only be emptied. */
static void on_status(struct output *output, const char *text)
{
    static unsigned long count;
    struct publisher *publisher = (struct publisher *)output;

    if (text) {
        free(publisher->status_id);
        publisher->status_id = xasprintf("status-%ld-%lu", (long)time(NULL), count++);
        on_update(output, json_pack("{ss}", "text/plain", text), publisher->status_id, true);
    } else if (publisher->published == 1 && !publisher->count) {
        publish(publisher, "clear_output", json_pack("{sb}", "wait", false));
        publisher->published = 0;
    } else {
        on_update(output, json_pack("{ss}", "text/plain", ""), publisher->status_id, false);
    }
    send_waiting(publisher, false);
}

static bool is_congested(struct output *output)
{
    return ((struct publisher *)output)->backlog >= BACKLOG_LIMIT;
}

static void prompt(struct publisher *publisher, json_t *content)
{
    publisher->answer = ANSWER_PENDING;
    if (publisher->flood.is_cut)
        send_ends(publisher);
    /* Another socket carries the prompt, so the text before it is given a head start. */
    send_waiting(publisher, true);
    queue_message(publisher, "input_request", content);
    publisher->timer.deadline = loop_now() + BATCH_SECONDS / 2;
}

static void on_ask(struct output *output)
{
    prompt((struct publisher *)output, json_pack("{sssb}", "prompt", "", "password", 0));
}

/* What has not gone out yet would only be cleared again, so a loop of these cannot pile up. */
static void clear(struct publisher *publisher, json_t *content)
{
    size_t kept = 0;

    for (size_t i = 0; i < publisher->count; i++) {
        struct item *item = &publisher->items[i];

        if (text_equal(item->type, "update_display_data")) {
            publisher->items[kept++] = *item;
        } else {
            publisher->backlog -= item->text.length;
            buf_release(&item->text);
            json_decref(item->content);
        }
    }
    publisher->count = kept;
    publisher->displays = 0;
    show(publisher, "clear_output", content);
}

static void on_relay(struct output *output, const char *type, json_t *content)
{
    /* An item keeps its type without a copy. */
    static const char *const shown[] = {"display_data", "update_display_data", "execute_result"};
    struct publisher *publisher = (struct publisher *)output;
    const char *lasting = "error";

    for (size_t i = 0; i < COUNT_OF(shown); i++)
        lasting = text_equal(type, shown[i]) ? shown[i] : lasting;
    if (text_equal(type, "input_request"))
        prompt(publisher, content);
    else if (text_equal(type, "clear_output"))
        clear(publisher, content);
    else
        show(publisher, lasting, content);
}

static enum answer on_answer(struct output *output, struct buf *line)
{
    struct publisher *publisher = (struct publisher *)output;

    if (publisher->answer == ANSWER_LINE)
        buf_add(line, publisher->line.data, publisher->line.length);
    return publisher->answer;
}

void publisher_take_input(struct publisher *publisher, const struct message *reply)
{
    if (!publisher->prompting)
        return;
    publisher->prompting = false;
    buf_truncate(&publisher->line, 0);
    publisher->answer = output_read_answer(reply->content, &publisher->line);
}

struct publisher *publisher_new(const struct publisher_spec *spec)
{
    struct publisher *publisher = xcalloc(1, sizeof *publisher);

    publisher->spec = *spec;
    publisher->output = (struct output){.stream = on_stream,
                                        .display = on_display,
                                        .congested = is_congested,
                                        .input = spec->allow_stdin ? INPUT_ASKED : INPUT_NONE,
                                        .ask = on_ask,
                                        .answer = on_answer,
                                        .update = on_update,
                                        .status = on_status,
                                        .relay = on_relay,
                                        .overflow = &publisher->flood.overflow};
    flood_begin(&publisher->flood, spec->flood_files);
    publisher->timer = (struct watch){.fd = -1, .callback = on_timer, .context = publisher};
    loop_add(spec->loop, &publisher->timer);
    return publisher;
}

struct output *publisher_output(struct publisher *publisher)
{
    return &publisher->output;
}

const char *publisher_result(const struct publisher *publisher)
{
    return publisher->result;
}

static void drop_unsent_prompts(struct publisher *publisher)
{
    size_t kept = 0;

    for (size_t i = 0; i < publisher->count; i++) {
        if (text_equal(publisher->items[i].type, "input_request"))
            json_decref(publisher->items[i].content);
        else
            publisher->items[kept++] = publisher->items[i];
    }
    publisher->count = kept;
}

void publisher_finish(struct publisher *publisher)
{
    publisher->is_finishing = true;
    drop_unsent_prompts(publisher);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        queue_text(publisher, stream, publisher->split_characters[stream].length);
    send_waiting(publisher, true);
    while (publisher->count && !loop_interrupted(publisher->spec.loop))
        loop_step(publisher->spec.loop, -1);
    if (publisher->backlog > PIECE_SIZE)
        cut(publisher);
    if (publisher->flood.is_cut)
        send_ends(publisher);
    send_waiting(publisher, false);
}

void publisher_free(struct publisher *publisher)
{
    loop_remove(publisher->spec.loop, &publisher->timer);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        buf_release(&publisher->split_characters[stream]);
    flood_release(&publisher->flood);
    buf_release(&publisher->line);
    free(publisher->items);
    free(publisher->result);
    free(publisher->status_id);
    free(publisher);
}
