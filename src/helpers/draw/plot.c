/* Draws nb_plot's axes, lines and legend. */
#include "helpers/draw/plot.h"

#include "base/text.h"
#include "base/utf8.h"
#include "helpers/draw/axis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEFT = 78, TOP = 12, WIDTH = 480, HEIGHT = 270, BOTTOM = 44, RIGHT = 28 };
enum { LEGEND_ROW = 18, LEGEND_SAMPLE = 22, CHARACTER = 7, LONGEST_NAME = 60 };
enum { MOST_MARKED = 40, MOST_LISTED = 16, MOST_BUCKETS = 1000 };

struct series {
    const char *name;
    const struct field *x, *y;
};

struct plot {
    struct series *series;
    size_t count;
    struct axis x, y;
    size_t left_out;
    struct buf svg;
};

static double x_of(const struct series *series, size_t index)
{
    return series->x && series->x->count ? drawing_value(series->x, index) : (double)index;
}

static bool is_shown(const struct plot *plot, const struct series *series, size_t index)
{
    return index < series->y->count && axis_can_show(&plot->x, x_of(series, index)) &&
           axis_can_show(&plot->y, drawing_value(series->y, index));
}

static void fit_axes(struct plot *plot, const struct drawing *drawing)
{
    double low = drawing_number(drawing, "min"), high = drawing_number(drawing, "max");
    bool is_given = low < high && axis_can_show(&plot->y, low) && axis_can_show(&plot->y, high);

    for (const struct series *series = plot->series; series < plot->series + plot->count;
         series++) {
        for (size_t i = 0; i < series->y->count; i++) {
            if (!is_shown(plot, series, i)) {
                plot->left_out++;
                continue;
            }
            axis_include(&plot->x, x_of(series, i));
            axis_include(&plot->y, is_given ? low : drawing_value(series->y, i));
        }
    }
    if (is_given)
        axis_include(&plot->y, high);
    axis_fit(&plot->x, plot->x.is_log);
    axis_fit(&plot->y, !is_given);
}

static void draw_axes(struct plot *plot, const struct drawing *drawing)
{
    struct buf *svg = &plot->svg;
    struct quantity label;
    double position;

    for (int i = 0; axis_tick(&plot->x, i, &position, &label); i++) {
        buf_addf(svg, "<path d=\"M%.1f %dv%d\" stroke=\"" VIEW_INK "\" opacity=\".25\"/>\n",
                 LEFT + WIDTH * position, TOP, HEIGHT + 4);
        view_label(svg, LEFT + WIDTH * position, TOP + HEIGHT + 18, "middle", label.text);
    }
    for (int i = 0; axis_tick(&plot->y, i, &position, &label); i++) {
        buf_addf(svg, "<path d=\"M%d %.1fh%d\" stroke=\"" VIEW_INK "\" opacity=\".25\"/>\n",
                 LEFT - 4, TOP + HEIGHT * (1 - position), WIDTH + 4);
        view_label(svg, LEFT - 8, TOP + HEIGHT * (1 - position) + 4, "end", label.text);
    }
    buf_addf(svg, "<path d=\"M%d %dv%dh%d\" fill=\"none\" stroke=\"" VIEW_INK "\"/>\n", LEFT, TOP,
             HEIGHT, WIDTH);
    view_label(svg, LEFT + WIDTH / 2.0, TOP + HEIGHT + 37, "middle",
               drawing_text(drawing, "x_label", 0));
    buf_adds(svg, "<g transform=\"rotate(-90)\">");
    view_label(svg, -(TOP + HEIGHT / 2.0), 13, "middle", drawing_text(drawing, "y_label", 0));
    buf_adds(svg, "</g>\n");
}

static void add_point(const struct plot *plot, const struct series *series, size_t index,
                      char command, struct buf *path)
{
    buf_addf(path, "%c%.1f %.1f", command,
             LEFT + WIDTH * axis_position(&plot->x, x_of(series, index)),
             TOP + HEIGHT * (1 - axis_position(&plot->y, drawing_value(series->y, index))));
}

/* Stores the lowest and highest shown point of a range, in order. False if it has none. */
static bool find_extremes(const struct plot *plot, const struct series *series, size_t first,
                          size_t end, size_t *extremes)
{
    size_t lowest = end, highest = end;

    for (size_t i = first; i < end; i++) {
        if (!is_shown(plot, series, i))
            continue;
        if (lowest == end || drawing_value(series->y, i) < drawing_value(series->y, lowest))
            lowest = i;
        if (highest == end || drawing_value(series->y, i) > drawing_value(series->y, highest))
            highest = i;
    }
    extremes[0] = lowest < highest ? lowest : highest;
    extremes[1] = lowest < highest ? highest : lowest;
    return lowest < end;
}

