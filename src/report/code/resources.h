/* What each kernel takes of a multiprocessor, from the messages of ptxas -v. */
#ifndef REPORT_CODE_RESOURCES_H
#define REPORT_CODE_RESOURCES_H

#include "report/layout/view.h"

/* `functions` are as report/code/listing.h reads them from PTX. `arch` is 90 for sm_90. */
void resources_report(const char *messages, const json_t *functions, int arch, const char *title,
                      struct view *view);

#endif
