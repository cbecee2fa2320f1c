/* Compares rows with the first of their size, and with the same row of an earlier run. */
#include "report/bench/bench.h"

#include "base/set.h"
#include "base/text.h"
#include "report/bench/roofline.h"
#include "report/layout/bars.h"
#include "report/layout/plot.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ROWS = 200, MOST_BARS = 40, MOST_LINES = 16, MOST_REMEMBERED = 4096 };
/* Values that span more than this get a logarithmic axis. */
enum { WIDE_RANGE = 50 };

static const double NOT_THE_SAME = 1.2;

struct rows {
    struct measurement *items;
    size_t count;
};

static struct rows rows_of(const json_t *events, size_t most)
{
    struct rows rows = {0};

    for (size_t i = 0; i < json_array_size(events) && i < most; i++)
        *APPEND(rows.items, rows.count) = measurement_of(json_array_get(events, i));
    return rows;
}

static const json_t *size_of(const struct measurement *row)
{
    return json_object_get(row->event, "size");
}

static void add_size(const struct measurement *row, struct buf *out)
{
    if (json_is_number(size_of(row)))
        buf_adds(out, json_is_integer(size_of(row))
                          ? quantity_count(json_integer_value(size_of(row))).text
                          : quantity_number(json_number_value(size_of(row))).text);
    else
        buf_adds(out, json_get_text(row->event, "size", ""));
}

static double speed_up(const struct rows *rows, const struct measurement *row)
{
    const struct measurement *first = rows->items;

    while (first < row && size_of(row) && !json_equal(size_of(first), size_of(row)))
        first++;
    return row->seconds > 0 ? first->seconds / row->seconds : 0;
}

/* Other work under the same name is no edit of it, and neither is a second row of that name. */
static char *key_of(const struct measurement *row, struct set *taken)
{
    struct buf key = BUF_INIT;

    buf_addf(&key, "%s\n%s\n%lld %lld %d %d\n", row->name, json_get_text(row->gpu, "name", ""),
             json_get_integer(row->event, "flops", 0), json_get_integer(row->event, "bytes", 0),
             json_get_bool(row->event, "flushed", false),
             json_get_bool(row->event, "python", false));
    add_size(row, &key);
    while (!set_add(taken, key.data))
        buf_addc(&key, '\n');
    return buf_detach(&key);
}

static void add_change(const struct measurement *row, const json_t *earlier, struct table *table)
{
    struct measurement before = measurement_of(earlier);
    double quicker = fmin(before.seconds, row->seconds),
           slower = fmax(before.seconds, row->seconds);
    bool is_faster = row->seconds < before.seconds;

    if (quicker <= 0) {
        table_blank(table);
    } else if (measurement_ties_with(&before, row)) {
        table_cell(table, "%s", slower < NOT_THE_SAME * quicker ? "same" : "too noisy to tell");
    } else {
        table_cell(table, "%.*fx %s than %s", slower < 10 * quicker ? 2 : 0, slower / quicker,
                   is_faster ? "faster" : "slower", quantity_time(1e9 * before.seconds).text);
        table_swatch(table, is_faster ? VIEW_GOOD : VIEW_BAD);
    }
}

static void add_table(const struct rows *rows, json_t *history, struct view *view)
{
    struct table table = {0};
    struct set taken = {0};

    if (json_object_size(history) > MOST_REMEMBERED)
        json_object_clear(history);
    table_column(&table, TABLE_WORDS, "Name");
    table_column(&table, TABLE_NUMBER, "Size");
    measurement_add_time_columns(&table);
    table_column(&table, TABLE_NUMBER, "Speed-up");
    measurement_add_rate_columns(&table);
    table_column(&table, TABLE_WORDS, "Since last time");
    table_column(&table, TABLE_WORDS, "Not timed");
    for (size_t i = 0; i < rows->count; i++) {
        const struct measurement *row = &rows->items[i];
        char *key = key_of(row, &taken);
        struct buf size = BUF_INIT;

        add_size(row, &size);
        table_cell(&table, "%s", row->name);
        table_cell(&table, "%s", buf_text(&size));
        measurement_add_time(row, &table);
        measurement_add_ratio(rows->count > 1 ? speed_up(rows, row) : 0, &table);
        measurement_add_rates(row, &table);
        add_change(row, json_object_get(history, key), &table);
        table_cell(&table, "%s", row->seconds > 0 ? "" : "the work failed");
        if (row->seconds > 0 && !json_get_bool(row->event, "nameless", false))
            json_object_set_new_nocheck(history, key, json_deep_copy(row->event));
        buf_release(&size);
        free(key);
    }
    table_finish(&table, view);
    set_release(&taken);
}

