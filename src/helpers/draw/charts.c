/* Hands a call's fields to the charts of report/layout. */
#include "helpers/draw/charts.h"

#include "base/strv.h"
#include "base/text.h"
#include "report/layout/bars.h"
#include "report/layout/plot.h"

#include <stdlib.h>

enum { MOST_BARS = 256 };

void charts_paint_plot(const struct drawing *drawing, struct picture *picture)
{
    struct plot plot = {.x_label = drawing_text(drawing, "x_label", 0),
                        .y_label = drawing_text(drawing, "y_label", 0),
                        .log_x = drawing_number(drawing, "log_x") != 0,
                        .log_y = drawing_number(drawing, "log_y") != 0,
                        .min = drawing_number(drawing, "min"),
                        .max = drawing_number(drawing, "max")};
    struct series *series = NULL;

    for (size_t i = 0; drawing_field(drawing, "y", i); i++) {
        const struct numbers *x = drawing_field(drawing, "x", i);

        *APPEND(series, plot.count) =
            (struct series){drawing_text(drawing, "name", i), x ? *x : (struct numbers){0},
                            .y = *drawing_field(drawing, "y", i)};
    }
    plot.series = series;
    plot_describe(&plot, &picture->view);

    size_t left_out = plot_draw(&plot, &picture->view);
    if (left_out)
        view_remark(&picture->view, "%zu point%s left out: NaN, infinite%s.", left_out,
                    text_plural((long long)left_out),
                    plot.log_x || plot.log_y ? ", or not above 0 on a logarithmic axis" : "");
    free(series);
}

void charts_paint_bars(const struct drawing *drawing, struct picture *picture)
{
    const struct numbers *values = drawing_field(drawing, "values", 0);
    struct bar items[MOST_BARS];
    struct bars bars = {items, values->count < MOST_BARS ? values->count : MOST_BARS,
                        drawing_text(drawing, "x_label", 0), drawing_number(drawing, "log_x") != 0};
    struct strv labels = STRV_INIT;

    for (size_t i = 0; i < bars.count; i++) {
        if (drawing_field(drawing, "row", i))
            strv_push(&labels, drawing_text(drawing, "row", i));
        else
            strv_pushf(&labels, "%zu", i);
        items[i] = (struct bar){labels.items[i], numbers_at(values, i),
                                quantity_number(numbers_at(values, i)), view_colour(0)};
    }
    bars_describe(&bars, &picture->view);
    bars_draw(&bars, &picture->view);
    if (values->count > bars.count)
        view_remark(&picture->view, "These are the first %zu of %zu values. nb_plot shows more.",
                    bars.count, values->count);
    strv_release(&labels);
}
