/* Finds writes past the end of an allocation, by the bytes that follow it. */
#include "gpu/guards.h"

#include "common/delivery.h"
#include "common/launch.h"
#include "gpu/captures.h"
#include "gpu/cuda.h"
#include "gpu/overruns.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { GUARD_BYTES = 512, GUARD_LIMIT = 64, NON_BLOCKING = 1, BUFFER_ID = 7 };

/*
 * As a float it is next to nothing and as an index it is near, for the sake of programs that read
 * past an end and get away with it. Each guard has its own, or one copied to another would pass.
 */
enum { FIRST_PATTERN = 0xa21 };

static struct guard {
    uintptr_t start; /* 0 in a free slot */
    size_t size;
    unsigned long long buffer; /* the driver's number for the allocation */
    struct jc_stack made;
} guards[GUARD_LIMIT];

static unsigned made_count, live_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The guards travel in a stream of their own, which waits for none of the program's. */
static struct {
    bool tried;
    pid_t process;
    void *context, *stream; /* NULL unless all is ready */
    int (*current_context)(void **context);
    int (*push_context)(void *context);
    int (*pop_context)(void **context);
    int (*wait_for_context)(void);
    int (*wait_for_stream)(void *stream);
    int (*ask)(void *answer, int attribute, uintptr_t address);
    int (*put)(uintptr_t to, const void *from, size_t size, void *stream);
    int (*get)(void *to, uintptr_t from, size_t size, void *stream);
} driver;

static void check_at_exit(void)
{
    jc_launch_finish_now();
    jc_guards_check();
}

static void prepare(void)
{
    int (*create_stream)(void **, unsigned) = cuda_driver_function("cuStreamCreate");

    driver.tried = true;
    driver.current_context = cuda_driver_function("cuCtxGetCurrent");
    driver.push_context = cuda_driver_function("cuCtxPushCurrent_v2");
    driver.pop_context = cuda_driver_function("cuCtxPopCurrent_v2");
    driver.wait_for_context = cuda_driver_function("cuCtxSynchronize");
    driver.wait_for_stream = cuda_driver_function("cuStreamSynchronize");
    driver.ask = cuda_driver_function("cuPointerGetAttribute");
    driver.put = cuda_driver_function("cuMemcpyHtoDAsync_v2");
    driver.get = cuda_driver_function("cuMemcpyDtoHAsync_v2");
    if (!create_stream || !driver.current_context || !driver.push_context || !driver.pop_context ||
        !driver.wait_for_context || !driver.wait_for_stream || !driver.ask || !driver.put ||
        !driver.get || create_stream(&driver.stream, NON_BLOCKING) != 0)
        return;
    driver.current_context(&driver.context);
    if (!driver.process)
        atexit(check_at_exit);
    driver.process = getpid();
}

/* A sanitizer has to know the true size, and a profiler would list our copies. */
static bool is_unwelcome(void)
{
    for (char **variable = environ; variable && *variable; variable++)
        if (memmem(*variable, strcspn(*variable, "="), "_INJECTION", strlen("_INJECTION")))
            return true;
    return getenv(JC_NO_GUARDS_VARIABLE) != NULL;
}

size_t jc_guards_room(void)
{
    static struct jc_reporter reporter;

    pthread_mutex_lock(&lock);
    if (jc_delivery_starts_afresh(&reporter))
        made_count = 0;

    bool is_wanted = made_count < GUARD_LIMIT && live_count < GUARD_LIMIT && !jc_captures_any() &&
                     !is_unwelcome();
    made_count += is_wanted;
    pthread_mutex_unlock(&lock);
    return is_wanted ? GUARD_BYTES : 0;
}

/* Its bytes line up with the allocation's words. */
static void draw_pattern(const struct guard *guard, unsigned char *bytes)
{
    uint32_t word = FIRST_PATTERN + (uint32_t)(guard - guards);

    for (size_t i = 0; i < GUARD_BYTES; i++)
        bytes[i] = (unsigned char)(word >> (guard->size + i) % 4 * 8);
}

static bool arm(const struct guard *guard)
{
    unsigned char pattern[GUARD_BYTES];

    draw_pattern(guard, pattern);
    return driver.put(guard->start + guard->size, pattern, GUARD_BYTES, driver.stream) == 0 &&
           driver.wait_for_stream(driver.stream) == 0;
}

static void drop(struct guard *guard)
{
    guard->start = 0;
    live_count--;
}

static struct guard *find(uintptr_t start)
{
    for (struct guard *guard = guards; guard < guards + GUARD_LIMIT; guard++)
        if (guard->start == start)
            return guard;
    return NULL;
}

/* 0 if there is none. */
static unsigned long long buffer_at(uintptr_t address)
{
    unsigned long long buffer = 0;

    return driver.ask(&buffer, BUFFER_ID, address) == 0 ? buffer : 0;
}

/* Code with another runtime may have freed it unseen, and the memory may be another's by now. */
static bool is_still_there(struct guard *guard)
{
    if (guard->start && buffer_at(guard->start) != guard->buffer)
        drop(guard);
    return guard->start != 0;
}

