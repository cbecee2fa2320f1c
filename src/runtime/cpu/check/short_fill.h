/* Why only a part of an allocation was written, and whether that looks like a mistake. */
#ifndef JC_CPU_CHECK_SHORT_FILL_H
#define JC_CPU_CHECK_SHORT_FILL_H

#include "cpu/check/finding.h"
#include "cpu/executor/launch.h"

/* The latest copy, fill or launch that stopped short of the end. */
struct jc_short_fill {
    const char *call, *kernel; /* at most one is set */
    struct jc_origin origin;
    uint64_t covered, wanted; /* bytes for a call; threads and elements for a launch */
    char axis;                /* where those were too few; 0 in a launch of one dimension */
    size_t stride;            /* of an element, if the grid's sides may be swapped; else 0 */
    bool is_ruled_out;        /* the swap, by a block that it would leave idle */
    uint64_t last_grid;       /* the last that has been looked at */
};

/* Each is for an allocation whose unwritten bytes are followed, before the write. */
void jc_short_fill_note_call(struct jc_allocation *allocation, const char *call, const void *start,
                             size_t size);
void jc_short_fill_note_launch(struct jc_allocation *allocation, const struct jc_launch *launch,
                               size_t element_size);

/* A kernel that is given a counter may be one that finds things, and may find none. */
void jc_short_fill_note_arguments(const struct jc_launch *launch);

/* Reports the read of unwritten memory that `finding` describes, with its likely cause. */
void jc_short_fill_report(struct jc_finding finding);

/* Copying padding or an unused tail is common, so this reports only what nothing else explains. */
void jc_short_fill_check_copy(const struct jc_allocation *from, const char *call, const void *start,
                              size_t size);

#endif
