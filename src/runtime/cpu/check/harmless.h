/* Unordered accesses whose order does not change the result, known by how the code uses them. */
#ifndef JC_CPU_CHECK_HARMLESS_H
#define JC_CPU_CHECK_HARMLESS_H

#include "cpu/check/shadow.h"

/*
 * A peek is a plain read that only spares an atomic, whose own result then decides:
 * `seats > 0 && atomicSub(&seats, 1) > 0`. An instruction is known as one after its first time.
 */
void jc_harmless_add_peek(uintptr_t site);
bool jc_harmless_is_peek(uintptr_t site);

/*
 * Whether the word's latest write raises a flag, as a search or a graph's traversal does: that
 * instruction stores one small number wherever it races in this grid, and that is 0 or 1 or the
 * word was tested first.
 */
bool jc_harmless_is_flag(const struct jc_sampled_word *word, uintptr_t site, uint32_t value);

#endif
