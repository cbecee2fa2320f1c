/* Stops for the debugger in one thread of a launch. gdb cannot tell a block's threads apart. */
#ifndef JC_CPU_DEBUG_STEPPING_H
#define JC_CPU_DEBUG_STEPPING_H

#include "common/debug.h"
#include "cpu/executor/launch.h"

/* Only while the debugger is attached. */
void jc_stepping_begin_launch(const struct jc_launch *launch);
void jc_stepping_end_launch(void);

/*
 * Stops for a finding or a fault, in the running thread or in host code; or in `thread` of the
 * running block, if that is waiting. `text` and `thread` may be NULL.
 */
void jc_stepping_stop_for(enum jc_debug_cause cause, const char *text, const uint3 *thread);

#endif
