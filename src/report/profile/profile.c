/* Reads a profile from events. */
#include "report/profile/profile.h"

#include "base/text.h"
#include "events/event.h"
#include "report/layout/kernel_name.h"

#include <limits.h>
#include <stdlib.h>

enum { COLOURED_ROWS = 8 };

/* A program that has damaged its own memory sends any numbers, and two of them must still add up.
 */
static long long amount(const json_t *value)
{
    long long read = json_integer_value(value);

    return read > 0 && read < LLONG_MAX / 2 ? read : 0;
}

long long profile_item(const json_t *array, size_t index)
{
    return amount(json_array_get(array, index));
}

long long profile_row_number(const struct profile_row *row, const char *key)
{
    return amount(json_object_get(row->event, key));
}

static void read_row(struct profile *profile, const json_t *event)
{
    const char *name = json_get_text(event, "name", "");
    bool is_kernel = text_equal(json_get_text(event, "kind", ""), "kernel");

    if (json_get_integer(event, "calls", 0) > 0)
        *APPEND(profile->rows, profile->row_count) = (struct profile_row){
            event, is_kernel ? kernel_name_shorten(name) : xstrdup(name), is_kernel,
            json_get_integer(event, "calls", 0), json_get_integer(event, "time", 0)};
}

static void read_spans(struct profile *profile, const json_t *event)
{
    const json_t *spans = json_object_get(event, "spans");

    for (size_t i = 0; i < json_array_size(spans); i++) {
        const json_t *span = json_array_get(spans, i);

        for (size_t row = 0; row < profile->row_count; row++)
            if (profile_row_number(&profile->rows[row], "row") == profile_item(span, 1) &&
                profile_row_number(&profile->rows[row], "pid") ==
                    amount(json_object_get(event, "pid")))
                *APPEND(profile->spans, profile->span_count) = (struct profile_span){
                    json_integer_value(json_array_get(span, 0)), row, profile_item(span, 2),
                    profile_item(span, 3), profile_item(span, 4)};
    }
}

static int longest_first(const void *one, const void *other)
{
    const struct profile_row *left = one, *right = other;

    return (left->time < right->time) - (left->time > right->time);
}

struct profile profile_read(const json_t *events)
{
    struct profile profile = {0};
    int unfinished = 0;

    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);

        unfinished +=
            event_is(event, JC_EVENT_PROFILE_BEGIN) - event_is(event, JC_EVENT_PROFILE_END);
        if (event_is(event, JC_EVENT_PROFILE_ROW))
            read_row(&profile, event);
        else if (event_is(event, JC_EVENT_PROFILE_BEGIN))
            profile.device = json_get_text(event, "device", NULL);
        else if (event_is(event, JC_EVENT_PROFILE_END))
            profile.lost += amount(json_object_get(event, "lost")) % INT_MAX;
        else if (event_is(event, JC_EVENT_PROFILE_FAILED))
            profile.failure = json_get_text(event, "text", "");
    }
    if (profile.rows)
        qsort(profile.rows, profile.row_count, sizeof *profile.rows, longest_first);
    for (size_t i = 0; i < json_array_size(events); i++)
        if (event_is(json_array_get(events, i), JC_EVENT_PROFILE_SPANS))
            read_spans(&profile, json_array_get(events, i));
    profile.is_cut_short = unfinished > 0;
    return profile;
}

void profile_release(struct profile *profile)
{
    for (size_t i = 0; i < profile->row_count; i++)
        free(profile->rows[i].name);
    free(profile->rows);
    free(profile->spans);
    *profile = (struct profile){0};
}

const char *profile_colour(size_t row)
{
    return row < COLOURED_ROWS ? view_colour(row) : VIEW_GREY;
}
