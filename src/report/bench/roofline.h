/* Speed against flops per byte, under the roof that a GPU's two limits make. */
#ifndef REPORT_BENCH_ROOFLINE_H
#define REPORT_BENCH_ROOFLINE_H

#include "report/bench/measurement.h"

/* Adds nothing unless some have flops, bytes and a limit. */
void roofline_draw(const struct measurement *all, size_t count, struct view *view);

#endif
