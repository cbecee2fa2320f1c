/* Advice on the errors of code that was written as C, for an older CUDA, or beside its samples. */
#ifndef REPORT_FAILURE_PORTING_ADVICE_H
#define REPORT_FAILURE_PORTING_ADVICE_H

#include "base/buf.h"

/* Appends whole lines. `messages` have been through diagnostics_tidy(). */
void porting_advice_add(const char *messages, struct buf *out);

#endif
