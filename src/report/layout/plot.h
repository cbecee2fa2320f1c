/* Lines and points in a frame, with a legend. */
#ifndef REPORT_LAYOUT_PLOT_H
#define REPORT_LAYOUT_PLOT_H

#include "base/numbers.h"
#include "report/layout/view.h"

struct series {
    const char *name; /* "" for none */
    struct numbers x; /* empty for 0, 1, 2... */
    struct numbers y;
    bool is_guide; /* a grey line, and no data */
};

struct plot {
    const struct series *series;
    size_t count;
    const char *x_label, *y_label;
    bool log_x, log_y;
    double min, max; /* of the y axis; from the data unless min < max */
};

/* Adds to the HTML alone. Returns how many points the axes cannot show. */
size_t plot_draw(const struct plot *plot, struct view *view);
/* Adds the twin in plain text. */
void plot_describe(const struct plot *plot, struct view *view);

#endif
