/* A small grid of labelled cells, each coloured by its value. The least is the brightest. */
#ifndef REPORT_LAYOUT_HEAT_MAP_H
#define REPORT_LAYOUT_HEAT_MAP_H

#include "base/strv.h"
#include "report/layout/quantity.h"
#include "report/layout/view.h"

struct heat_cell {
    double value; /* 0 for none */
    struct quantity shown;
    bool is_marked;
};

struct heat_map {
    const struct heat_cell *cells; /* row by row */
    const struct strv *rows, *columns;
    const char *rows_title, *columns_title;
};

/* Adds to the HTML, and a twin to the text. */
void heat_map_draw(const struct heat_map *map, struct view *view);

#endif