static void drop_within(uintptr_t start, size_t size)
{
    for (struct guard *guard = guards; live_count && guard < guards + GUARD_LIMIT; guard++)
        if (guard->start && guard->start < start + size &&
            start < guard->start + guard->size + GUARD_BYTES)
            drop(guard);
}

void jc_guards_add(uintptr_t start, size_t size)
{
    void *context = NULL;

    pthread_mutex_lock(&lock);
    if (!driver.tried)
        prepare();
    drop_within(start, size + GUARD_BYTES);

    struct guard *guard = find(0);
    if (guard && driver.context && driver.current_context(&context) == 0 &&
        context == driver.context) {
        *guard = (struct guard){.start = start, .size = size, .buffer = buffer_at(start)};
        jc_stack_capture(&guard->made);
        live_count++;
        if (!arm(guard))
            drop(guard);
    }
    pthread_mutex_unlock(&lock);
}

static void report(const struct guard *guard, size_t first, size_t last)
{
    struct jc_event event;

    jc_event_begin(&event, JC_EVENT_CHECK);
    jc_event_string(&event, "kind", "guard_changed");
    jc_event_bool(&event, "warning", true);
    jc_event_integer(&event, "size", (long long)last + 1 - (long long)first);
    jc_event_stack(&event, &guard->made);
    jc_event_open_object(&event, "allocation");
    jc_event_string(&event, "made_by", "cudaMalloc");
    jc_event_integer(&event, "size", (long long)guard->size);
    jc_event_integer(&event, "offset", (long long)guard->size + (long long)first);
    jc_event_close(&event);
    if (!jc_event_send(&event))
        jc_event_say("something wrote past the end of an allocation of %zu bytes", guard->size);
}

static void check(const struct guard *guard)
{
    unsigned char pattern[GUARD_BYTES], found[GUARD_BYTES];
    size_t first = 0, last = GUARD_BYTES - 1;

    draw_pattern(guard, pattern);
    if (driver.get(found, guard->start + guard->size, GUARD_BYTES, driver.stream) != 0 ||
        driver.wait_for_stream(driver.stream) != 0 || memcmp(found, pattern, GUARD_BYTES) == 0)
        return;
    while (found[first] == pattern[first])
        first++;
    while (found[last] == pattern[last])
        last--;
    report(guard, first, last);
    arm(guard);
}

/* `start` is 0 for all of them. The lock is not held while the program's kernels run. */
static void wait_and_check(uintptr_t start)
{
    void *context;

    if (!live_count || jc_captures_any() || getpid() != driver.process ||
        driver.push_context(driver.context) != 0)
        return;
    if (driver.wait_for_context() == 0) {
        pthread_mutex_lock(&lock);
        for (struct guard *guard = guards; guard < guards + GUARD_LIMIT; guard++)
            if ((!start || guard->start == start) && is_still_there(guard))
                check(guard);
        pthread_mutex_unlock(&lock);
    }
    driver.pop_context(&context);
}

void jc_guards_check(void)
{
    wait_and_check(0);
}

void jc_guards_reset(void)
{
    jc_guards_check();
    pthread_mutex_lock(&lock);
    drop_within(0, SIZE_MAX / 2);
    driver.tried = false;
    driver.context = NULL;
    pthread_mutex_unlock(&lock);
}

void jc_guards_approach(const struct jc_call *call)
{
    uintptr_t start = jc_call_word(call, 0);

    if (!start || !find(start))
        return;
    /* cudaFreeAsync must not wait. */
    if (strcmp(call->function->name, "cudaFree") == 0)
        wait_and_check(start);
    pthread_mutex_lock(&lock);
    drop_within(start, 1);
    pthread_mutex_unlock(&lock);
}

static bool overruns(uintptr_t address, size_t size)
{
    bool does = false;

    pthread_mutex_lock(&lock);
    for (struct guard *guard = guards; guard < guards + GUARD_LIMIT; guard++) {
        size_t offset = address - guard->start;

        does |= guard->start && offset < guard->size + GUARD_BYTES &&
                (offset > guard->size || size > guard->size - offset) && is_still_there(guard);
    }
    pthread_mutex_unlock(&lock);
    return does;
}

/* Where the guard is what does not fit, the plain call has its turn. */
static bool allocate(const struct jc_call *call, int *code)
{
    void **pointer = (void **)jc_call_word(call, 0);
    size_t size = jc_call_word(call, 1);
    size_t room = pointer && size && size < SIZE_MAX / 2 ? jc_guards_room() : 0;

    if (!room)
        return false;
    *code = __real_cudaMalloc(pointer, size + room);
    if (*code == 0)
        jc_guards_add((uintptr_t)*pointer, size);
    if (*code != CUDA_OUT_OF_MEMORY)
        return true;
    __real_cudaGetLastError();
    return false;
}

bool jc_guards_stand_in(const struct jc_call *call, int *code)
{
    if (strcmp(call->function->name, "cudaMalloc") == 0)
        return allocate(call, code);
    return live_count && jc_overruns_refuse(call, overruns, code);
}
