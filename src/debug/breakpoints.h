/* A run's breakpoints, both in gdb and in the page. */
#ifndef DEBUG_BREAKPOINTS_H
#define DEBUG_BREAKPOINTS_H

#include "debug/debuggee.h"

/* Makes them those of the sources. gdb must have stopped the program. */
void breakpoints_update(struct debuggee *debuggee);
/* Adds one at the start of a function, which lasts until the next update. */
void breakpoints_add_for_step(struct debuggee *debuggee, const char *function);

/* The page's entry for the one that gdb has given that number, or NULL. */
struct jc_debug_breakpoint *breakpoints_find(const struct debuggee *debuggee, long long number);
/* The protocol's reason for a stop there. */
const char *breakpoints_reason(const struct debuggee *debuggee, long long number);
/* False where gdb has moved it out of a function that has no code on this side. */
bool breakpoints_cover(const struct debuggee *debuggee, long long number, const json_t *frame);

/* gdb's number for one at the frame's "addr", or 0. `location` may be NULL, or gets N or N.M. */
long long breakpoints_at(struct debuggee *debuggee, const json_t *frame, struct buf *location);

/* Notes those that other threads have passed. Before the end, only where the launch was too small.
 */
void breakpoints_note_missed(struct debuggee *debuggee, bool is_end);

#endif
