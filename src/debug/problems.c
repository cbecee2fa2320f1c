/* Some findings come to light only later than the line that they are about, or in another thread.
 */
#include "debug/problems.h"

#include "base/text.h"
#include "debug/stack.h"
#include "events/event.h"
#include "source/cxx/outline.h"

#include <string.h>

static const json_t *find_newest(const struct event_log *log, enum jc_event_kind kind)
{
    for (size_t i = json_array_size(log->events); i-- > 0;) {
        const json_t *event = json_array_get(log->events, i);

        if (event_is(event, kind) || (kind == JC_EVENT_CHECK && event_is(event, JC_EVENT_WARNING)))
            return event;
    }
    return NULL;
}

static bool is_in_function_of(const struct debuggee *debuggee, const json_t *frame,
                              const json_t *place)
{
    struct buf text = BUF_INIT;
    long long line = json_get_integer(place, "line", 0);

    if (!frame || !text_equal(json_get_text(frame, "file", ""), json_get_text(place, "file", "")))
        return false;
    stack_read_text(debuggee, frame, &text);

    struct outlined_function function =
        outline_function_around(buf_text(&text), (int)json_get_integer(frame, "line", 0), NULL);
    buf_release(&text);
    return place_equal(frame, place) || (line >= function.first_line && line <= function.last_line);
}

static struct jc_debug_index index_of(const json_t *event)
{
    struct jc_debug_index index;

    for (size_t axis = 0; axis < 3; axis++) {
        index.thread[axis] =
            (unsigned)json_integer_value(json_array_get(json_object_get(event, "thread"), axis));
        index.block[axis] =
            (unsigned)json_integer_value(json_array_get(json_object_get(event, "block"), axis));
    }
    return index;
}

/* They have no level, since their variables are gone. */
static void take_frames(struct stop *stop, const json_t *event)
{
    const json_t *frames = json_object_get(event, "frames");

    json_array_clear(stop->frames);
    for (size_t i = 0; i < json_array_size(frames); i++)
        if (json_get_bool(json_array_get(frames, i), "own", false))
            json_array_append(stop->frames, json_array_get(frames, i));
    stop->has_lanes = false;
}

static void move_to(struct debuggee *debuggee, const json_t *event)
{
    struct stop *stop = &debuggee->stop;
    json_t *top = json_array_get(stop->frames, 0);
    const json_t *place = place_of(event);
    struct jc_debug_index index = json_object_get(event, "thread") ? index_of(event) : stop->index;

    if (!place)
        return;
    if (memcmp(&index, &stop->index, sizeof index) == 0 && is_in_function_of(debuggee, top, place))
        json_object_set(top, "line", json_object_get(place, "line"));
    else
        take_frames(stop, event);
    stop->index = index;
}

/* One mistake may show in several ways. */
static bool is_at_new_line(struct debuggee *debuggee, const json_t *event)
{
    struct buf place = BUF_INIT;

    place_add(&place, place_of(event));

    bool is_new = set_add(&debuggee->findings, place.data);
    buf_release(&place);
    return is_new;
}

bool problems_describe(struct debuggee *debuggee, enum jc_event_kind kind)
{
    const struct debug_run *run = &debuggee->run;
    const json_t *newest = find_newest(debuggee->log, kind);
    json_t *event = newest ? run->word_event(run->context, newest, &debuggee->stop.problem) : NULL;
    bool is_told = event && (kind == JC_EVENT_CRASH || is_at_new_line(debuggee, event));

    if (!is_told)
        buf_release(&debuggee->stop.problem);
    else if (kind != JC_EVENT_CRASH)
        move_to(debuggee, event);
    json_decref(event);
    return is_told;
}
