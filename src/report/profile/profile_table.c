/* Lays a profile's rows out. */
#include "report/profile/profile_table.h"

#include "report/layout/quantity.h"
#include "report/layout/table.h"
#include "report/occupancy.h"
#include "report/profile/timeline.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { ROWS_SHOWN = 30, SHARE_BAR = 50 };

static bool has_one_shape(const struct profile_row *row)
{
    return row->is_kernel && !json_get_bool(row->event, "shapes_vary", false);
}

static void add_dimensions(struct table *table, const struct profile_row *row, const char *key)
{
    const json_t *size = json_object_get(row->event, key);

    if (!has_one_shape(row))
        table_cell(table, "%s",
                   row->is_kernel && profile_row_number(row, "calls") > 1 ? "various" : "");
    else if (profile_item(size, 2) > 1)
        table_cell(table, "%lld×%lld×%lld", profile_item(size, 0), profile_item(size, 1),
                   profile_item(size, 2));
    else if (profile_item(size, 1) > 1)
        table_cell(table, "%lld×%lld", profile_item(size, 0), profile_item(size, 1));
    else
        table_cell(table, "%lld", profile_item(size, 0));
}

static void add_size(struct table *table, long long bytes)
{
    table_cell(table, "%s", bytes ? quantity_bytes((double)bytes).text : "");
}

static void add_occupancy(struct table *table, const struct profile_row *row, int arch)
{
    const json_t *block = json_object_get(row->event, "block");
    double threads = (double)profile_item(block, 0) * (double)profile_item(block, 1) *
                     (double)profile_item(block, 2);
    struct occupancy occupancy =
        occupancy_of(arch, (long long)fmin(threads, INT_MAX), profile_row_number(row, "registers"),
                     profile_row_number(row, "shared"));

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
    table_mark(table, VIEW_GREY, SHARE_BAR * share);
    add_dimensions(table, row, "grid");
    add_dimensions(table, row, "block");
    table_cell(table, "%s",
               row->is_kernel ? quantity_count(profile_row_number(row, "registers")).text : "");
    add_size(table, profile_row_number(row, "shared"));
    add_occupancy(table, row, arch);
    add_size(table, profile_row_number(row, "bytes"));
    if (profile_row_number(row, "bytes") && time > 0) {
        double speed = (double)profile_row_number(row, "bytes") / time;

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

void profile_table_with_times(const struct profile *profile, const char *gpu, int arch,
                              struct view *view)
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
        table_swatch(&table, profile_colour(i));
        add_gpu_row(&table, &profile->rows[i], kernels + transfers, arch);
    }
    table_finish(&table, view);
    add_omissions(profile, view);
    timeline_report(profile, view);
}

static int first_seen_first(const void *one, const void *other)
{
    return (profile_row_number(one, "row") > profile_row_number(other, "row")) -
           (profile_row_number(one, "row") < profile_row_number(other, "row"));
}

void profile_table_of_counts(const struct profile *profile, struct view *view)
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
        add_size(&table, profile_row_number(&rows[i], "shared"));
        add_size(&table, profile_row_number(&rows[i], "bytes"));
    }
    table_finish(&table, view);
    add_omissions(profile, view);
    free(rows);
}
