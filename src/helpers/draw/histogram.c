/* Counts values into bins of one width, and draws those upright. */
#include "helpers/draw/histogram.h"

#include "base/text.h"
#include "report/layout/frame.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SINGLE_VALUES = 256, MOST_CHOSEN_BINS = 60, FEWEST_CHOSEN_BINS = 5 };
enum { MOST_BINS = 1000, TEXT_WIDTH = 40 };

/* Keeps rounding from moving a value that lies on an edge, or an edge that lies on 0. In bins. */
static const double SLACK = 1e-9;
/* Beyond this, an axis cannot tell neighbouring whole numbers apart. */
static const double LARGEST_SINGLE_VALUE = 1e11;

struct histogram {
    const struct numbers *values;
    /* Edges, which on a logarithmic axis are exponents. */
    double low, width;
    size_t bins;
    bool is_per_value; /* each bin is one whole number */
    size_t *counts, tallest, left_out;
    struct frame frame;
};

static double edge_of(const struct histogram *histogram, size_t bin)
{
    double coordinate = histogram->low + (double)bin * histogram->width;

    if (fabs(coordinate) < SLACK * histogram->width)
        coordinate = 0;
    return histogram->frame.x.is_log ? pow(10, coordinate) : coordinate;
}

/* Left to itself it takes round edges, so that whole numbers fall evenly into the bins. */
static void choose_bins(struct histogram *histogram, struct axis range, double asked, bool is_given)
{
    bool is_whole = numbers_are_whole(histogram->values) && !range.is_log;
    double span = range.high - range.low;
    double wanted = fmax(FEWEST_CHOSEN_BINS,
                         fmin(MOST_CHOSEN_BINS, 2 * sqrt((double)histogram->values->count)));

    if (is_whole && !asked && span <= MOST_SINGLE_VALUES &&
        fabs(range.low) < LARGEST_SINGLE_VALUE) {
        histogram->is_per_value = true;
        histogram->low = ceil(range.low) - 0.5;
        histogram->width = 1;
        histogram->bins = (size_t)(floor(range.high) - ceil(range.low) + 1);
        return;
    }
    /* This parts the ends of a range that has only one value. */
    axis_fit(&range, false);
    span = range.high - range.low;
    if (asked || is_given) {
        histogram->low = range.low;
        histogram->bins = (size_t)(asked ? asked : wanted);
        histogram->width = span / (double)histogram->bins;
    } else {
        histogram->width = quantity_step(span, (int)wanted);
        histogram->low = floor(range.low / histogram->width) * histogram->width;

        /* A last bin that took its upper edge too would hold one whole number more. */
        double bins = (range.high - histogram->low) / histogram->width;
        histogram->bins = (size_t)(is_whole ? floor(bins) + 1 : ceil(bins - SLACK));
    }
}

/* The last bin takes its upper edge too. */
static void count_values(struct histogram *histogram, const struct axis *range)
{
    histogram->bins += !histogram->bins;
    histogram->counts = xcalloc(histogram->bins, sizeof *histogram->counts);
    for (size_t i = 0; i < histogram->values->count; i++) {
        double value = numbers_at(histogram->values, i), at = range->is_log ? log10(value) : value;

        if (!axis_can_show(range, value) || at < range->low || at > range->high) {
            histogram->left_out++;
            continue;
        }

        double bin = floor((at - histogram->low) / histogram->width + SLACK);
        size_t *count = &histogram->counts[(size_t)fmax(0, fmin(bin, (double)histogram->bins - 1))];
        if (++*count > histogram->tallest)
            histogram->tallest++;
    }
}

static void fit_axes(struct histogram *histogram, double base)
{
    struct frame *frame = &histogram->frame;
    double top = fmax(1, (double)histogram->tallest);

    /* A lone bar would fill the frame. */
    if (histogram->is_per_value && histogram->bins == 1) {
        axis_include(&frame->x, histogram->low - 2);
        axis_include(&frame->x, histogram->low + 3);
    }
    axis_include(&frame->x, edge_of(histogram, 0));
    axis_include(&frame->x, edge_of(histogram, histogram->bins));
    axis_include(&frame->y, base);
    axis_include(&frame->y, frame->y.is_log ? pow(10, ceil(log10(top))) : top);
    axis_fit(&frame->x, frame->x.is_log);
    axis_fit(&frame->y, !frame->y.is_log);
    frame->y.step = fmax(1, frame->y.step);
    frame->x.step = fmax(histogram->is_per_value, frame->x.step);
}

