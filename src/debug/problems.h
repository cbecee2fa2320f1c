/* Brings what a program has just reported into the stop that follows it. */
#ifndef DEBUG_PROBLEMS_H
#define DEBUG_PROBLEMS_H

#include "debug/debuggee.h"

/*
 * Words the newest event of that kind or, for a finding, the newest warning if that is newer. The
 * stop, whose stack has been read, moves to the event's line and thread. False if the cell will not
 * speak of it, or a finding has stopped at that line before.
 */
bool problems_describe(struct debuggee *debuggee, enum jc_event_kind kind);

#endif
