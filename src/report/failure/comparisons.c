/* A line that runs in a loop is reported once, by its first result. */
#include "report/failure/comparisons.h"

#include "events/place.h"
#include "report/layout/quantity.h"

#include <string.h>

enum { MOST_LINES = 12 };

typedef void line_reporter(const json_t *first, size_t count, struct buf *out);

static void report_lines(const struct event_log *log, enum jc_event_kind kind,
                         line_reporter *report, struct buf *out)
{
    json_t *events = event_log_find(log, kind), *lines = json_object(), *line;
    const char *key;
    size_t shown = 0;

    for (size_t i = 0; i < json_array_size(events); i++) {
        struct buf place = BUF_INIT;

        place_add(&place, place_of(json_array_get(events, i)));
        if (!json_object_get(lines, place.data))
            json_object_set_new_nocheck(lines, place.data, json_array());
        json_array_append(json_object_get(lines, place.data), json_array_get(events, i));
        buf_release(&place);
    }
    json_object_foreach(lines, key, line)
        if (shown++ < MOST_LINES)
            report(json_array_get(line, 0), json_array_size(line), out);
    if (shown > MOST_LINES)
        buf_addf(out, "The same goes for nb_check on %zu more lines.", shown - MOST_LINES);
    buf_trim_end(out);
    json_decref(lines);
    json_decref(events);
}

static void report_mismatch(const json_t *first, size_t count, struct buf *out)
{
    const char *text = json_get_text(first, "text", "");
    size_t headline = strcspn(text, "\n");

    place_add_prefix(out, place_of(first));
    buf_addf(out, "nb_check: %.*s\n", (int)headline, text);
    place_add_source(out, place_of(first));
    if (text[headline])
        buf_addf(out, "%s\n", text + headline + 1);
    if (count > 1)
        buf_addf(out, "    That is the first of %s mismatches on this line.\n",
                 quantity_count((long long)count).text);
}

static void report_match(const json_t *first, size_t count, struct buf *out)
{
    place_add_prefix(out, place_of(first));
    if (count > 1)
        buf_addf(out, "nb_check passed %s times.\n", quantity_count((long long)count).text);
    else
        buf_addf(out, "nb_check: %s\n", json_get_text(first, "text", ""));
}

void comparisons_report_mismatches(const struct event_log *log, struct buf *out)
{
    report_lines(log, JC_EVENT_MISMATCH, report_mismatch, out);
}

void comparisons_report_matches(const struct event_log *log, struct buf *out)
{
    report_lines(log, JC_EVENT_MATCH, report_match, out);
}
