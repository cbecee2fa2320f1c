/* Closes pages of managed and pinned memory to the host, with mprotect. */
#include "cpu/memory/curtain.h"

#include "common/crash.h"
#include "cpu/memory/allocation.h"
#include "cpu/util.h"

#include <sys/mman.h>
#include <unistd.h>

enum { RUN_LIMIT = 64, BRIDGED_PAGES = 16, OPEN = PROT_READ | PROT_WRITE };

/*
 * A default run pays for closing in pages, of about 20 ns each: they are counted and not timed, so
 * that runs agree. It starts with about 10 ms, and earns about a twentieth of its kernels' time.
 */
enum { FIRST_CREDIT = 500000, SAMPLE_CREDIT = 4096, PAGES_PER_CALL = 256, THREADS_PER_PAGE = 128 };

struct run {
    const struct jc_allocation *allocation;
    uintptr_t start, end;
    bool may_be_read;
};

static struct {
    struct run runs[RUN_LIMIT];
    unsigned count, closings;
    bool is_closed;
    int64_t credit;
} curtain = {.credit = FIRST_CREDIT};

/* The range's pages, less those that the allocation shares with other data. Perhaps none. */
static struct run pages_of(uintptr_t start, uintptr_t end)
{
    const struct jc_allocation *allocation = jc_allocation_at((const void *)start);
    size_t page = (size_t)getpagesize();

    if (!allocation || allocation->type == cudaMemoryTypeDevice)
        return (struct run){0};

    uintptr_t first = jc_round_up(allocation->own_start, page),
              last = allocation->own_end / page * page;
    start = start / page * page;
    end = jc_round_up(end, page);
    return (struct run){allocation, start > first ? start : first, end < last ? end : last, false};
}

void jc_curtain_add(uintptr_t start, uintptr_t end, bool may_be_read)
{
    struct run added = pages_of(start, end);
    size_t reach = BRIDGED_PAGES * (size_t)getpagesize();

    if (added.start >= added.end)
        return;
    added.may_be_read = may_be_read;
    for (struct run *run = curtain.runs + curtain.count; run-- > curtain.runs;) {
        if (run->allocation == added.allocation && run->may_be_read == may_be_read &&
            added.start <= run->end + reach && run->start <= added.end + reach) {
            run->start = added.start < run->start ? added.start : run->start;
            run->end = added.end > run->end ? added.end : run->end;
            return;
        }
    }
    if (curtain.count < RUN_LIMIT)
        curtain.runs[curtain.count++] = added;
}

static void protect(bool may_be_read, int protection)
{
    for (const struct run *run = curtain.runs; run < curtain.runs + curtain.count; run++)
        if (run->may_be_read == may_be_read)
            mprotect((void *)run->start, run->end - run->start, protection);
}

void jc_curtain_earn(uint64_t threads, bool is_sampled)
{
    curtain.credit += (int64_t)(threads / THREADS_PER_PAGE);
    if (is_sampled && curtain.credit < SAMPLE_CREDIT)
        curtain.credit = SAMPLE_CREDIT;
}

void jc_curtain_renew(void)
{
    curtain.credit = FIRST_CREDIT;
}

void jc_curtain_close(void)
{
    if (!curtain.count || (jc_program.checks != JC_CHECKS_ALL && curtain.credit <= 0) ||
        !jc_crash_is_handled())
        return;
    protect(true, PROT_READ);
    protect(false, PROT_NONE);
    curtain.is_closed = true;
    curtain.closings++;
    for (const struct run *run = curtain.runs; run < curtain.runs + curtain.count; run++)
        curtain.credit -= PAGES_PER_CALL + (int64_t)(run->end - run->start) / getpagesize();
}

void jc_curtain_open(void)
{
    if (!curtain.is_closed)
        return;
    protect(true, OPEN);
    protect(false, OPEN);
    curtain.is_closed = false;
}

void jc_curtain_clear(void)
{
    jc_curtain_open();
    curtain.count = 0;
}

bool jc_curtain_lift(uintptr_t start, uintptr_t end)
{
    static __thread unsigned closings_seen;
    const struct jc_allocation *near = jc_allocation_near((const void *)start);
    /* The page may reach beyond the allocation, and so may the host. */
    uintptr_t last = near ? near->start + near->size - 1 : 0;
    struct run pages = pages_of(start < last ? start : last, end);

    if (start >= pages.end || pages.start >= pages.end || end <= pages.start)
        return false;
    if (curtain.is_closed)
        return mprotect((void *)pages.start, pages.end - pages.start, OPEN) == 0;

    /* It may have been opened since the fault, which is worth one more try. */
    bool is_news = closings_seen != curtain.closings;
    closings_seen = curtain.closings;
    return is_news;
}
