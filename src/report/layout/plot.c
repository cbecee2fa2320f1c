/* Draws a plot's lines and legend. */
#include "report/layout/plot.h"

#include "base/utf8.h"
#include "report/layout/frame.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEGEND_ROW = 18, LEGEND_SAMPLE = 22, CHARACTER = 7, LONGEST_NAME = 60 };
enum { MOST_MARKED = 40, MOST_LISTED = 16, MOST_BUCKETS = 1000 };

static double x_of(const struct series *series, size_t index)
{
    return series->x.count ? numbers_at(&series->x, index) : (double)index;
}

static double y_of(const struct series *series, size_t index)
{
    return numbers_at(&series->y, index);
}

static bool is_shown(const struct frame *frame, const struct series *series, size_t index)
{
    return index < series->y.count && axis_can_show(&frame->x, x_of(series, index)) &&
           axis_can_show(&frame->y, y_of(series, index));
}

/* Returns how many points are left out. */
static size_t fit_axes(struct frame *frame, const struct plot *plot)
{
    bool is_given = plot->min < plot->max && axis_can_show(&frame->y, plot->min) &&
                    axis_can_show(&frame->y, plot->max);
    size_t left_out = 0;

    for (const struct series *series = plot->series; series < plot->series + plot->count;
         series++) {
        for (size_t i = 0; i < series->y.count; i++) {
            if (!is_shown(frame, series, i)) {
                left_out++;
                continue;
            }
            axis_include(&frame->x, x_of(series, i));
            axis_include(&frame->y, is_given ? plot->min : y_of(series, i));
        }
    }
    if (is_given)
        axis_include(&frame->y, plot->max);
    axis_fit(&frame->x, frame->x.is_log);
    axis_fit(&frame->y, !is_given);
    return left_out;
}

static void add_point(const struct frame *frame, const struct series *series, size_t index,
                      char command, struct buf *path)
{
    buf_addf(path, "%c%.1f %.1f", command, frame_x(frame, x_of(series, index)),
             frame_y(frame, y_of(series, index)));
}

static const char *colour_of(const struct plot *plot, size_t number)
{
    return plot->series[number].is_guide ? VIEW_GREY : view_colour(number);
}

/* Stores the lowest and highest shown point of a range, in order. False if it has none. */
static bool find_extremes(const struct frame *frame, const struct series *series, size_t first,
                          size_t end, size_t *extremes)
{
    size_t lowest = end, highest = end;

    for (size_t i = first; i < end; i++) {
        if (!is_shown(frame, series, i))
            continue;
        if (lowest == end || y_of(series, i) < y_of(series, lowest))
            lowest = i;
        if (highest == end || y_of(series, i) > y_of(series, highest))
            highest = i;
    }
    extremes[0] = lowest < highest ? lowest : highest;
    extremes[1] = lowest < highest ? highest : lowest;
    return lowest < end;
}

/* A long series keeps only the extremes of each bucket, so that no spike is lost. */
static void draw_line(struct frame *frame, const struct plot *plot, size_t number)
{
    const struct series *series = &plot->series[number];
    size_t count = series->y.count, bucket = count / MOST_BUCKETS + 1, extremes[2];
    struct buf line = BUF_INIT, dots = BUF_INIT;
    bool is_joined = false;

    for (size_t first = 0, size; first < count; first += size) {
        /* On a logarithmic axis the first points lie far apart. */
        size = frame->x.is_log && first / 100 < bucket ? first / 100 + 1 : bucket;
        if (!find_extremes(frame, series, first, first + size, extremes)) {
            is_joined = false;
            continue;
        }
        add_point(frame, series, extremes[0], is_joined ? 'L' : 'M', &line);
        if (extremes[1] != extremes[0])
            add_point(frame, series, extremes[1], 'L', &line);
        if ((count <= MOST_MARKED && !series->is_guide) ||
            (!is_joined && !is_shown(frame, series, extremes[1] + 1))) {
            add_point(frame, series, extremes[0], 'M', &dots);
            buf_adds(&dots, "h0");
        }
        is_joined = true;
    }
    buf_addf(&frame->svg,
             "<g fill=\"none\" stroke=\"%s\" stroke-linecap=\"round\" stroke-linejoin=\"round\" "
             "clip-path=\"url(#area)\"><path d=\"%s\" stroke-width=\"1.8\"/>"
             "<path d=\"%s\" stroke-width=\"%d\"/></g>\n",
             colour_of(plot, number), buf_text(&line), buf_text(&dots), count == 1 ? 10 : 6);
    buf_release(&dots);
    buf_release(&line);
}

