/* Draws bars, in SVG and in characters. */
#include "report/layout/bars.h"

#include "base/utf8.h"
#include "report/layout/axis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 420, ROW = 24, BAR = 16, RIGHT = 90, BOTTOM = 40, CHARACTER = 7 };
enum { LONGEST_LABEL = 48, TEXT_WIDTH = 40 };

struct layout {
    struct axis axis;
    size_t label_length;
};

/* Each from 0 to 1. */
struct extent {
    double start, end;
};

static char *label_of(const struct bar *bar)
{
    return xstrndup(bar->label, utf8_offset(bar->label, strlen(bar->label), LONGEST_LABEL));
}

static struct layout measure(const struct bars *bars)
{
    struct layout layout = {.axis.is_log = bars->is_log};

    for (size_t i = 0; i < bars->count; i++) {
        char *label = label_of(&bars->items[i]);

        if (utf8_count(label, strlen(label)) > layout.label_length)
            layout.label_length = utf8_count(label, strlen(label));
        axis_include(&layout.axis, bars->items[i].value);
        free(label);
    }
    /* Bars start at 0; or on a logarithmic axis, at a power of ten below the least. */
    axis_include(&layout.axis, bars->is_log ? pow(10, layout.axis.low) / 2 : 0);
    axis_fit(&layout.axis, true);
    return layout;
}

static struct extent extent_of(const struct axis *axis, double value)
{
    double base = axis->is_log ? 0 : axis_position(axis, 0);
    double tip = axis_can_show(axis, value) ? axis_position(axis, value) : base;

    return (struct extent){fmin(base, tip), fmax(base, tip)};
}

void bars_draw(const struct bars *bars, struct view *view)
{
    struct layout layout = measure(bars);
    double left = 16 + CHARACTER * (double)layout.label_length;
    double bottom = (double)bars->count * ROW, position;
    struct buf svg = BUF_INIT;
    struct quantity tick;

    for (int i = 0; axis_tick(&layout.axis, i, &position, &tick); i++) {
        buf_addf(&svg, "<path d=\"M%.1f 0V%.0f\" stroke=\"" VIEW_INK "\" opacity=\".15\"/>\n",
                 left + WIDTH * position, bottom + 3);
        view_label(&svg, left + WIDTH * position, bottom + 16, "middle", tick.text);
    }
    view_label(&svg, left + WIDTH / 2.0, bottom + 34, "middle", bars->axis_label);
    for (size_t i = 0; i < bars->count; i++) {
        const struct bar *bar = &bars->items[i];
        struct extent extent = extent_of(&layout.axis, bar->value);
        double top = (double)i * ROW + 4;
        char *label = label_of(bar);

        view_label(&svg, left - 8, top + 12, "end", label);
        buf_addf(&svg, "<rect x=\"%.1f\" y=\"%.0f\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n",
                 left + WIDTH * extent.start, top, WIDTH * (extent.end - extent.start), BAR,
                 bar->colour);
        view_label(&svg, left + WIDTH * extent.end + 6, top + 12, "start", bar->shown.text);
        free(label);
    }
    view_figure(view, (int)left + WIDTH + RIGHT, (int)bottom + BOTTOM, svg.data, "A bar chart");
    buf_release(&svg);
}

void bars_describe(const struct bars *bars, struct view *view)
{
    struct layout layout = measure(bars);

    for (const struct bar *bar = bars->items; bar < bars->items + bars->count; bar++) {
        struct extent extent = extent_of(&layout.axis, bar->value);
        char *label = label_of(bar);

        buf_addf(&view->text, "%*s%s ",
                 (int)(layout.label_length - utf8_count(label, strlen(label))), "", label);
        for (long i = 0; i < lround(TEXT_WIDTH * extent.end); i++)
            buf_addc(&view->text, i < lround(TEXT_WIDTH * extent.start) ? ' ' : '#');
        buf_addf(&view->text, " %s\n", bar->shown.text);
        free(label);
    }
}
