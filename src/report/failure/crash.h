/* A fatal signal in words, with a backtrace of the user's lines. */
#ifndef REPORT_FAILURE_CRASH_H
#define REPORT_FAILURE_CRASH_H

#include "base/buf.h"
#include "base/json.h"

/* `event` is the program's own account of the crash, or NULL if it gave none. */
void crash_report(int signal, const json_t *event, struct buf *out);

#endif
