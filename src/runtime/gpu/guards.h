/*
 * Guard bytes after a run's first allocations from cudaMalloc. They are set when it is made, and
 * read when it is freed or the run ends, so no kernel takes longer for them.
 */
#ifndef JC_GPU_GUARDS_H
#define JC_GPU_GUARDS_H

#include "gpu/watch.h"

#include <stddef.h>

/* How many bytes the next allocation is to have beyond its size; perhaps 0. */
size_t jc_guards_room(void);
/* For one that has that room. */
void jc_guards_add(uintptr_t start, size_t size);

/* Before a watched call: looks at the guard of what it frees. */
void jc_guards_approach(const struct jc_call *call);
/* As jc_watch_stand_in: makes cudaMalloc ask for more, and keeps copies within the true size. */
bool jc_guards_stand_in(const struct jc_call *call, int *code);

/* Waits for the device, and reports those that have changed. */
void jc_guards_check(void);
/* The same, before the context is destroyed. */
void jc_guards_reset(void);

#endif
