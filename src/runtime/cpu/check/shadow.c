/* What --check keeps beside an allocation: which bytes were written, and who last used each word.
 */
#include "cpu/check/shadow.h"

#include "common/event.h"
#include "cpu/check/block_checks.h"
#include "cpu/hardware.h"
#include "cpu/memory/guard.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Some stores pass unseen, so a byte is unwritten only if it also still holds this. */
enum { FILLER = 0xab };

static atomic_size_t cell_bytes;

static size_t cell_count(const struct jc_allocation *allocation)
{
    /* A registered range need not start on a word. */
    return allocation->size / 4 + 2;
}

/* The host writes to the other kinds of memory unseen. */
void jc_shadow_attach(struct jc_allocation *allocation)
{
    if (allocation->type == cudaMemoryTypeDevice && !allocation->variable &&
        allocation->source != JC_HEAP_ITSELF)
        allocation->written = calloc(allocation->size / 8 + 1, 1);
    if (!allocation->written)
        return;
    jc_device_access_begin();
    memset((void *)allocation->start, FILLER, allocation->size);
    jc_device_access_end();
}

void jc_shadow_detach(struct jc_allocation *allocation)
{
    if (allocation->cells)
        cell_bytes -= cell_count(allocation) * sizeof(struct jc_cell);
    free(allocation->written);
    free(allocation->cells);
    allocation->written = NULL;
    allocation->cells = NULL;
}

struct jc_cell *jc_shadow_cells(struct jc_allocation *allocation)
{
    static atomic_flag has_told = ATOMIC_FLAG_INIT;
    size_t bytes = cell_count(allocation) * sizeof(struct jc_cell);

    if (allocation->cells)
        return allocation->cells;
    if (cell_bytes + bytes <= jc_hardware()->totalGlobalMem / 2)
        allocation->cells = calloc(bytes, 1);
    if (allocation->cells) {
        cell_bytes += bytes;
    } else if (!atomic_flag_test_and_set(&has_told)) {
        struct jc_stack stack;

        jc_origin_to_stack(&allocation->made, &stack);
        jc_event_note("This allocation is too large to be checked for races, which takes eight "
                      "times its memory. Try a smaller problem.",
                      &stack);
    }
    return allocation->cells;
}

static bool is_written(const struct jc_allocation *allocation, size_t offset)
{
    return allocation->written[offset / 8] >> offset % 8 & 1;
}

void jc_shadow_mark_written(struct jc_allocation *allocation, const void *start, size_t size)
{
    if (!allocation || !allocation->written)
        return;
    for (size_t offset = (uintptr_t)start - allocation->start, end = offset + size; offset < end;) {
        size_t whole = offset % 8 == 0 ? (end - offset) / 8 : 0;

        if (whole)
            memset(allocation->written + offset / 8, 0xff, whole);
        else
            allocation->written[offset / 8] |= 1U << offset % 8;
        offset += whole ? whole * 8 : 1;
    }
}

void jc_shadow_copy_written(struct jc_allocation *to, const void *to_start,
                            const struct jc_allocation *from, const void *from_start, size_t size)
{
    if (!to || !to->written || !from || !from->written) {
        jc_shadow_mark_written(to, to_start, size);
        return;
    }

    size_t to_offset = (uintptr_t)to_start - to->start,
           from_offset = (uintptr_t)from_start - from->start;
    for (size_t i = 0; i < size; i++)
        to->written[(to_offset + i) / 8] |= (unsigned)is_written(from, from_offset + i)
                                            << (to_offset + i) % 8;
}

bool jc_shadow_is_unwritten(const struct jc_allocation *allocation, const void *start, size_t size)
{
    const unsigned char *bytes = start;
    size_t offset = (uintptr_t)start - (allocation ? allocation->start : 0), same = 0;

    if (!allocation || !allocation->written || size == 0 || is_written(allocation, offset) ||
        jc_guard_is_lifted())
        return false;
    jc_device_access_begin();
    while (same < size && !is_written(allocation, offset + same) && bytes[same] == FILLER)
        same++;
    jc_device_access_end();
    return same == size;
}
