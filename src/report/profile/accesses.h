/* Why a kernel would be slow on a GPU, line by line, from the events of sampled accesses. */
#ifndef REPORT_PROFILE_ACCESSES_H
#define REPORT_PROFILE_ACCESSES_H

#include "report/layout/view.h"

/* Adds nothing if there are no such events. */
void accesses_report(const json_t *events, struct view *view);

#endif
