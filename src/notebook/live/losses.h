/* Tells what a live notebook has lost: to a new process, or by no longer pointing to it. */
#ifndef NOTEBOOK_LIVE_LOSSES_H
#define NOTEBOOK_LIVE_LOSSES_H

#include "notebook/state/cell.h"
#include "runtime/common/event_kinds.h"
#include "source/live/variable.h"

/*
 * Takes in the process's news, or that it has died; `news` may be NULL. Returns whether its modules
 * are gone, which it has then told the user.
 */
bool losses_settle(struct cell *cell, const json_t *news);

/* The latest event of that kind among the news, or NULL. */
const json_t *losses_find_news(const json_t *news, enum jc_event_kind kind);

/* Appends "a, b and c", of those that are lost or of those that are not. Returns how many. */
size_t losses_list(const struct variables *variables, bool lost, struct buf *out);

/* Notes it if much more memory is out of reach than when it last did. */
void losses_note_leaks(struct cell *cell);

#endif
