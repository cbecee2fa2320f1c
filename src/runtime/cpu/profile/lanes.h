/* Works out which lanes of a sampled block's warps would have run each statement together. */
#ifndef JC_CPU_PROFILE_LANES_H
#define JC_CPU_PROFILE_LANES_H

#include <stddef.h>
#include <stdint.h>

struct jc_lanes;

/* How often warps ran a statement, and the sum of the lanes that took part. */
struct jc_lane_sums {
    uint64_t warps, lanes;
};

struct jc_lanes *jc_lanes_new(unsigned thread_count);
void jc_lanes_free(struct jc_lanes *lanes);

/* These follow the running thread, as in jc/counting.h. Statements have small indices. */
void jc_lanes_statement(struct jc_lanes *lanes, size_t index, unsigned number, unsigned loops);
void jc_lanes_turn(struct jc_lanes *lanes, unsigned loops);
uint64_t jc_lanes_call(struct jc_lanes *lanes);
void jc_lanes_return(struct jc_lanes *lanes, uint64_t caller);

void jc_lanes_add_to(const struct jc_lanes *lanes, size_t index, struct jc_lane_sums *sums);

#endif
