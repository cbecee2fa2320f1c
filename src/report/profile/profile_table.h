/* A profile as a view. */
#ifndef REPORT_PROFILE_PROFILE_TABLE_H
#define REPORT_PROFILE_PROFILE_TABLE_H

#include "report/layout/view.h"
#include "report/profile/profile.h"

/* The table, and a timeline. `arch` is the GPU's, 90 for sm_90. */
void profile_table_with_times(const struct profile *profile, const char *gpu, int arch,
                              struct view *view);
/* The table without times. */
void profile_table_of_counts(const struct profile *profile, struct view *view);

#endif
