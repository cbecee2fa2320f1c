/* The interface between compiled kernels and the CPU device's runtime. */
#ifndef JC_DEVICE_H
#define JC_DEVICE_H

#include "library.h"

#include <stdint.h>

struct jc_parameter {
    unsigned size, alignment;
};

/* What a kernel says about itself when it is called. */
struct jc_kernel_code {
    const char *name;
    /* Runs the thread at threadIdx and, until jc_one_thread is set, the rest of its block. */
    void (*run)(const void *const *arguments);
    const struct jc_parameter *parameters;
    unsigned parameter_count;
    unsigned max_threads; /* from __launch_bounds__, or 0 */
};

/* The line that every barrier of a grid counts as having. */
enum { JC_GRID_BARRIER_LINE = -1 };

enum jc_barrier_result { JC_BARRIER_COUNT, JC_BARRIER_AND, JC_BARRIER_OR };
enum jc_shuffle_mode { JC_SHUFFLE_INDEX, JC_SHUFFLE_UP, JC_SHUFFLE_DOWN, JC_SHUFFLE_XOR };
enum jc_space { JC_SPACE_GLOBAL, JC_SPACE_SHARED, JC_SPACE_CONSTANT, JC_SPACE_LOCAL };

enum jc_atomic_operation {
    JC_ATOMIC_ADD,
    JC_ATOMIC_ADD_FLOAT,
    JC_ATOMIC_INCREMENT,
    JC_ATOMIC_DECREMENT,
    JC_ATOMIC_MIN,
    JC_ATOMIC_MAX,
    JC_ATOMIC_MIN_SIGNED,
    JC_ATOMIC_MAX_SIGNED,
    JC_ATOMIC_AND,
    JC_ATOMIC_OR,
    JC_ATOMIC_XOR,
    JC_ATOMIC_EXCHANGE,
    /* Added to one of those: it tells the thread of others' work only by jc_atomic_result(). */
    JC_ATOMIC_BY_RESULT = 0x100
};

JC_BEGIN_C

extern __thread bool jc_one_thread;

/* <<< >>>: stores the shape for the kernel that is called next. */
void jc_launch_configure(dim3 grid, dim3 block, size_t shared_bytes JC_DEFAULT(0),
                         cudaStream_t stream JC_DEFAULT(0));
/* Ends a launch expression, and fails it if what was called was not a kernel. */
void jc_launch_finish(void);

/* Whether the kernel was called only to describe itself, and so must not read its arguments. */
bool jc_kernel_describes(const struct jc_kernel_code *code);
void jc_kernel_launch(const struct jc_kernel_code *code, const void *const *arguments);

/* `line` tells one barrier from another, as code addresses cannot once code is duplicated. */
void jc_barrier(int line);
int jc_barrier_vote(int line, int predicate, enum jc_barrier_result result);
void jc_grid_barrier(void);
bool jc_grid_is_cooperative(void);

/* A rendezvous of `count` consecutive whole warps, the calling thread's among them. */
void jc_warps_barrier(unsigned count);
/* As jc_warp_gather, over such a group: `all` holds 32 * count * size bytes. */
void jc_warps_gather(unsigned count, const void *mine, size_t size, void *all);

unsigned jc_active_mask(void);
unsigned jc_ballot(unsigned mask, int predicate);
uint64_t jc_shuffle(unsigned mask, uint64_t value, enum jc_shuffle_mode mode, int operand,
                    int width);
unsigned jc_match_any(unsigned mask, uint64_t value);
unsigned jc_match_all(unsigned mask, uint64_t value, int *all);
uint32_t jc_warp_reduce(unsigned mask, uint32_t value, enum jc_atomic_operation operation);

/* What a ballot or a shuffle gives, once the lanes have met. */
unsigned jc_met_ballot(void);
uint64_t jc_met_shuffle(enum jc_shuffle_mode mode, int operand, int width);

/* Each returns the old value. */
uint32_t jc_atomic32(void *address, uint32_t value, enum jc_atomic_operation operation);
uint64_t jc_atomic64(void *address, uint64_t value, enum jc_atomic_operation operation);
uint64_t jc_atomic_swap_if(void *address, uint64_t expected, uint64_t value, size_t size);
/* Returns `old`. Since it is const, the call remains only where an atomic's result is used. */
uint64_t jc_atomic_result(uint64_t old) __attribute__((const, nothrow));
/* Unoptimised code keeps that call, so the rewriter puts this around an atomic that is a statement.
 */
void jc_atomic_drops_result(bool does);

void jc_fence(void);
/* The kernel has a way to tell the host that data is ready. */
void jc_signal_host(void);
void jc_sleep(unsigned nanoseconds);
long long jc_clock(void);
enum jc_space jc_address_space(const void *address);
void jc_trap(void) __attribute__((noreturn));

/* The rewriter puts this before an argument of a copy that is a variable, or its address. */
void jc_host_variable(int argument, const void *start, size_t size, const char *name);

/* Stands for PTX that was not translated, in code that no kernel of its file can reach. */
void jc_inline_ptx(void) __attribute__((noreturn));

JC_END_C

#endif
