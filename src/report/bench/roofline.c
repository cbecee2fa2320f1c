/* A point for each measurement, and a guide for each precision. */
#include "report/bench/roofline.h"

#include "report/bench/limits.h"
#include "report/layout/plot.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_POINTS = 16, CORNERS = 3, MARGIN = 4 };

struct line {
    double x[CORNERS], y[CORNERS];
};

struct roofline {
    struct line lines[MOST_POINTS + 2];
    struct series series[MOST_POINTS + 2];
    size_t count;
    double least, most; /* flops per byte */
};

static void add_line(struct roofline *roofline, const char *name, struct line line, size_t corners)
{
    struct line *kept = &roofline->lines[roofline->count];

    *kept = line;
    roofline->series[roofline->count++] =
        (struct series){name, numbers_of_doubles(kept->x, corners),
                        numbers_of_doubles(kept->y, corners), .is_guide = corners > 1};
}

/* The ends are powers of ten, as the axis's will be. */
static void add_roof(struct roofline *roofline, const char *name, double bytes, double flops)
{
    double ridge = flops / bytes;
    double left = pow(10, floor(log10(fmin(roofline->least, ridge / MARGIN))));
    double right = pow(10, ceil(log10(fmax(roofline->most, ridge * MARGIN))));

    add_line(roofline, name,
             (struct line){{left, ridge, right}, {left * bytes / 1e9, flops / 1e9, flops / 1e9}},
             CORNERS);
}

void roofline_draw(const struct measurement *all, size_t count, struct view *view)
{
    struct roofline roofline = {.least = INFINITY};
    struct limits limits = {0};
    bool has_precision[2] = {false};

    for (size_t i = 0; i < count; i++) {
        const struct measurement *each = &all[i];

        if (!each->limit || each->flops_a_second <= 0 || each->bytes_a_second <= 0 ||
            roofline.count == MOST_POINTS)
            continue;

        double intensity = each->flops_a_second / each->bytes_a_second;
        add_line(&roofline, each->name, (struct line){{intensity}, {each->flops_a_second / 1e9}},
                 1);
        roofline.least = fmin(roofline.least, intensity);
        roofline.most = fmax(roofline.most, intensity);
        limits = limits_of(each->gpu);
        has_precision[json_get_bool(each->event, "fp64", false)] = true;
    }
    if (limits.bytes <= 0 || limits.fp32 <= 0)
        return;
    if (has_precision[0])
        add_roof(&roofline, "limit, FP32", limits.bytes, limits.fp32);
    if (has_precision[1] && limits.fp64 > 0)
        add_roof(&roofline, "limit, FP64", limits.bytes, limits.fp64);

    struct plot plot = {roofline.series, roofline.count, "FLOP per byte",
                        "GFLOP/s",       .log_x = true,  .log_y = true};
    view_heading(view, "Roofline");
    plot_draw(&plot, view);
    plot_describe(&plot, view);
    view_remark(view,
                "Left of the corner, at %.3g FLOP per byte, memory sets the limit. Right of it, "
                "arithmetic does.",
                (has_precision[0] ? limits.fp32 : limits.fp64) / limits.bytes);
}
