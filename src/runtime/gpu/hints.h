/* Prefetches and advice about managed memory, which some GPUs refuse although nothing is wrong. */
#ifndef JC_GPU_HINTS_H
#define JC_GPU_HINTS_H

#include "gpu/watch.h"

#include <stddef.h>

/* Whether the call failed only because the GPU takes no hints. */
bool jc_hints_are_refused(const struct jc_call *call, int code);
void jc_hints_explain(const struct jc_call *call, int code, char *cause, size_t cause_size);

#endif