static double time_of(const struct measurement *row)
{
    return row->seconds;
}

static double size_as_number(const struct measurement *row)
{
    return json_number_value(size_of(row));
}

/* How many times the least the greatest is, among those above 0. */
static double range_of(const struct rows *rows, double (*value)(const struct measurement *),
                       double *greatest)
{
    double least = INFINITY;

    *greatest = 0;
    for (size_t i = 0; i < rows->count; i++) {
        if (value(&rows->items[i]) > 0)
            least = fmin(least, value(&rows->items[i]));
        *greatest = fmax(*greatest, value(&rows->items[i]));
    }
    return *greatest / least;
}

static void draw_bars(const struct rows *rows, struct view *view)
{
    double longest, range = range_of(rows, time_of, &longest);
    struct time_axis axis = measurement_axis(longest);
    struct bar items[MOST_BARS];
    struct strv labels = STRV_INIT;

    for (size_t i = 0; i < rows->count; i++) {
        const struct measurement *row = &rows->items[i];
        struct buf label = BUF_INIT;

        buf_addf(&label, "%s%s", row->name, size_of(row) ? ", " : "");
        add_size(row, &label);
        strv_take(&labels, buf_detach(&label));
        items[i] = (struct bar){labels.items[i], row->seconds * axis.scale,
                                row->seconds > 0 ? quantity_time(1e9 * row->seconds)
                                                 : (struct quantity){""},
                                view_colour(size_of(row) ? 0 : i)};
    }

    struct bars bars = {items, rows->count, axis.label, range > WIDE_RANGE};
    bars_draw(&bars, view);
    buf_addc(&view->text, '\n');
    bars_describe(&bars, view);
    strv_release(&labels);
}

static void draw_sizes(const struct rows *rows, struct view *view)
{
    double longest, largest, range = range_of(rows, time_of, &longest);
    struct time_axis axis = measurement_axis(longest);
    double sizes[MOST_ROWS], times[MOST_ROWS];
    struct series lines[MOST_LINES];
    struct plot plot = {lines,
                        0,
                        "size",
                        axis.label,
                        range_of(rows, size_as_number, &largest) > WIDE_RANGE / 5.0,
                        .log_y = range > WIDE_RANGE / 5.0};
    struct set names = {0};

    for (size_t i = 0, used = 0; i < rows->count && plot.count < MOST_LINES; i++) {
        size_t first = used;

        if (!set_add(&names, rows->items[i].name))
            continue;
        for (size_t j = i; j < rows->count; j++) {
            if (text_equal(rows->items[j].name, rows->items[i].name)) {
                sizes[used] = size_as_number(&rows->items[j]);
                times[used++] = rows->items[j].seconds * axis.scale;
            }
        }
        lines[plot.count++] =
            (struct series){rows->items[i].name, numbers_of_doubles(sizes + first, used - first),
                            .y = numbers_of_doubles(times + first, used - first)};
    }
    plot_draw(&plot, view);
    set_release(&names);
}

void bench_report(const json_t *events, json_t *history, struct view *view)
{
    struct rows rows = rows_of(events, MOST_ROWS);
    const json_t *gpu = NULL;
    double largest;

    for (size_t i = 0; i < rows.count && !gpu; i++)
        gpu = rows.items[i].gpu;
    view_heading(view, "Bench%s%s", gpu ? " on " : "", json_get_text(gpu, "name", ""));
    add_table(&rows, history, view);
    if (json_array_size(events) > rows.count)
        view_remark(view, "Only the first %zu rows are shown.", rows.count);
    measurements_explain(rows.items, rows.count, view);
    if (range_of(&rows, size_as_number, &largest) > 1)
        draw_sizes(&rows, view);
    else if (rows.count > 1 && rows.count <= MOST_BARS)
        draw_bars(&rows, view);
    if (rows.count && !size_of(rows.items))
        roofline_draw(rows.items, rows.count, view);
    free(rows.items);
}

static json_t *known(double value)
{
    return value > 0 ? json_real(value) : json_null();
}

json_t *bench_figures(const json_t *events)
{
    struct rows rows = rows_of(events, json_array_size(events));
    json_t *figures = json_array();

    for (const struct measurement *row = rows.items; row && row < rows.items + rows.count; row++)
        json_array_append_new(
            figures,
            json_pack("{sosfsIsosososo}", "median", known(row->seconds), "spread", row->spread,
                      "samples", (json_int_t)json_get_integer(row->event, "samples", 0), "speedup",
                      known(speed_up(&rows, row)), "gb_per_s", known(row->bytes_a_second / 1e9),
                      "gflop_per_s", known(row->flops_a_second / 1e9), "share", known(row->share)));
    free(rows.items);
    return figures;
}
