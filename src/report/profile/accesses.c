/* Sums the sampled memory accesses by source line, and judges them. */
#include "report/profile/accesses.h"

#include "base/text.h"
#include "events/event.h"
#include "events/place.h"
#include "report/layout/kernel_name.h"
#include "report/layout/table.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS_SHOWN = 60, SWATCH = 9 };

/* A request that straddles one more sector than it must is not worth a warning. */
static const double WASTEFUL = 1.5;

struct line {
    const json_t *event;
    size_t kernel_order;
    double requests, cost, least;
};

struct lines {
    struct line *items;
    size_t count;
};

static const char *text_of(const json_t *event, const char *key)
{
    return json_get_text(event, key, "");
}

static bool agree_on(const json_t *left, const json_t *right, const char *key)
{
    return text_equal(text_of(left, key), text_of(right, key));
}

static bool is_wasteful(double cost, double least)
{
    return cost >= WASTEFUL * least;
}

/* Good and bad accesses of one line stay apart, as the two reads in a matrix product may be. */
static void add_event(struct lines *lines, const json_t *event)
{
    double cost = (double)json_get_integer(event, "cost", 0);
    double least = (double)json_get_integer(event, "least", 0);
    size_t kernel_order = lines->count;
    struct line *line = NULL;

    for (struct line *each = lines->items; each && each < lines->items + lines->count; each++) {
        if (!agree_on(each->event, event, "kernel"))
            continue;
        kernel_order = each->kernel_order;
        if (place_equal(place_of(each->event), place_of(event)) &&
            agree_on(each->event, event, "space") && agree_on(each->event, event, "action") &&
            is_wasteful(each->cost, each->least) == is_wasteful(cost, least))
            line = each;
    }
    if (!line) {
        line = APPEND(lines->items, lines->count);
        *line = (struct line){.event = event, .kernel_order = kernel_order};
    }
    line->requests += (double)json_get_integer(event, "requests", 0);
    line->cost += cost;
    line->least += least;
}

static int in_source_order(const void *one, const void *other)
{
    const struct line *left = one, *right = other;
    long long left_line = json_get_integer(place_of(left->event), "line", 0);
    long long right_line = json_get_integer(place_of(right->event), "line", 0);

    if (left->kernel_order != right->kernel_order)
        return left->kernel_order < right->kernel_order ? -1 : 1;
    if (left_line != right_line)
        return left_line < right_line ? -1 : 1;
    return strcmp(text_of(left->event, "action"), text_of(right->event, "action"));
}

static void add_row(struct table *table, const struct line *line)
{
    const json_t *event = line->event;
    bool is_shared = text_equal(text_of(event, "space"), "shared");
    bool is_slow = is_wasteful(line->cost, line->least);
    char *kernel = kernel_name_shorten(text_of(event, "kernel"));
    struct buf place = BUF_INIT;

    place_add(&place, place_of(event));
    table_cell(table, "%s", kernel);
    table_cell(table, "%s", place.data);
    table_cell(table, "%s %s", text_of(event, "space"), text_of(event, "action"));
    if (is_shared) {
        table_blank(table);
        table_blank(table);
        table_cell(table, line->cost > line->least ? "%.3g-way" : "none", line->cost / line->least);
    } else {
        table_cell(table, "%.3g", line->cost / line->requests);
        table_cell(table, "%.3g", line->least / line->requests);
        table_blank(table);
    }
    table_cell(table, "%s", !is_slow ? "" : is_shared ? "bank conflict" : "uncoalesced");
    if (is_slow)
        table_mark(table, VIEW_BAD, SWATCH);
    table_cell(table, "%s", text_of(place_of(event), "source"));
    buf_release(&place);
    free(kernel);
}

static void add_table(const struct lines *lines, struct view *view)
{
    struct table table = {0};

    view_heading(view, "Memory accesses as a GPU would make them (estimates)");
    table_column(&table, TABLE_CODE, "Kernel");
    table_column(&table, TABLE_WORDS, "Line");
    table_column(&table, TABLE_WORDS, "Access");
    table_column(&table, TABLE_NUMBER, "Sectors per request");
    table_column(&table, TABLE_NUMBER, "At best");
    table_column(&table, TABLE_NUMBER, "Bank conflicts");
    table_column(&table, TABLE_WORDS, "Problem");
    table_column(&table, TABLE_CODE, "Source");
    for (size_t i = 0; i < lines->count && i < ROWS_SHOWN; i++)
        add_row(&table, &lines->items[i]);
    table_finish(&table, view);
    if (lines->count > ROWS_SHOWN)
        view_remark(view, "%zu more rows are left out.", lines->count - ROWS_SHOWN);
    view_remark(view, "Estimated from sampled blocks. A request is one access by a warp's 32 "
                      "threads. Global memory moves in sectors of 32 bytes; an n-way conflict in "
                      "shared memory takes n turns.");
}

void accesses_report(const json_t *events, struct view *view)
{
    struct lines lines = {0};

    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);

        if (event_is(event, JC_EVENT_PROFILE_ACCESS) && place_of(event) &&
            json_get_integer(event, "least", 0) > 0)
            add_event(&lines, event);
    }
    if (lines.items) {
        qsort(lines.items, lines.count, sizeof *lines.items, in_source_order);
        add_table(&lines, view);
    }
    free(lines.items);
}
