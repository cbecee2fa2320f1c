/*
 * Why a kernel would be slow on a GPU, line by line, from the CPU device's "profile_access" events.
 * Each has the "kernel" and "frames" of one instruction, its "space" and "action", and sums over
 * its sampled "requests": their "cost", in sectors or passes, and the "least" that they could cost.
 */
#ifndef REPORT_PROFILE_ACCESSES_H
#define REPORT_PROFILE_ACCESSES_H

#include "report/layout/view.h"

/* Adds nothing if there are no such events. */
void accesses_report(const json_t *events, struct view *view);

#endif