/* Returns the width that it takes. */
static int draw_legend(struct frame *frame, const struct plot *plot)
{
    size_t longest = 0;

    for (size_t i = 0; i < plot->count; i++) {
        const char *whole = plot->series[i].name;
        char *name = xstrndup(whole, utf8_offset(whole, strlen(whole), LONGEST_NAME));
        size_t length = utf8_count(name, strlen(name));
        double y = FRAME_TOP + 10 + (double)i * LEGEND_ROW;

        if (length) {
            buf_addf(&frame->svg, "<path d=\"M%d %.0fh%d\" stroke=\"%s\" stroke-width=\"3\"/>\n",
                     FRAME_WHOLE_WIDTH, y - 4, LEGEND_SAMPLE - 6, colour_of(plot, i));
            view_label(&frame->svg, FRAME_WHOLE_WIDTH + LEGEND_SAMPLE, y, "start", name);
        }
        longest = length > longest ? length : longest;
        free(name);
    }
    return longest ? LEGEND_SAMPLE + CHARACTER * ((int)longest + 1) : 0;
}

static void describe(const struct series *series, struct buf *text)
{
    size_t count = series->y.count;
    struct axis range = {0};

    buf_addf(text, "%s%s", series->name, *series->name ? ": " : "");
    for (size_t i = 0; i < count; i++) {
        axis_include(&range, y_of(series, i));
        if (count <= MOST_LISTED)
            buf_addf(text, "%s(%s, %s)", i ? " " : "", quantity_number(x_of(series, i)).text,
                     quantity_number(y_of(series, i)).text);
    }
    if (count > MOST_LISTED || !count)
        buf_addf(text, "%zu points", count);
    if (count > MOST_LISTED && range.has_values)
        buf_addf(text, " between %s and %s", quantity_number(range.low).text,
                 quantity_number(range.high).text);
    buf_addc(text, '\n');
}

static char *summary_of(const struct plot *plot)
{
    return xasprintf("A plot of %s against %s", *plot->y_label ? plot->y_label : "y",
                     *plot->x_label ? plot->x_label : "x");
}

size_t plot_draw(const struct plot *plot, struct view *view)
{
    struct frame frame = {.x.is_log = plot->log_x, .y.is_log = plot->log_y};
    size_t left_out = fit_axes(&frame, plot);
    char *summary = summary_of(plot);

    frame_draw_axes(&frame, plot->x_label, plot->y_label);
    buf_addf(&frame.svg, "<clipPath id=\"area\"><path d=\"M%d %dh%dv%dH%dz\"/></clipPath>\n",
             FRAME_LEFT - 5, FRAME_TOP - 5, FRAME_WIDTH + 10, FRAME_HEIGHT + 10, FRAME_LEFT - 5);
    for (size_t i = 0; i < plot->count; i++)
        draw_line(&frame, plot, i);

    int width = FRAME_WHOLE_WIDTH + draw_legend(&frame, plot);
    int height = (int)fmax(FRAME_WHOLE_HEIGHT, FRAME_TOP + (double)plot->count * LEGEND_ROW);
    view_figure(view, width, height, frame.svg.data, summary);
    buf_release(&frame.svg);
    free(summary);
    return left_out;
}

void plot_describe(const struct plot *plot, struct view *view)
{
    char *summary = summary_of(plot);

    buf_addf(&view->text, "%s\n", summary);
    for (size_t i = 0; i < plot->count; i++)
        describe(&plot->series[i], &view->text);
    free(summary);
}
