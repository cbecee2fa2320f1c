/* The table and chart of a sweep's variants. */
#ifndef REPORT_BENCH_SWEEP_H
#define REPORT_BENCH_SWEEP_H

#include "report/bench/grid.h"
#include "report/layout/view.h"

/* Zeroed until the variant has been tried. */
struct sweep_row {
    json_t *timing; /* a "bench" event, or one with only a "median"; NULL if the variant failed */
    char *remark;   /* why it failed, or a warning; may be NULL if it did not */
};

/* There is a row for each variant of the grid. The first is for a sweep that is still going on. */
void sweep_report_progress(const struct sweep_grid *grid, const struct sweep_row *rows,
                           struct view *view);
void sweep_report(const struct sweep_grid *grid, const struct sweep_row *rows, struct view *view);

#endif
