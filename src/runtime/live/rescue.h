/*
 * Nothing revives a GPU's context after a fault, or stops a kernel. So the process executes itself
 * anew, and takes along device memory and the variables that mean the same there.
 */
#ifndef JC_LIVE_RESCUE_H
#define JC_LIVE_RESCUE_H

#include "live/cell.h"

enum { JC_RESCUE_MOST_DESCRIPTORS = 8192 };

/* Call it first. `argv` must last. */
void jc_rescue_prepare(char **argv);

/* From any thread, in any state. `cause` is "fault", "stuck" or "damaged". */
_Noreturn void jc_rescue_restart(const char *cause, struct jc_cell_end end);

/* In a process that was so started, returns the cause and how the cell ended; or else NULL. */
const char *jc_rescue_arrive(struct jc_cell_end *end);

#endif
