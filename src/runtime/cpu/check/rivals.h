/* Decides what to make of two accesses that nothing puts in order, and reports a race. */
#ifndef JC_CPU_CHECK_RIVALS_H
#define JC_CPU_CHECK_RIVALS_H

#include "cpu/check/race.h"

/* The running thread is about to read the word at `address`, whose cell is open. */
void jc_rivals_judge_read(struct jc_block *block, struct jc_cell *cell,
                          const struct jc_access *access, const void *address);

/* The same for a write, which is judged once it has been made. `other` lies in the cell.
   If it is NULL, the write is only to be forgotten if it changes nothing. False if this word shows
   nothing. */
bool jc_rivals_suspect(struct jc_block *block, struct jc_cell *cell, const struct jc_access *access,
                       const void *address, const struct jc_visit *mine,
                       const struct jc_visit *other);

/*
 * Decides about the suspect write. Call once it has been made, before another thread runs.
 * `next_write` is the address that its thread is about to write, or NULL.
 */
void jc_rivals_settle(struct jc_block *block, const void *next_write);

/* Says that the writes from `site` are those of an asynchronous copy, whose races have a cure of
 * their own. */
void jc_rivals_note_copy(struct jc_block *block, const void *site);

#endif
