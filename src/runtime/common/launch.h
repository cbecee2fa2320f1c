/* What both devices say about launches: why one cannot start, and one left running at exit. */
#ifndef JC_COMMON_LAUNCH_H
#define JC_COMMON_LAUNCH_H

#include "common/event.h"

struct jc_launch_shape {
    unsigned grid[3];
    unsigned block[3];
    size_t dynamic_shared;
};

/* A member about the kernel that is unknown is 0. */
struct jc_launch_limits {
    unsigned threads_per_block;
    unsigned block[3];
    unsigned grid[3];
    size_t shared;        /* per block, unless the kernel has asked for more */
    size_t shared_opt_in; /* the most that it can ask for */
    size_t kernel_static_shared;
    size_t kernel_dynamic_shared; /* its cudaFuncAttributeMaxDynamicSharedMemorySize */
    unsigned kernel_threads;      /* what its registers and __launch_bounds__ allow */
    unsigned kernel_registers;
};

/* Returns true, with the reason in `cause`, if the launch breaks a limit. */
bool jc_launch_breaks_limit(const struct jc_launch_shape *shape,
                            const struct jc_launch_limits *limits, char *cause, size_t cause_size);

/*
 * Call after a launch; only the first call counts. At exit, if `unfinished` returns true and the
 * stack of the last launch, `synchronize` runs, and any output that it brings gets a note.
 */
void jc_launch_finish_at_exit(bool (*unfinished)(struct jc_stack *last_launch),
                              void (*synchronize)(void));

/* The same at once, for a process that outlasts its cell. */
void jc_launch_finish_now(void);

#endif
