/* Words the reason why a launch cannot start, and waits for unfinished launches at exit. */
#include "common/launch.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define BECAUSE(...) (snprintf(cause, cause_size, __VA_ARGS__), true)

static bool breaks_thread_limit(const struct jc_launch_shape *shape,
                                const struct jc_launch_limits *limits, char *cause,
                                size_t cause_size)
{
    const unsigned *block = shape->block;
    double threads = (double)block[0] * block[1] * block[2];
    char factors[48] = "";

    if (block[1] > 1 || block[2] > 1)
        snprintf(factors, sizeof factors, " (%u x %u x %u)", block[0], block[1], block[2]);
    if (threads == 0)
        return BECAUSE("a block has 0 threads%s; every dimension must be at least 1", factors);
    if (threads > limits->threads_per_block)
        return BECAUSE("%.0f threads per block%s; this device allows %u", threads, factors,
                       limits->threads_per_block);
    if (!limits->kernel_threads || threads <= limits->kernel_threads)
        return false;
    if (!limits->kernel_registers)
        return BECAUSE("%.0f threads per block%s; this kernel's __launch_bounds__ allow %u",
                       threads, factors, limits->kernel_threads);
    return BECAUSE("%.0f threads per block%s; this kernel allows %u, because of its %u registers "
                   "per thread or its __launch_bounds__",
                   threads, factors, limits->kernel_threads, limits->kernel_registers);
}

static bool breaks_shared_limit(const struct jc_launch_shape *shape,
                                const struct jc_launch_limits *limits, char *cause,
                                size_t cause_size)
{
    size_t fixed = limits->kernel_static_shared, total = shape->dynamic_shared + fixed;
    size_t allowed =
        limits->kernel_dynamic_shared ? limits->kernel_dynamic_shared + fixed : limits->shared;

    if (shape->dynamic_shared <= allowed && total <= allowed)
        return false;
    if (allowed >= limits->shared_opt_in)
        return BECAUSE("%zu bytes of shared memory per block; this device allows %zu", total,
                       allowed);
    return BECAUSE("%zu bytes of shared memory per block; this device allows %zu, and up to %zu "
                   "after cudaFuncSetAttribute(kernel, "
                   "cudaFuncAttributeMaxDynamicSharedMemorySize, bytes)",
                   total, allowed, limits->shared_opt_in);
}

bool jc_launch_breaks_limit(const struct jc_launch_shape *shape,
                            const struct jc_launch_limits *limits, char *cause, size_t cause_size)
{
    if (breaks_thread_limit(shape, limits, cause, cause_size))
        return true;
    for (int axis = 0; axis < 3; axis++) {
        char name = (char)('x' + axis);

        if (shape->block[axis] > limits->block[axis])
            return BECAUSE("a block is %u threads in %c; this device allows %u", shape->block[axis],
                           name, limits->block[axis]);
        if (shape->grid[axis] == 0)
            return BECAUSE("the grid has 0 blocks in %c; round the division up, as in "
                           "(n + threads - 1) / threads",
                           name);
        if (shape->grid[axis] > limits->grid[axis])
            return BECAUSE("the grid is %u blocks in %c; this device allows %u", shape->grid[axis],
                           name, limits->grid[axis]);
    }
    return breaks_shared_limit(shape, limits, cause, cause_size);
}

static struct {
    bool (*unfinished)(struct jc_stack *last_launch);
    void (*synchronize)(void);
    pid_t process;
} at_exit;

/* The kernel sees whether any output came between the two events. */
static void mark(enum jc_event_kind kind, const struct jc_stack *last_launch)
{
    struct jc_event event;

    fflush(stdout);
    jc_event_begin(&event, kind);
    jc_event_stack(&event, last_launch);
    jc_event_send_and_wait(&event);
}

void jc_launch_finish_now(void)
{
    struct jc_stack last_launch = {0};

    if (getpid() != at_exit.process || !at_exit.unfinished(&last_launch))
        return;
    mark(JC_EVENT_EXIT_WAIT, &last_launch);
    at_exit.synchronize();
    mark(JC_EVENT_EXIT_WAITED, &last_launch);
}

void jc_launch_finish_at_exit(bool (*unfinished)(struct jc_stack *last_launch),
                              void (*synchronize)(void))
{
    static atomic_flag registered = ATOMIC_FLAG_INIT;

    if (atomic_flag_test_and_set(&registered))
        return;
    at_exit.unfinished = unfinished;
    at_exit.synchronize = synchronize;
    at_exit.process = getpid();
    /* Registered this late, it runs before the CUDA runtime takes its context down. */
    atexit(jc_launch_finish_now);
}
