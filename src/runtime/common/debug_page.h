/*
 * The memory that the kernel shares with a program under the debugger. Both sides include this.
 * A wild store may hit it, so the kernel trusts no count or string that it reads here.
 */
#ifndef JC_COMMON_DEBUG_PAGE_H
#define JC_COMMON_DEBUG_PAGE_H

#include <stdbool.h>
#include <stdint.h>

/* Names the file to map. The first process that finds it is the one to be debugged. */
#define JC_DEBUG_VARIABLE "JUPYTER_CUDA_DEBUG_PAGE"
/* The function that a program calls, for gdb to stop in, once it has filled in `stop`. */
#define JC_DEBUG_STOP_FUNCTION "jc_debug_stopped"

enum {
    JC_DEBUG_BREAKPOINTS = 256,
    JC_DEBUG_ALLOCATIONS = 4096,
    JC_DEBUG_LANES = 32,
    JC_DEBUG_NAME_SIZE = 128,
};

enum jc_debug_state { JC_DEBUG_AWAITED, JC_DEBUG_ATTACHED, JC_DEBUG_OVER };
enum jc_debug_step { JC_STEP_NONE, JC_STEP_IN, JC_STEP_OVER, JC_STEP_OUT };

enum jc_debug_cause {
    JC_STOP_BREAKPOINT,
    JC_STOP_STEP,
    JC_STOP_PAUSE,
    JC_STOP_LAUNCH_END,
    JC_STOP_FINDING, /* its event has just been sent */
    JC_STOP_CRASH,   /* likewise */
    JC_STOP_FAULT,   /* of a kernel, as `text` says */
};

/* A thread of a launch, or the launch's sizes. */
struct jc_debug_index {
    unsigned thread[3], block[3];
};

struct jc_debug_breakpoint {
    unsigned line;                 /* 0 if the entry is free */
    char file[JC_DEBUG_NAME_SIZE]; /* without its folder */
    bool was_reached;              /* by the chosen thread */
    bool was_passed;               /* by another, of which the rest tell */
    struct jc_debug_index passer, sizes;
    char kernel[JC_DEBUG_NAME_SIZE];
};

enum jc_lane_state {
    JC_LANE_ABSENT,
    JC_LANE_UNSTARTED,
    JC_LANE_ENDED,
    JC_LANE_ELSEWHERE,
    JC_LANE_HERE
};

struct jc_debug_lane {
    enum jc_lane_state state;
    unsigned line;
    /* The frames of the stopped thread from this address up are the lane's too, so far away. */
    uint64_t common_frame;
    int64_t distance;
};

struct jc_debug_stop {
    enum jc_debug_cause cause;
    unsigned line; /* of the statement that is next, for the first three causes */
    bool is_in_kernel;
    bool was_seen; /* by the kernel, whose next interrupt may find the thread still here */
    struct jc_debug_index index;
    uint64_t stack_bottom, stack_size;
    struct jc_debug_lane lanes[JC_DEBUG_LANES];
    char text[4 * JC_DEBUG_NAME_SIZE];
};

struct jc_debug_allocation {
    uint64_t start, size;
    bool is_device_only;
    char name[JC_DEBUG_NAME_SIZE / 2]; /* of a __device__ variable or its kin, or "" */
};

struct jc_debug_page {
    /* From the kernel. */
    _Atomic enum jc_debug_state state;
    int kernel_process;
    struct jc_debug_index chosen;
    _Atomic enum jc_debug_step step;
    _Atomic bool wants_pause, wants_launch_end;
    _Atomic int64_t nanoseconds_stopped;
    _Atomic unsigned breakpoint_count;
    struct jc_debug_breakpoint breakpoints[JC_DEBUG_BREAKPOINTS];

    /* From the program. */
    _Atomic int process;
    char kernel[JC_DEBUG_NAME_SIZE]; /* of the latest launch, on the CPU device */
    uint64_t dynamic_shared;         /* the bytes of the latest launch */
    struct jc_debug_stop stop;
    unsigned allocation_count;
    struct jc_debug_allocation allocations[JC_DEBUG_ALLOCATIONS];
};

#endif
