/* Horizontal bars, each with its label on the left and its value on the right. */
#ifndef REPORT_LAYOUT_BARS_H
#define REPORT_LAYOUT_BARS_H

#include "report/layout/quantity.h"
#include "report/layout/view.h"

struct bar {
    const char *label;
    double value;
    struct quantity shown;
    const char *colour;
};

struct bars {
    const struct bar *items;
    size_t count;
    const char *axis_label;
    bool is_log;
};

/* Adds to the HTML alone. */
void bars_draw(const struct bars *bars, struct view *view);
/* Adds the twin in plain text. */
void bars_describe(const struct bars *bars, struct view *view);

#endif
