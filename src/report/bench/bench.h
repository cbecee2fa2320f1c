/* The table and charts of a run's nb_bench rows, or of Python's bench(). */
#ifndef REPORT_BENCH_BENCH_H
#define REPORT_BENCH_BENCH_H

#include "report/layout/view.h"

/*
 * `events` are of the kind "bench". `history` is an object that is kept between runs, for the
 * change from last time.
 */
void bench_report(const json_t *events, json_t *history, struct view *view);

/* A new array with each one's figures, as Python returns them. */
json_t *bench_figures(const json_t *events);

#endif
