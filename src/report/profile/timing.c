/* Gathers and tabulates the times of repeated runs. */
#include "report/profile/timing.h"

#include "base/text.h"
#include "report/layout/quantity.h"
#include "report/layout/table.h"

#include <stdlib.h>

enum { ROWS_SHOWN = 30 };

/* A kernel that is launched in several shapes has a row for each. */
static char *full_name(const struct profile *profile, const struct profile_row *row)
{
    struct buf name = BUF_INIT;
    size_t namesakes = 0;

    for (size_t i = 0; i < profile->row_count; i++)
        namesakes += text_equal(profile->rows[i].name, row->name);
    buf_adds(&name, row->name);
    for (int part = 0; part < 2 && namesakes > 1; part++) {
        const json_t *size = json_object_get(row->event, part ? "block" : "grid");

        buf_adds(&name, part ? ", " : "<<<");
        for (size_t i = 0; i < json_array_size(size); i++)
            if (i == 0 || json_integer_value(json_array_get(size, i)) > 1)
                buf_addf(&name, "%s%lld", i ? "×" : "",
                         (long long)json_integer_value(json_array_get(size, i)));
        buf_adds(&name, part ? ">>>" : "");
    }
    return buf_detach(&name);
}

static struct timing_series *series_named(struct timing *timing, const char *name)
{
    for (size_t i = 0; i < timing->activity_count; i++)
        if (text_equal(timing->activities[i].name, name))
            return &timing->activities[i];

    struct timing_series *series = APPEND(timing->activities, timing->activity_count);
    series->name = xstrdup(name);
    return series;
}

void timing_add_run(struct timing *timing, const struct profile *profile, double seconds)
{
    *APPEND(timing->wall.samples, timing->wall.count) = seconds * 1e9;
    for (size_t i = 0; i < profile->row_count; i++) {
        const struct profile_row *row = &profile->rows[i];
        char *name = full_name(profile, row);
        struct timing_series *series = series_named(timing, name);

        series->calls = row->calls;
        *APPEND(series->samples, series->count) = (double)row->time / (double)row->calls;
        free(name);
    }
}

static int ascending(const void *one, const void *other)
{
    double left = *(const double *)one, right = *(const double *)other;

    return (left > right) - (left < right);
}

static void add_time_columns(struct table *table)
{
    table_column(table, TABLE_NUMBER, "Median");
    table_column(table, TABLE_NUMBER, "Fastest");
    table_column(table, TABLE_NUMBER, "Slowest");
}

static void add_times(struct table *table, struct timing_series *series)
{
    double *samples = series->samples;
    size_t count = series->count;

    qsort(samples, count, sizeof *samples, ascending);
    table_cell(table, "%s",
               quantity_time((samples[(count - 1) / 2] + samples[count / 2]) / 2).text);
    table_cell(table, "%s", count > 1 ? quantity_time(samples[0]).text : "");
    table_cell(table, "%s", count > 1 ? quantity_time(samples[count - 1]).text : "");
}

void timing_report(struct timing *timing, const char *gpu, struct view *view)
{
    struct table table = {0};

    view_heading(view, "%zu timed run%s on %s, after one to warm up", timing->wall.count,
                 text_plural((long long)timing->wall.count), gpu ? gpu : "the CPU device");
    table_column(&table, TABLE_CODE, "Activity");
    table_column(&table, TABLE_NUMBER, "Calls per run");
    add_time_columns(&table);
    for (size_t i = 0; i < timing->activity_count && i < ROWS_SHOWN; i++) {
        table_cell(&table, "%s", timing->activities[i].name);
        table_cell(&table, "%s", quantity_count(timing->activities[i].calls).text);
        add_times(&table, &timing->activities[i]);
    }
    table_cell(&table, "whole program (wall time)");
    table_blank(&table);
    add_times(&table, &timing->wall);
    table_finish(&table, view);
    if (timing->activity_count > ROWS_SHOWN)
        view_remark(view, "%zu more rows are left out.", timing->activity_count - ROWS_SHOWN);
    if (timing->activity_count)
        view_remark(view, "Kernels and copies show device time for one call. %s",
                    gpu ? "Wall time includes starting CUDA."
                        : "On the CPU device it says nothing about a GPU.");
}

void timing_report_commands(struct timing *timing, struct view *view)
{
    struct table table = {0};

    view_heading(view, "%zu timed run%s, after one to warm up", timing->wall.count,
                 text_plural((long long)timing->wall.count));
    table_column(&table, TABLE_CODE, "Activity");
    add_time_columns(&table);
    table_cell(&table, "all commands (wall time)");
    add_times(&table, &timing->wall);
    table_finish(&table, view);
}

void timing_release(struct timing *timing)
{
    for (size_t i = 0; i < timing->activity_count; i++) {
        free(timing->activities[i].name);
        free(timing->activities[i].samples);
    }
    free(timing->activities);
    free(timing->wall.samples);
    *timing = (struct timing){0};
}
