/* Reads one frame of a backtrace in compute-sanitizer's log, as any version of it writes one. */
#ifndef REPORT_FAILURE_SANITIZER_FRAME_H
#define REPORT_FAILURE_SANITIZER_FRAME_H

#include "base/json.h"

/* A new object with "function", and with "file" and "line" if the text has them. */
json_t *sanitizer_frame_read(const char *text);

/* Of a host frame: its offset in its module, or 0. */
long long sanitizer_frame_address(const char *text);
/* Older versions give a host frame the line that the call returns to, which is often the next. */
bool sanitizer_frame_is_after_call(const char *text);

#endif
