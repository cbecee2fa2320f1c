/* When each stream was busy, and with what. */
#ifndef REPORT_PROFILE_TIMELINE_H
#define REPORT_PROFILE_TIMELINE_H

#include "report/profile/profile.h"

void timeline_report(const struct profile *profile, struct view *view);

#endif
