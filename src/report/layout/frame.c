/* Draws a chart's axes. */
#include "report/layout/frame.h"

enum { LEFT = FRAME_LEFT, TOP = FRAME_TOP, WIDTH = FRAME_WIDTH, HEIGHT = FRAME_HEIGHT };

void frame_draw_axes(struct frame *frame, const char *x_label, const char *y_label)
{
    struct buf *svg = &frame->svg;
    struct quantity label;
    double position;

    for (int i = 0; axis_tick(&frame->x, i, &position, &label); i++) {
        buf_addf(svg, "<path d=\"M%.1f %dv%d\" stroke=\"" VIEW_INK "\" opacity=\".15\"/>\n",
                 LEFT + WIDTH * position, TOP, HEIGHT + 4);
        view_label(svg, LEFT + WIDTH * position, TOP + HEIGHT + 18, "middle", label.text);
    }
    for (int i = 0; axis_tick(&frame->y, i, &position, &label); i++) {
        buf_addf(svg, "<path d=\"M%d %.1fh%d\" stroke=\"" VIEW_INK "\" opacity=\".15\"/>\n",
                 LEFT - 4, TOP + HEIGHT * (1 - position), WIDTH + 4);
        view_label(svg, LEFT - 8, TOP + HEIGHT * (1 - position) + 4, "end", label.text);
    }
    buf_addf(svg, "<path d=\"M%d %dv%dh%d\" fill=\"none\" stroke=\"" VIEW_INK "\"/>\n", LEFT, TOP,
             HEIGHT, WIDTH);
    view_label(svg, LEFT + WIDTH / 2.0, TOP + HEIGHT + 37, "middle", x_label);
    buf_adds(svg, "<g transform=\"rotate(-90)\">");
    view_label(svg, -(TOP + HEIGHT / 2.0), 13, "middle", y_label);
    buf_adds(svg, "</g>\n");
}

double frame_x(const struct frame *frame, double value)
{
    return LEFT + WIDTH * axis_position(&frame->x, value);
}

double frame_y(const struct frame *frame, double value)
{
    return TOP + HEIGHT * (1 - axis_position(&frame->y, value));
}
