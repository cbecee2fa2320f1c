/* Makes the context of a call's arrays the thread's, for the time of that call. */
#ifndef JC_PYTHON_CONTEXT_H
#define JC_PYTHON_CONTEXT_H

#include "python/entry.h"

/* The second takes what the first has returned. */
void *jc_python_enter(const struct jc_python_target *target);
void jc_python_leave(const struct jc_python_target *target, void *before);

bool jc_python_is_captured(const struct jc_python_target *target);

#endif
