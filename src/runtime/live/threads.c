/*
 * Only the modules' own calls are taken over, so the threads of the driver and of the CPU device
 * are never touched. Leaves choosing the moment to cell.c.
 */
#include "live/threads.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

/* Not longjmp(), which would run libc's clean-ups in frames that earlier cells jumped out of. */
struct way_out {
    ucontext_t place;
    long cell;
};

/* Used again and never freed, so that the list needs no lock. */
struct thread {
    struct thread *next;
    atomic_long cell; /* 0 if unused */
    atomic_int id;    /* 0 until it runs */
    void *(*function)(void *);
    void *argument, *result;
};

struct region {
    void (*function)(void *);
    void *data;
    long cell;
};

/* std::thread::_State, as libstdc++'s ABI fixes it. */
struct std_state {
    const struct {
        void (*destroy)(struct std_state *), (*destroy_and_free)(struct std_state *);
        void (*run)(struct std_state *);
    } * methods;
};

static __thread struct way_out *way_out;
static struct thread *_Atomic threads;
static atomic_long present_cell;
static atomic_bool are_dismissed;

static long owner(void)
{
    return way_out ? way_out->cell : present_cell;
}

static void run_with_way_out(void (*function)(void *), void *data, long cell)
{
    struct way_out out, *outer = way_out;
    volatile bool has_begun = false;

    out.cell = cell;
    getcontext(&out.place);
    if (!has_begun) {
        has_begun = true;
        way_out = &out;
        function(data);
    }
    way_out = outer;
}

static struct thread *claim_thread(void)
{
    struct thread *thread;

    for (thread = threads; thread; thread = thread->next)
        if (atomic_compare_exchange_strong(&thread->cell, &(long){0}, owner()))
            return thread;
    if (!(thread = calloc(1, sizeof *thread)))
        return NULL;
    thread->cell = owner();
    while (!atomic_compare_exchange_weak(&threads, &thread->next, thread))
        continue;
    return thread;
}

static void release_thread(void *context)
{
    struct thread *thread = context;

    way_out = NULL;
    thread->id = 0;
    thread->cell = 0;
}

static void call_thread_function(void *context)
{
    struct thread *thread = context;

    thread->result = thread->function(thread->argument);
}

static void *run_thread(void *context)
{
    struct thread *thread = context;
    void *result;

    thread->id = gettid();
    thread->result = PTHREAD_CANCELED;
    pthread_cleanup_push(release_thread, thread);
    run_with_way_out(call_thread_function, thread, thread->cell);
    result = thread->result;
    pthread_cleanup_pop(1);
    return result;
}

static int create_thread(pthread_t *id, const pthread_attr_t *attributes, void *(*function)(void *),
                         void *argument)
{
    struct thread *thread = claim_thread();

    if (!thread)
        return EAGAIN;
    thread->function = function;
    thread->argument = argument;

    int failure = pthread_create(id, attributes, run_thread, thread);
    if (failure)
        thread->cell = 0;
    return failure;
}

static void *run_std_state(void *context)
{
    struct std_state *state = context;

    state->methods->run(state);
    state->methods->destroy_and_free(state);
    return NULL;
}

static void (*real_start_std_thread)(pthread_t *, struct std_state **, void *);

static void start_std_thread(pthread_t *id, struct std_state **state, void *dependency)
{
    if (create_thread(id, NULL, run_std_state, *state) == 0)
        *state = NULL;
    else /* for its exception */
        real_start_std_thread(id, state, dependency);
}

/* A jump past libgomp would leave the team at work on a stack that is gone. */
static void run_region(void *context)
{
    const struct region *region = context;

    run_with_way_out(region->function, region->data, region->cell);
}

#define EACH_REGION_START(X)                                                                       \
    X(parallel)                                                                                    \
    X(parallel_sections)                                                                           \
    X(parallel_loop_dynamic)                                                                       \
    X(parallel_loop_guided)                                                                        \
    X(parallel_loop_runtime)                                                                       \
    X(parallel_loop_nonmonotonic_dynamic)                                                          \
    X(parallel_loop_nonmonotonic_guided)                                                           \
    X(parallel_loop_nonmonotonic_runtime)                                                          \
    X(parallel_loop_maybe_nonmonotonic_runtime)

/* Each takes a function, its data, and at most six integers. */
#define DEFINE_REGION_START(name)                                                                  \
    static void (*real_##name)(void (*)(void *), void *, long, long, long, long, long, long);      \
    static void name(void (*function)(void *), void *data, long a, long b, long c, long d, long e, \
                     long f)                                                                       \
    {                                                                                              \
        real_##name(run_region, &(struct region){function, data, owner()}, a, b, c, d, e, f);      \
    }
EACH_REGION_START(DEFINE_REGION_START)

#define LIST_REGION_START(name) {"GOMP_" #name, (void *)(name), (void **)&real_##name},
static const struct {
    const char *name;
    void *own, **real;
} stand_ins[] = {
    {"pthread_create", (void *)create_thread, NULL},
    {"_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE",
     (void *)start_std_thread, (void **)&real_start_std_thread},
    EACH_REGION_START(LIST_REGION_START)};

void *jc_threads_stand_in(const char *name, void *handle)
{
    for (size_t i = 0; i < sizeof stand_ins / sizeof *stand_ins; i++) {
        if (strcmp(name, stand_ins[i].name) != 0)
            continue;
        if (stand_ins[i].real)
            *stand_ins[i].real = dlsym(handle, name);
        return stand_ins[i].own;
    }
    return NULL;
}

void jc_threads_begin_cell(void)
{
    are_dismissed = false;
    present_cell++;
}

void jc_threads_dismiss(void)
{
    are_dismissed = true;
}

bool jc_threads_is_dismissed(void)
{
    return are_dismissed && way_out && way_out->cell == present_cell;
}

bool jc_threads_signal_dismissed(int signal)
{
    bool has_any = false;

    for (const struct thread *thread = threads; thread && are_dismissed; thread = thread->next) {
        if (thread->cell == present_cell) {
            tgkill(getpid(), thread->id, signal);
            has_any = true;
        }
    }
    return has_any;
}

bool jc_threads_can_leave(void)
{
    return way_out != NULL;
}

void jc_threads_leave(void)
{
    setcontext(&way_out->place);
    abort();
}
