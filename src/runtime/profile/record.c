/* Keeps one row for each kernel and shape, and a timeline that coarsens as it fills. */
#include "profile/record.h"

#include "common/event.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    ROW_LIMIT = 512,
    SHAPES_PER_KERNEL = 8,
    LANE_LIMIT = 16,
    SPAN_LIMIT = 1024,
    SPANS_PER_EVENT = 128,
    LONGEST_NAME = 4000,
};

struct row {
    struct jc_activity first; /* owns its name */
    uint64_t calls, time, bytes;
    bool shapes_vary;
};

/* One activity, or a run of neighbours in a lane under the row of the longest. */
struct span {
    uint64_t start, end, busy, longest, count;
    int lane, row;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pid_t owner;
static struct row rows[ROW_LIMIT];
static struct span spans[SPAN_LIMIT];
static uint64_t lanes[LANE_LIMIT]; /* their streams; the last also takes all further ones */
static int row_count, span_count, lane_count;
static bool lanes_overflowed;
static uint64_t lost, grain;

static bool same_shape(const struct jc_activity *left, const struct jc_activity *right)
{
    return memcmp(left->grid, right->grid, sizeof left->grid) == 0 &&
           memcmp(left->block, right->block, sizeof left->block) == 0 &&
           left->shared == right->shared;
}

static struct row *row_for(const struct jc_activity *activity)
{
    struct row *namesake = NULL;
    int shapes = 0;

    for (struct row *row = rows; row < rows + row_count; row++) {
        if (strncmp(row->first.name, activity->name, LONGEST_NAME) != 0)
            continue;
        if (same_shape(&row->first, activity))
            return row;
        namesake = row;
        shapes++;
    }
    if (namesake && (shapes == SHAPES_PER_KERNEL || row_count == ROW_LIMIT)) {
        namesake->shapes_vary = true;
        return namesake;
    }

    char *name = row_count < ROW_LIMIT ? strndup(activity->name, LONGEST_NAME) : NULL;
    if (!name)
        return NULL;
    rows[row_count].first = *activity;
    rows[row_count].first.name = name;
    return &rows[row_count++];
}

static int lane_for(uint64_t stream)
{
    for (int lane = 0; lane < lane_count; lane++)
        if (lanes[lane] == stream)
            return lane;
    if (lane_count == LANE_LIMIT) {
        lanes_overflowed = true;
        return LANE_LIMIT - 1;
    }
    lanes[lane_count] = stream;
    return lane_count++;
}

static int by_lane_and_start(const void *one, const void *other)
{
    const struct span *left = one, *right = other;

    if (left->lane != right->lane)
        return left->lane - right->lane;
    return (left->start > right->start) - (left->start < right->start);
}

static void absorb(struct span *span, const struct span *next)
{
    if (next->end > span->end)
        span->end = next->end;
    if (next->longest > span->longest) {
        span->longest = next->longest;
        span->row = next->row;
    }
    span->busy += next->busy;
    span->count += next->count;
}

/* Joins neighbours that fit in a grain of time, which doubles until half the room is free. */
static void coarsen(void)
{
    qsort(spans, (size_t)span_count, sizeof *spans, by_lane_and_start);
    for (;; grain *= 2) {
        int last = 0;

        for (int i = 1; i < span_count; i++) {
            if (spans[i].lane == spans[last].lane && spans[i].end - spans[last].start <= grain)
                absorb(&spans[last], &spans[i]);
            else
                spans[++last] = spans[i];
        }
        span_count = last + 1;
        if (span_count <= SPAN_LIMIT / 2)
            return;
    }
}

void jc_record_add(const struct jc_activity *activity)
{
    uint64_t time = activity->end - activity->start;

    pthread_mutex_lock(&lock);
    struct row *row = activity->end >= activity->start ? row_for(activity) : NULL;
    if (row) {
        row->calls++;
        row->time += time;
        row->bytes += activity->bytes;
        if (span_count == SPAN_LIMIT)
            coarsen();
        spans[span_count++] = (struct span){.start = activity->start,
                                            .end = activity->end,
                                            .busy = time,
                                            .longest = time,
                                            .count = 1,
                                            .lane = lane_for(activity->stream),
                                            .row = (int)(row - rows)};
    } else {
        lost++;
    }
    pthread_mutex_unlock(&lock);
}

void jc_record_lose(uint64_t count)
{
    pthread_mutex_lock(&lock);
    lost += count;
    pthread_mutex_unlock(&lock);
}

void jc_record_begin(const char *device)
{
    struct jc_event event;

    pthread_mutex_lock(&lock);
    while (row_count)
        free((char *)rows[--row_count].first.name);
    memset(rows, 0, sizeof rows);
    span_count = lane_count = 0;
    lanes_overflowed = false;
    lost = 0;
    grain = 1000;
    pthread_mutex_unlock(&lock);
    owner = getpid();
    jc_event_begin(&event, JC_EVENT_PROFILE_BEGIN);
    jc_event_string(&event, "device", device);
    jc_event_send(&event);
}

static void add_triple(struct jc_event *event, const char *key, const unsigned *triple)
{
    jc_event_open_array(event, key);
    for (int i = 0; i < 3; i++)
        jc_event_integer(event, NULL, triple[i]);
    jc_event_close(event);
}

static void send_row(const struct row *row)
{
    struct jc_event event;

    jc_event_begin(&event, JC_EVENT_PROFILE_ROW);
    jc_event_integer(&event, "row", row - rows);
    jc_event_string(&event, "kind", row->first.kind);
    jc_event_string(&event, "name", row->first.name);
    jc_event_integer(&event, "calls", (long long)row->calls);
    jc_event_integer(&event, "time", (long long)row->time);
    jc_event_integer(&event, "bytes", (long long)row->bytes);
    jc_event_integer(&event, "registers", row->first.registers);
    jc_event_integer(&event, "shared", row->first.shared);
    jc_event_bool(&event, "shapes_vary", row->shapes_vary);
    add_triple(&event, "grid", row->first.grid);
    add_triple(&event, "block", row->first.block);
    jc_event_send(&event);
}

static void send_spans(int first)
{
    struct jc_event event;

    jc_event_begin(&event, JC_EVENT_PROFILE_SPANS);
    jc_event_open_array(&event, "spans");
    for (int i = first; i < span_count && i < first + SPANS_PER_EVENT; i++) {
        const struct span *span = &spans[i];
        bool is_overflow = lanes_overflowed && span->lane == LANE_LIMIT - 1;

        jc_event_open_array(&event, NULL);
        jc_event_integer(&event, NULL, is_overflow ? -1 : (long long)lanes[span->lane]);
        jc_event_integer(&event, NULL, span->row);
        jc_event_integer(&event, NULL, (long long)span->start);
        jc_event_integer(&event, NULL, (long long)(span->end - span->start));
        jc_event_integer(&event, NULL, (long long)span->busy);
        jc_event_integer(&event, NULL, (long long)span->count);
        jc_event_close(&event);
    }
    jc_event_send(&event);
}

void jc_record_send(void)
{
    struct jc_event event;

    if (getpid() != owner)
        return;
    pthread_mutex_lock(&lock);
    for (int i = 0; i < row_count; i++)
        send_row(&rows[i]);
    for (int first = 0; first < span_count; first += SPANS_PER_EVENT)
        send_spans(first);
    jc_event_begin(&event, JC_EVENT_PROFILE_END);
    jc_event_integer(&event, "lost", (long long)lost);
    jc_event_send(&event);
    pthread_mutex_unlock(&lock);
}
