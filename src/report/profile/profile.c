/* Reads a profile from events, and lays out its table. */
#include "report/profile/profile.h"

#include "base/text.h"
#include "events/event.h"
#include "report/layout/kernel_name.h"
#include "report/layout/quantity.h"
#include "report/layout/table.h"
#include "report/profile/occupancy.h"
#include "report/profile/timeline.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { ROWS_SHOWN = 30, COLOURED_ROWS = 8, SHARE_BAR = 50, SWATCH = 9 };

/* A program that has damaged its own memory sends any numbers, and two of them must still add up.
 */
static long long amount(const json_t *value)
{
    long long read = json_integer_value(value);

    return read > 0 && read < LLONG_MAX / 2 ? read : 0;
}

static long long item(const json_t *array, size_t index)
{
    return amount(json_array_get(array, index));
}

static long long number(const struct profile_row *row, const char *key)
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
            if (number(&profile->rows[row], "row") == item(span, 1) &&
                number(&profile->rows[row], "pid") == amount(json_object_get(event, "pid")))
                *APPEND(profile->spans, profile->span_count) =
                    (struct profile_span){json_integer_value(json_array_get(span, 0)), row,
                                          item(span, 2), item(span, 3), item(span, 4)};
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
    return row < COLOURED_ROWS ? view_colour(row) : VIEW_INK;
}

static bool has_one_shape(const struct profile_row *row)
{
    return row->is_kernel && !json_get_bool(row->event, "shapes_vary", false);
}

static void add_dimensions(struct table *table, const struct profile_row *row, const char *key)
{
    const json_t *size = json_object_get(row->event, key);

    if (!has_one_shape(row))
        table_cell(table, "%s", row->is_kernel && number(row, "calls") > 1 ? "various" : "");
    else if (item(size, 2) > 1)
        table_cell(table, "%lld×%lld×%lld", item(size, 0), item(size, 1), item(size, 2));
    else if (item(size, 1) > 1)
        table_cell(table, "%lld×%lld", item(size, 0), item(size, 1));
    else
        table_cell(table, "%lld", item(size, 0));
}

static void add_size(struct table *table, long long bytes)
{
    table_cell(table, "%s", bytes ? quantity_bytes((double)bytes).text : "");
}

static void add_occupancy(struct table *table, const struct profile_row *row, int arch)
{
    const json_t *block = json_object_get(row->event, "block");
    double threads = (double)item(block, 0) * (double)item(block, 1) * (double)item(block, 2);
    struct occupancy occupancy = occupancy_of(arch, (long long)fmin(threads, INT_MAX),
                                              number(row, "registers"), number(row, "shared"));

    if (has_one_shape(row) && occupancy.share >= 0)
        table_cell(table, "%.0f%%", 100 * occupancy.share);
    else
        table_blank(table);
}

static void add_gpu_row(struct table *table, const struct profile_row *row, double total, int arch)
{
    double time = (double)row->time, share = total > 0 ? time / total : 0;

    table_cell(table, "%s", quantity_count(row->calls).text);
    table_cell(table, "%s", quantity_time(time).text);
    table_cell(table, "%s", quantity_time(time / (double)row->calls).text);
    table_cell(table, "%.1f%%", 100 * share);
    table_mark(table, VIEW_INK, SHARE_BAR * share);
    add_dimensions(table, row, "grid");
    add_dimensions(table, row, "block");
    table_cell(table, "%s", row->is_kernel ? quantity_count(number(row, "registers")).text : "");
    add_size(table, number(row, "shared"));
    add_occupancy(table, row, arch);
    add_size(table, number(row, "bytes"));
    if (number(row, "bytes") && time > 0) {
        double speed = (double)number(row, "bytes") / time;

        table_cell(table, speed < 100 ? "%.3g" : "%.0f", speed);
    } else {
        table_blank(table);
    }
}

static void add_columns(struct table *table, const char *const *headings)
{
    table_column(table, TABLE_CODE, "Activity");
    for (; *headings; headings++)
        table_column(table, TABLE_NUMBER, *headings);
}

static void add_omissions(const struct profile *profile, struct view *view)
{
    if (profile->row_count > ROWS_SHOWN)
        view_remark(view, "%zu more rows are left out.", profile->row_count - ROWS_SHOWN);
    if (profile->lost)
        view_remark(view, "%s more could not be recorded.", quantity_count(profile->lost).text);
}

void profile_report_gpu(const struct profile *profile, const char *gpu, int arch, struct view *view)
{
    struct table table = {0};
    double kernels = 0, transfers = 0;

    for (size_t i = 0; i < profile->row_count; i++)
        *(profile->rows[i].is_kernel ? &kernels : &transfers) += (double)profile->rows[i].time;
    view_heading(view, "Profile on %s: %s in kernels, %s in copies", gpu,
                 quantity_time(kernels).text, quantity_time(transfers).text);
    add_columns(&table,
                (const char *const[]){"Calls", "Time", "Each", "Share", "Grid", "Block",
                                      "Registers", "Shared", "Occupancy", "Moved", "GB/s", NULL});
    for (size_t i = 0; i < profile->row_count && i < ROWS_SHOWN; i++) {
        table_cell(&table, "%s", profile->rows[i].name);
        table_mark(&table, profile_colour(i), SWATCH);
        add_gpu_row(&table, &profile->rows[i], kernels + transfers, arch);
    }
    table_finish(&table, view);
    add_omissions(profile, view);
    timeline_report(profile, view);
}

static int first_seen_first(const void *one, const void *other)
{
    return (number(one, "row") > number(other, "row")) -
           (number(one, "row") < number(other, "row"));
}

void profile_report_cpu(const struct profile *profile, struct view *view)
{
    struct profile_row *rows = xcalloc(profile->row_count + 1, sizeof *rows);
    struct table table = {0};

    for (size_t i = 0; i < profile->row_count; i++)
        rows[i] = profile->rows[i];
    qsort(rows, profile->row_count, sizeof *rows, first_seen_first);
    view_heading(view, "Profile on the CPU device: launches and copies");
    add_columns(&table, (const char *const[]){"Calls", "Grid", "Block", "Shared", "Moved", NULL});
    for (size_t i = 0; i < profile->row_count && i < ROWS_SHOWN; i++) {
        table_cell(&table, "%s", rows[i].name);
        table_cell(&table, "%s", quantity_count(rows[i].calls).text);
        add_dimensions(&table, &rows[i], "grid");
        add_dimensions(&table, &rows[i], "block");
        add_size(&table, number(&rows[i], "shared"));
        add_size(&table, number(&rows[i], "bytes"));
    }
    table_finish(&table, view);
    add_omissions(profile, view);
    free(rows);
}
