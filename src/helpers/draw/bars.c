/* Draws nb_bars, each with its label on the left and its value on the right. */
#include "helpers/draw/bars.h"

#include "base/utf8.h"
#include "helpers/draw/axis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 420, ROW = 24, BAR = 16, RIGHT = 90, BOTTOM = 40, CHARACTER = 7 };
enum { MOST_BARS = 256, LONGEST_LABEL = 48, TEXT_WIDTH = 40 };

struct chart {
    const struct drawing *drawing;
    const struct field *values;
    size_t count;
    struct axis axis;
    size_t label_length;
    double left;
    struct buf svg;
};

static char *label_of(const struct chart *chart, size_t index)
{
    const char *label = drawing_text(chart->drawing, "row", index);

    if (!drawing_field(chart->drawing, "row", index))
        return xasprintf("%zu", index);
    return xstrndup(label, utf8_offset(label, strlen(label), LONGEST_LABEL));
}

static void measure(struct chart *chart)
{
    for (size_t i = 0; i < chart->count; i++) {
        char *label = label_of(chart, i);

        if (utf8_count(label, strlen(label)) > chart->label_length)
            chart->label_length = utf8_count(label, strlen(label));
        axis_include(&chart->axis, drawing_value(chart->values, i));
        free(label);
    }
    /* Bars start at 0; or on a logarithmic axis, at a power of ten below the least. */
    axis_include(&chart->axis, chart->axis.is_log ? pow(10, chart->axis.low) / 2 : 0);
    axis_fit(&chart->axis, true);
    chart->left = 16 + CHARACTER * (double)chart->label_length;
}

static void draw_axis(struct chart *chart)
{
    double bottom = (double)chart->count * ROW, position;
    struct quantity label;

    for (int i = 0; axis_tick(&chart->axis, i, &position, &label); i++) {
        buf_addf(&chart->svg,
                 "<path d=\"M%.1f 0V%.0f\" stroke=\"" VIEW_INK "\" opacity=\".25\"/>\n",
                 chart->left + WIDTH * position, bottom + 3);
        view_label(&chart->svg, chart->left + WIDTH * position, bottom + 16, "middle", label.text);
    }
    view_label(&chart->svg, chart->left + WIDTH / 2.0, bottom + 34, "middle",
               drawing_text(chart->drawing, "x_label", 0));
}

static void draw_bar(struct chart *chart, size_t index, struct buf *text)
{
    double value = drawing_value(chart->values, index), top = (double)index * ROW + 4;
    double base = chart->axis.is_log ? 0 : axis_position(&chart->axis, 0);
    double tip = axis_can_show(&chart->axis, value) ? axis_position(&chart->axis, value) : base;
    char *label = label_of(chart, index);

    view_label(&chart->svg, chart->left - 8, top + 12, "end", label);
    buf_addf(
        &chart->svg, "<rect x=\"%.1f\" y=\"%.0f\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n",
        chart->left + WIDTH * fmin(base, tip), top, WIDTH * fabs(tip - base), BAR, view_colour(0));
    view_label(&chart->svg, chart->left + WIDTH * fmax(base, tip) + 6, top + 12, "start",
               quantity_number(value).text);

    buf_addf(text, "%*s%s ", (int)(chart->label_length - utf8_count(label, strlen(label))), "",
             label);
    for (long i = 0; i < lround(TEXT_WIDTH * fmax(base, tip)); i++)
        buf_addc(text, i < lround(TEXT_WIDTH * fmin(base, tip)) ? ' ' : '#');
    buf_addf(text, " %s\n", quantity_number(value).text);
    free(label);
}

void bars_paint(const struct drawing *drawing, struct picture *picture)
{
    const struct field *values = drawing_field(drawing, "values", 0);
    struct chart chart = {drawing, values, values->count < MOST_BARS ? values->count : MOST_BARS,
                          .axis.is_log = drawing_number(drawing, "log_x") != 0};

    measure(&chart);
    draw_axis(&chart);
    for (size_t i = 0; i < chart.count; i++)
        draw_bar(&chart, i, &picture->view.text);
    view_figure(&picture->view, (int)chart.left + WIDTH + RIGHT, (int)chart.count * ROW + BOTTOM,
                chart.svg.data, "A bar chart");
    if (values->count > chart.count)
        view_remark(&picture->view, "These are the first %zu of %zu values. nb_plot shows more.",
                    chart.count, values->count);
    buf_release(&chart.svg);
}