static void draw(struct histogram *histogram, const struct drawing *drawing, struct view *view)
{
    struct frame *frame = &histogram->frame;
    const char *y_label = drawing_text(drawing, "y_label", 0);
    double base = frame->y.is_log ? 0.5 : 0;

    fit_axes(histogram, base);
    frame_draw_axes(frame, drawing_text(drawing, "x_label", 0), *y_label ? y_label : "count");
    for (size_t i = 0; i < histogram->bins; i++) {
        double left = frame_x(frame, edge_of(histogram, i));
        double right = frame_x(frame, edge_of(histogram, i + 1)), gap = right - left > 4;
        double top = frame_y(frame, fmax(base, (double)histogram->counts[i]));

        /* On whole pixels the gaps come out even, and a thin bar cannot vanish between two. */
        if (histogram->counts[i])
            buf_addf(&frame->svg,
                     "<rect x=\"%.0f\" y=\"%.1f\" width=\"%.0f\" height=\"%.1f\" fill=\"%s\" "
                     "shape-rendering=\"crispEdges\"/>\n",
                     round(left) + gap, fmin(top, frame_y(frame, base) - 1),
                     fmax(1, round(right) - round(left) - gap), fmax(1, frame_y(frame, base) - top),
                     view_colour(0));
    }
    view_figure(view, FRAME_WHOLE_WIDTH, FRAME_WHOLE_HEIGHT, frame->svg.data, "A histogram");
}

static void describe(const struct histogram *histogram, struct buf *text)
{
    /* Enough digits to tell neighbouring edges apart. */
    int digits = (int)fmax(6, ceil(log10(1 + fabs(histogram->low) / histogram->width)) + 2);
    long long counted = (long long)(histogram->values->count - histogram->left_out);

    buf_addf(text, "A histogram of %s value%s\n", quantity_count(counted).text,
             text_plural(counted));
    for (size_t i = 0; i < histogram->bins; i++) {
        size_t count = histogram->counts[i];

        if (histogram->is_per_value)
            buf_addf(text, "%10.0f ", edge_of(histogram, i) + 0.5);
        else
            buf_addf(text, "%10.*g to %-10.*g ", digits, edge_of(histogram, i), digits,
                     edge_of(histogram, i + 1));
        for (size_t drawn = 0; drawn * histogram->tallest < count * TEXT_WIDTH; drawn++)
            buf_addc(text, '#');
        buf_addf(text, " %zu\n", count);
    }
}

void histogram_paint(const struct drawing *drawing, struct picture *picture)
{
    struct histogram histogram = {drawing_field(drawing, "values", 0),
                                  .frame.x.is_log = drawing_number(drawing, "log_x") != 0,
                                  .frame.y.is_log = drawing_number(drawing, "log_y") != 0};
    struct axis range = histogram.frame.x;
    double low = drawing_number(drawing, "min"), high = drawing_number(drawing, "max");
    bool is_given = low < high && axis_can_show(&range, low) && axis_can_show(&range, high);

    for (size_t i = 0; i < (is_given ? 2 : histogram.values->count); i++)
        axis_include(&range, !is_given ? numbers_at(histogram.values, i) : i ? high : low);
    choose_bins(&histogram, range, fmax(0, fmin(MOST_BINS, drawing_number(drawing, "bins"))),
                is_given);
    count_values(&histogram, &range);
    draw(&histogram, drawing, &picture->view);
    describe(&histogram, &picture->view.text);
    if (histogram.left_out)
        view_remark(&picture->view, "%zu value%s left out: NaN, infinite%s%s.", histogram.left_out,
                    text_plural((long long)histogram.left_out),
                    is_given ? ", or outside the range" : "",
                    range.is_log ? ", or not above 0 on a logarithmic axis" : "");
    buf_release(&histogram.frame.svg);
    free(histogram.counts);
}
