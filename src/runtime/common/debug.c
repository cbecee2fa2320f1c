/* Maps the kernel's page, lets gdb in, and gives it a place to stop. */
#include "common/debug.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { WAIT_MICROSECONDS = 1000 };

struct jc_debug_page *jc_debug_page;
static pthread_mutex_t allocations_lock = PTHREAD_MUTEX_INITIALIZER;

static void forget_page(void)
{
    jc_debug_page = NULL;
}

/* An earlier cell's page stays mapped, since one of its threads may still be looking at it. */
void jc_debug_begin(void)
{
    static bool forgets_at_fork;
    const char *path = getenv(JC_DEBUG_VARIABLE);
    int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1, claimant = 0;

    forget_page();
    if (file < 0)
        return;

    struct jc_debug_page *page =
        mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (page == MAP_FAILED)
        return;
    /* Under Yama, only a process's ancestors may trace it unless it names others. */
    if (!page->process)
        prctl(PR_SET_PTRACER, page->kernel_process);
    if (!atomic_compare_exchange_strong(&page->process, &claimant, getpid()) &&
        claimant != getpid())
        return;
    if (!forgets_at_fork)
        forgets_at_fork = pthread_atfork(NULL, NULL, forget_page) == 0;
    while (page->state == JC_DEBUG_AWAITED)
        usleep(WAIT_MICROSECONDS);
    jc_debug_page = page;
}

/* gcc ignores the priority of a function that a header has declared without it. */
__attribute__((constructor(101))) static void begin_before_constructors(void)
{
    jc_debug_begin();
}

static void stop_here(void) __asm__(JC_DEBUG_STOP_FUNCTION);
static __attribute__((noinline)) void stop_here(void)
{
    __asm__ volatile("" : : : "memory");
}

void jc_debug_stop(const struct jc_debug_stop *stop)
{
    static atomic_flag is_taken = ATOMIC_FLAG_INIT;

    if (!jc_debug_is_attached())
        return;
    while (atomic_flag_test_and_set(&is_taken))
        usleep(WAIT_MICROSECONDS);
    jc_debug_page->stop = *stop;
    stop_here();
    atomic_flag_clear(&is_taken);
}

static bool gives_way(const struct jc_debug_allocation *old, const struct jc_debug_allocation *new)
{
    return (old->start < new->start + new->size &&new->start < old->start + old->size) ||
           (new->name[0] && strcmp(old->name, new->name) == 0);
}

static void replace(struct jc_debug_allocation new, bool adds)
{
    struct jc_debug_page *page = jc_debug_page;

    pthread_mutex_lock(&allocations_lock);
    for (unsigned i = page->allocation_count; i-- > 0;)
        if (gives_way(&page->allocations[i], &new))
            page->allocations[i] = page->allocations[--page->allocation_count];
    if (adds && page->allocation_count < JC_DEBUG_ALLOCATIONS)
        page->allocations[page->allocation_count++] = new;
    pthread_mutex_unlock(&allocations_lock);
}

void jc_debug_add_allocation(uintptr_t start, size_t size, bool is_device_only)
{
    if (jc_debug_page && size)
        replace((struct jc_debug_allocation){start, size, .is_device_only = is_device_only}, true);
}

void jc_debug_add_variable(const char *name, uintptr_t start, size_t size)
{
    if (!jc_debug_page)
        return;

    struct jc_debug_allocation variable = {start, size, .is_device_only = true};
    snprintf(variable.name, sizeof variable.name, "%s", name);
    replace(variable, true);
}

void jc_debug_remove_allocation(uintptr_t start)
{
    if (jc_debug_page)
        replace((struct jc_debug_allocation){start, .size = 1}, false);
}
