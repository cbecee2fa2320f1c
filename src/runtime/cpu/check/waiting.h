/* The findings about threads that wait in vain. */
#ifndef JC_CPU_CHECK_WAITING_H
#define JC_CPU_CHECK_WAITING_H

#include "cpu/executor/block.h"

/* The running thread has come to another barrier than the one where `first` waits. */
void jc_waiting_report_divergence(const struct jc_block *block, const struct jc_thread *first);

void jc_waiting_report_own_lane_missing(unsigned mask, const void *site);

/* `lanes` wait in a warp function for lanes that wait elsewhere. */
void jc_waiting_report_meeting(const struct jc_block *block, const struct jc_warp *warp,
                               unsigned lanes);

/* The warp waits for its group of warps, some of whose threads wait elsewhere. */
void jc_waiting_report_group(const struct jc_block *block, const struct jc_warp *warp);

void jc_waiting_report_grid(const struct jc_block *block, uint64_t departed_blocks);

/* Every running thread polls for a change that none of them makes. */
void jc_waiting_report_spin(bool has_unstarted_blocks);

#endif
