/* What --check keeps beside an allocation: which bytes were written, and who last used each word.
 */
#ifndef JC_CPU_CHECK_SHADOW_H
#define JC_CPU_CHECK_SHADOW_H

#include "cpu/memory/allocation.h"

void jc_shadow_attach(struct jc_allocation *allocation);
void jc_shadow_detach(struct jc_allocation *allocation);

/* NULL, with a note, if there is not enough memory to look for races in this allocation. */
struct jc_cell *jc_shadow_cells(struct jc_allocation *allocation);

/* The ranges lie within their allocations, which may be NULL for the host's memory. */
void jc_shadow_mark_written(struct jc_allocation *allocation, const void *start, size_t size);
void jc_shadow_copy_written(struct jc_allocation *to, const void *to_start,
                            const struct jc_allocation *from, const void *from_start, size_t size);

/* True only if no byte of the range was written: a structure's padding never is. */
bool jc_shadow_is_unwritten(const struct jc_allocation *allocation, const void *start, size_t size);

#endif