/* A long series keeps only the extremes of each bucket, so that no spike is lost. */
static void draw_line(struct plot *plot, size_t number)
{
    const struct series *series = &plot->series[number];
    size_t count = series->y->count, bucket = count / MOST_BUCKETS + 1, extremes[2];
    struct buf line = BUF_INIT, dots = BUF_INIT;
    bool is_joined = false;

    for (size_t first = 0, size; first < count; first += size) {
        /* On a logarithmic axis the first points lie far apart. */
        size = plot->x.is_log && first / 100 < bucket ? first / 100 + 1 : bucket;
        if (!find_extremes(plot, series, first, first + size, extremes)) {
            is_joined = false;
            continue;
        }
        add_point(plot, series, extremes[0], is_joined ? 'L' : 'M', &line);
        if (extremes[1] != extremes[0])
            add_point(plot, series, extremes[1], 'L', &line);
        if (count <= MOST_MARKED || (!is_joined && !is_shown(plot, series, extremes[1] + 1))) {
            add_point(plot, series, extremes[0], 'M', &dots);
            buf_adds(&dots, "h0");
        }
        is_joined = true;
    }
    buf_addf(&plot->svg,
             "<g fill=\"none\" stroke=\"%s\" stroke-linecap=\"round\" stroke-linejoin=\"round\" "
             "clip-path=\"url(#area)\"><path d=\"%s\" stroke-width=\"1.8\"/>"
             "<path d=\"%s\" stroke-width=\"6\"/></g>\n",
             view_colour(number), buf_text(&line), buf_text(&dots));
    buf_release(&dots);
    buf_release(&line);
}

/* Returns the width that it takes. */
static int draw_legend(struct plot *plot)
{
    size_t longest = 0;

    for (size_t i = 0; i < plot->count; i++) {
        const char *whole = plot->series[i].name;
        char *name = xstrndup(whole, utf8_offset(whole, strlen(whole), LONGEST_NAME));
        size_t length = utf8_count(name, strlen(name));
        double y = TOP + 10 + (double)i * LEGEND_ROW;

        if (length) {
            buf_addf(&plot->svg, "<path d=\"M%d %.0fh%d\" stroke=\"%s\" stroke-width=\"3\"/>\n",
                     LEFT + WIDTH + RIGHT, y - 4, LEGEND_SAMPLE - 6, view_colour(i));
            view_label(&plot->svg, LEFT + WIDTH + RIGHT + LEGEND_SAMPLE, y, "start", name);
        }
        longest = length > longest ? length : longest;
        free(name);
    }
    return longest ? LEGEND_SAMPLE + CHARACTER * ((int)longest + 1) : 0;
}

static void describe(const struct series *series, struct buf *text)
{
    size_t count = series->y->count;
    struct axis range = {0};

    buf_addf(text, "%s%s", series->name, *series->name ? ": " : "");
    for (size_t i = 0; i < count; i++) {
        axis_include(&range, drawing_value(series->y, i));
        if (count <= MOST_LISTED)
            buf_addf(text, "%s(%s, %s)", i ? " " : "", quantity_number(x_of(series, i)).text,
                     quantity_number(drawing_value(series->y, i)).text);
    }
    if (count > MOST_LISTED || !count)
        buf_addf(text, "%zu points", count);
    if (count > MOST_LISTED && range.has_values)
        buf_addf(text, " between %s and %s", quantity_number(range.low).text,
                 quantity_number(range.high).text);
    buf_addc(text, '\n');
}

void plot_paint(const struct drawing *drawing, struct picture *picture)
{
    struct plot plot = {.x.is_log = drawing_number(drawing, "log_x") != 0,
                        .y.is_log = drawing_number(drawing, "log_y") != 0};
    const char *x_label = drawing_text(drawing, "x_label", 0);
    const char *y_label = drawing_text(drawing, "y_label", 0);
    char *summary =
        xasprintf("A plot of %s against %s", *y_label ? y_label : "y", *x_label ? x_label : "x");

    for (size_t i = 0; drawing_field(drawing, "y", i); i++)
        *APPEND(plot.series, plot.count) =
            (struct series){drawing_text(drawing, "name", i), drawing_field(drawing, "x", i),
                            drawing_field(drawing, "y", i)};
    fit_axes(&plot, drawing);
    draw_axes(&plot, drawing);
    buf_addf(&plot.svg, "<clipPath id=\"area\"><path d=\"M%d %dh%dv%dH%dz\"/></clipPath>\n",
             LEFT - 4, TOP - 4, WIDTH + 8, HEIGHT + 8, LEFT - 4);
    buf_addf(&picture->view.text, "%s\n", summary);
    for (size_t i = 0; i < plot.count; i++) {
        draw_line(&plot, i);
        describe(&plot.series[i], &picture->view.text);
    }

    int width = LEFT + WIDTH + RIGHT + draw_legend(&plot);
    int height = (int)fmax(TOP + HEIGHT + BOTTOM, TOP + (double)plot.count * LEGEND_ROW);
    view_figure(&picture->view, width, height, plot.svg.data, summary);
    if (plot.left_out)
        view_remark(&picture->view, "%zu point%s left out: NaN, infinite%s.", plot.left_out,
                    text_plural((long long)plot.left_out),
                    plot.x.is_log || plot.y.is_log ? ", or not above 0 on a logarithmic axis" : "");
    buf_release(&plot.svg);
    free(plot.series);
    free(summary);
}
