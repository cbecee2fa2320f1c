/* Tells the debugger where the lanes of a warp are, and where their variables lie. */
#ifndef JC_CPU_DEBUG_LANES_H
#define JC_CPU_DEBUG_LANES_H

#include "common/debug_page.h"
#include "cpu/executor/block.h"

/* Fills in zeroed lanes, for the warp of the thread with that number. */
void jc_lanes_describe(const struct jc_block *block, unsigned number,
                       struct jc_debug_lane lanes[JC_DEBUG_LANES]);

#endif
