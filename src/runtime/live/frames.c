/* Reserves the cells' stack, and opens it a cell at a time. */
#include "live/frames.h"

#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Far from where the system puts anything, so that a new process finds it free too. */
static const uintptr_t PLACE = 0x100000000000;
static const size_t LARGEST = (size_t)64 << 30, SMALLEST = 64 << 20, LARGEST_CELL = 1 << 30;

struct jc_frames jc_frames;

static char *page_of(const char *address)
{
    return (char *)((uintptr_t)address & ~((uintptr_t)getpagesize() - 1));
}

static char *reserve(void *place, size_t size)
{
    char *start = mmap(place, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    return start == MAP_FAILED ? NULL : start;
}

bool jc_frames_open(const struct jc_frames *earlier)
{
    if (earlier) {
        jc_frames = *earlier;
        return reserve(earlier->start, (size_t)(earlier->top - earlier->start)) == earlier->start &&
               mprotect(page_of(earlier->floor), (size_t)(earlier->top - page_of(earlier->floor)),
                        PROT_READ | PROT_WRITE) == 0;
    }
    for (size_t size = LARGEST; size >= SMALLEST; size /= 4) {
        char *start = reserve((void *)PLACE, size);

        if (start) {
            jc_frames = (struct jc_frames){start, start + size, start + size};
            /* The GPU's watcher copies more words than a call has arguments. */
            return jc_frames_take((size_t)getpagesize(), 1) != NULL;
        }
    }
    return false;
}

char *jc_frames_make_room(void)
{
    struct rlimit limit;
    size_t size = getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < LARGEST_CELL
                      ? limit.rlim_cur
                      : LARGEST_CELL;

    if ((size_t)(jc_frames.floor - jc_frames.start) < 2 * size)
        return NULL;

    char *bottom = page_of(jc_frames.floor - size);
    return mprotect(bottom, (size_t)(jc_frames.floor - bottom), PROT_READ | PROT_WRITE) == 0
               ? bottom
               : NULL;
}

void jc_frames_keep_above(char *frame)
{
    enum { FRAME_ALIGNMENT = 256 };

    if (frame > jc_frames.start && frame < jc_frames.floor)
        jc_frames.floor = frame - (uintptr_t)frame % FRAME_ALIGNMENT;
}

char *jc_frames_take(size_t size, size_t alignment)
{
    char *object = (char *)(((uintptr_t)jc_frames.floor - size) / alignment * alignment);

    if (object < jc_frames.start ||
        mprotect(page_of(object), (size_t)(jc_frames.floor - page_of(object)),
                 PROT_READ | PROT_WRITE) != 0)
        return NULL;
    return jc_frames.floor = object;
}

void jc_frames_tidy(char *bottom)
{
    if (page_of(jc_frames.floor) > bottom)
        madvise(bottom, (size_t)(page_of(jc_frames.floor) - bottom), MADV_DONTNEED);
}
