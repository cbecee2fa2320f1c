/* Finds the best variant, and lays all of them out. */
#include "report/bench/sweep.h"

#include "report/bench/measurement.h"
#include "report/layout/bars.h"
#include "report/layout/heat_map.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_BARS = 64, WIDE_RANGE = 50 };

struct results {
    const struct sweep_grid *grid;
    const struct sweep_row *rows;
    size_t count, tried;
    struct measurement measurements[MOST_VARIANTS];
    const struct measurement *best; /* or NULL */
    double longest;
};

static bool is_tried(const struct sweep_row *row)
{
    return row->timing || row->remark;
}

static void gather(struct results *results, const struct sweep_grid *grid,
                   const struct sweep_row *rows)
{
    *results = (struct results){grid, rows, .count = grid_size(grid)};
    for (size_t i = 0; i < results->count; i++) {
        struct measurement *measurement = &results->measurements[i];

        *measurement = measurement_of(rows[i].timing);
        results->tried += is_tried(&rows[i]);
        results->longest = fmax(results->longest, measurement->seconds);
        if (measurement->seconds > 0 &&
            (!results->best || measurement->seconds < results->best->seconds))
            results->best = measurement;
    }
}

static void add_row(const struct results *results, size_t variant, struct table *table)
{
    const struct measurement *measurement = &results->measurements[variant];
    const struct sweep_row *row = &results->rows[variant];

    for (size_t axis = 0; axis < results->grid->count; axis++)
        table_cell(table, "%s", grid_value(results->grid, variant, axis));
    measurement_add_time(measurement, table);
    if (measurement == results->best) {
        table_cell(table, "best");
        table_swatch(table, VIEW_GOOD);
    } else if (results->best && measurement_ties_with(measurement, results->best)) {
        table_cell(table, "a tie");
    } else {
        measurement_add_ratio(results->best ? measurement->seconds / results->best->seconds : 0,
                              table);
    }
    measurement_add_rates(measurement, table);
    table_cell(table, "%s", row->remark ? row->remark : "");
    if (!row->timing)
        table_swatch(table, VIEW_BAD);
}

static void add_table(const struct results *results, struct view *view)
{
    struct table table = {0};

    for (size_t axis = 0; axis < results->grid->count; axis++)
        table_column(&table, TABLE_NUMBER, results->grid->axes[axis].name);
    measurement_add_time_columns(&table);
    table_column(&table, TABLE_NUMBER, "Against the best");
    measurement_add_rate_columns(&table);
    table_column(&table, TABLE_PROSE, "Problem");
    for (size_t i = 0; i < results->count; i++)
        if (is_tried(&results->rows[i]))
            add_row(results, i, &table);
    table_finish(&table, view);
}

static struct quantity shown_for(const struct results *results, size_t variant)
{
    if (results->rows[variant].timing)
        return quantity_time(1e9 * results->measurements[variant].seconds);
    return is_tried(&results->rows[variant]) ? (struct quantity){"failed"} : (struct quantity){"-"};
}

static void draw_bars(const struct results *results, struct view *view)
{
    struct time_axis axis = measurement_axis(results->longest);
    struct bar items[MOST_BARS];
    struct strv titles = STRV_INIT;

    for (size_t i = 0; i < results->count; i++) {
        const struct measurement *measurement = &results->measurements[i];

        strv_take(&titles, grid_title(results->grid, i));
        items[i] =
            (struct bar){titles.items[i], measurement->seconds * axis.scale, shown_for(results, i),
                         measurement == results->best ? VIEW_GOOD : VIEW_GREY};
    }

    struct bars bars = {items, results->count, axis.label,
                        results->longest > WIDE_RANGE * results->best->seconds};
    bars_draw(&bars, view);
    buf_addc(&view->text, '\n');
    bars_describe(&bars, view);
    strv_release(&titles);
}

static void draw_heat_map(const struct results *results, struct view *view)
{
    const struct grid_axis *axes = results->grid->axes;
    struct heat_cell cells[MOST_VARIANTS];

    for (size_t i = 0; i < results->count; i++)
        cells[i] = (struct heat_cell){results->measurements[i].seconds, shown_for(results, i),
                                      &results->measurements[i] == results->best};
    heat_map_draw(
        &(struct heat_map){cells, &axes[0].values, &axes[1].values, axes[0].name, axes[1].name},
        view);
}

static void explain(const struct results *results, struct view *view)
{
    struct measurement timed[MOST_VARIANTS];
    struct strv titles = STRV_INIT;

    if (json_object_get(results->best->event, "name"))
        view_remark(view, "Each variant's time is that of its last nb_bench, here \"%s\".",
                    results->best->name);
    else
        view_remark(view, "Each variant's time is that of all its kernels, in one run, so a small "
                          "difference may be noise. With "
                          "nb_bench around the launch, it is warmed up and repeated.");
    for (size_t i = 0; i < results->count; i++) {
        if (!results->rows[i].timing)
            continue;
        timed[titles.count] = results->measurements[i];
        strv_take(&titles, grid_title(results->grid, i));
        timed[titles.count - 1].name = titles.items[titles.count - 1];
    }
    measurements_explain(timed, titles.count, view);
    strv_release(&titles);
}

void sweep_report_progress(const struct sweep_grid *grid, const struct sweep_row *rows,
                           struct view *view)
{
    struct results results;

    gather(&results, grid, rows);
    view_progress(view, (double)results.tried, (double)results.count, "variants");
    buf_addc(&view->text, '\n');
    if (results.tried)
        add_table(&results, view);
}

void sweep_report(const struct sweep_grid *grid, const struct sweep_row *rows, struct view *view)
{
    struct results results;

    gather(&results, grid, rows);

    const json_t *gpu = results.best ? results.best->gpu : NULL;
    char *best =
        results.best ? grid_title(grid, (size_t)(results.best - results.measurements)) : NULL;
    view_heading(view, "Sweep%s%s: %s%s", gpu ? " on " : "", json_get_text(gpu, "name", ""),
                 best ? "the best is " : "no variant has a time", best ? best : "");
    if (results.tried)
        add_table(&results, view);
    if (results.tried < results.count)
        view_remark(view, "It was stopped after %zu of %zu variants.", results.tried,
                    results.count);
    if (results.best) {
        explain(&results, view);
        if (grid->count == 2)
            draw_heat_map(&results, view);
        else if (results.count > 1 && results.count <= MOST_BARS)
            draw_bars(&results, view);
    }
    free(best);
}
