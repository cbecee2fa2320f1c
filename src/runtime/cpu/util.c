/* Small things that all parts of the CPU device's runtime need. */
#include "cpu/util.h"

#include "common/debug.h"

#include "common/event.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

void jc_die(const char *reason)
{
    jc_event_say("the CPU device %s", reason);
    _exit(1);
}

static void *or_die(void *memory)
{
    if (!memory)
        jc_die("ran out of memory");
    return memory;
}

void *jc_calloc(size_t count, size_t size)
{
    return or_die(calloc(count ? count : 1, size ? size : 1));
}

void *jc_duplicate(const void *bytes, size_t size)
{
    void *copy = jc_calloc(1, size);

    return size ? memcpy(copy, bytes, size) : copy;
}

void *jc_grow(void *items, size_t count, size_t size)
{
    if (items && (count & (count - 1)) != 0)
        return items;
    return or_die(realloc(items, (count ? 2 * count : 1) * size));
}

void *jc_map(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    return memory == MAP_FAILED ? NULL : memory;
}

struct segment_search {
    uintptr_t address, start;
    size_t size;
};

static int search_segments(struct dl_phdr_info *object, size_t info_size, void *data)
{
    struct segment_search *search = data;

    (void)info_size;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        bool is_read_only = segment->p_type == PT_GNU_RELRO ||
                            (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W));

        search->start = object->dlpi_addr + segment->p_vaddr;
        search->size = segment->p_memsz;
        if (is_read_only && search->address - search->start < search->size)
            return 1;
    }
    return 0;
}

bool jc_find_read_only(const void *address, uintptr_t *start, size_t *size)
{
    struct segment_search search = {.address = (uintptr_t)address};

    if (!dl_iterate_phdr(search_segments, &search))
        return false;
    *start = search.start;
    *size = search.size;
    return true;
}

bool jc_is_read_only(const void *address)
{
    struct segment_search search = {.address = (uintptr_t)address};

    return dl_iterate_phdr(search_segments, &search) != 0;
}

int64_t jc_nanoseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec -
           (jc_debug_page ? jc_debug_page->nanoseconds_stopped : 0);
}
