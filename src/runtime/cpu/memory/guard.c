/* Keeps host code out of device memory: with a protection key if there is one, else mprotect. */
#include "cpu/memory/guard.h"

#include "common/event.h"
#include "cpu/check/unwritten.h"
#include "cpu/include/jc/library.h"
#include "cpu/memory/arena.h"
#include "cpu/module.h"
#include "cpu/util.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

enum { NO_KEY = -1, OPEN = PROT_READ | PROT_WRITE };

/* mprotect takes milliseconds on large memory, so it gets this allowance and a tenth of the time.
 */
static const int64_t ALLOWANCE_NANOSECONDS = 50000000;

static struct {
    pthread_once_t once;
    pthread_mutex_t lock;
    int key;
    bool is_wanted;
    atomic_bool is_lifted;
    char *start;
    size_t size;
    /* The rest serve mprotect. */
    unsigned visitors;
    bool is_closed;
    int64_t began_at, time_spent;
} guard = {PTHREAD_ONCE_INIT, PTHREAD_MUTEX_INITIALIZER, .key = NO_KEY};

static __thread unsigned depth;

static void choose_method(void)
{
    guard.began_at = jc_nanoseconds();
    guard.is_wanted = jc_program.checks != JC_CHECKS_OFF;
    if (guard.is_wanted)
        guard.key = pkey_alloc(0, PKEY_DISABLE_ACCESS);
}

void jc_guard_decide(void)
{
    pthread_once(&guard.once, choose_method);
}

static bool is_guarding(void)
{
    jc_guard_decide();
    return guard.is_wanted && !guard.is_lifted;
}

static void set_closed(bool is_closed)
{
    int64_t before = jc_nanoseconds();

    if (guard.is_closed == is_closed ||
        (is_closed && guard.time_spent > ALLOWANCE_NANOSECONDS + (before - guard.began_at) / 10))
        return;
    guard.is_closed = is_closed;
    if (guard.size)
        mprotect(guard.start, guard.size, is_closed ? PROT_NONE : OPEN);
    guard.time_spent += jc_nanoseconds() - before;
}

bool jc_guard_extend(void *start, size_t bytes)
{
    pthread_mutex_lock(&guard.lock);
    bool uses_key = is_guarding() && guard.key != NO_KEY;
    /* Opened first in any case, since that is when a limit on memory would refuse it. */
    bool ok = (uses_key ? pkey_mprotect(start, bytes, OPEN, guard.key)
                        : mprotect(start, bytes, OPEN)) == 0;

    if (ok) {
        guard.start = guard.size ? guard.start : start;
        guard.size += bytes;
        if (guard.is_closed)
            mprotect(start, bytes, PROT_NONE);
        else if (is_guarding() && !uses_key && !guard.visitors)
            set_closed(true);
    }
    pthread_mutex_unlock(&guard.lock);
    return ok;
}

void jc_device_access_begin(void)
{
    bool is_outermost = depth++ == 0;

    if (!is_guarding())
        return;
    /* Even when nested, because leaving a signal handler by a jump resets the thread's keys. */
    if (guard.key != NO_KEY) {
        pkey_set(guard.key, 0);
    } else if (is_outermost) {
        pthread_mutex_lock(&guard.lock);
        guard.visitors++;
        set_closed(false);
        pthread_mutex_unlock(&guard.lock);
    }
}

void jc_device_access_end(void)
{
    if (--depth > 0 || !is_guarding())
        return;
    if (guard.key != NO_KEY) {
        pkey_set(guard.key, PKEY_DISABLE_ACCESS);
        return;
    }
    pthread_mutex_lock(&guard.lock);
    if (--guard.visitors == 0 && !guard.is_lifted)
        set_closed(true);
    pthread_mutex_unlock(&guard.lock);
}

void jc_device_access_always(void)
{
    /* With a stack, however empty, the note waits for the run's end. */
    if (!guard.is_lifted)
        jc_event_note("the CPU device ran Thrust's algorithms as host code, without __CUDA_ARCH__, "
                      "and could not check them or look for missing waits: CCCL 3 is missing (see "
                      "jupyter-cuda doctor) or refuses this code.",
                      &(struct jc_stack){0});
    pthread_mutex_lock(&guard.lock);
    if (!atomic_exchange(&guard.is_lifted, true) && guard.size && guard.key != NO_KEY)
        pkey_mprotect(guard.start, guard.size, OPEN, 0);
    set_closed(false);
    pthread_mutex_unlock(&guard.lock);
    jc_arena_each(jc_unwritten_give_up);
}

bool jc_guard_is_lifted(void)
{
    return guard.is_lifted;
}
