/* Sees a step through gdb's commands, until it ends on another of the user's lines. */
#ifndef DEBUG_STEPS_H
#define DEBUG_STEPS_H

#include "debug/debuggee.h"

/* From the debuggee's stop. */
void steps_begin(struct debuggee *debuggee, enum jc_debug_step kind);

/* For the debuggee's stop: the command that takes the step further, or NULL if it ends there. */
const char *steps_next_command(struct debuggee *debuggee);

void steps_end(struct debuggee *debuggee);

#endif
