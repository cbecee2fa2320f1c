/* The two axes of a chart, with their grid and labels, and the SVG that is drawn within them. */
#ifndef REPORT_LAYOUT_FRAME_H
#define REPORT_LAYOUT_FRAME_H

#include "report/layout/axis.h"
#include "report/layout/view.h"

enum { FRAME_LEFT = 78, FRAME_TOP = 12, FRAME_WIDTH = 480, FRAME_HEIGHT = 270 };
enum { FRAME_WHOLE_WIDTH = FRAME_LEFT + FRAME_WIDTH + 28 };
enum { FRAME_WHOLE_HEIGHT = FRAME_TOP + FRAME_HEIGHT + 44 };

struct frame {
    struct axis x, y;
    struct buf svg;
};

/* Once the axes have been fitted. */
void frame_draw_axes(struct frame *frame, const char *x_label, const char *y_label);

/* From a value to its pixel. */
double frame_x(const struct frame *frame, double value);
double frame_y(const struct frame *frame, double value);

#endif
