/* The macros of a sweep with their values, and the numbering of the combinations. */
#ifndef REPORT_BENCH_GRID_H
#define REPORT_BENCH_GRID_H

#include "base/error.h"
#include "base/strv.h"

enum { MOST_VARIANTS = 256 };

struct grid_axis {
    char *name;
    struct strv values;
};

/* A zeroed grid has no axes. The last axis changes fastest. */
struct sweep_grid {
    struct grid_axis *axes;
    size_t count;
};

/* From NAME=A,B,C. */
bool grid_add_axis(struct sweep_grid *grid, const char *text, struct error *err);
/* Whether the word starts as an axis does. */
bool grid_starts_axis(const char *word);

size_t grid_size(const struct sweep_grid *grid);
const char *grid_value(const struct sweep_grid *grid, size_t variant, size_t axis);
/* "TILE=16 DEPTH=4". The caller frees it. */
char *grid_title(const struct sweep_grid *grid, size_t variant);

void grid_release(struct sweep_grid *grid);

#endif
