/* Tells an earlier attempt at a function from an overload that is meant to stay. */
#ifndef SOURCE_COMPOSE_GRADED_DRAFTS_H
#define SOURCE_COMPOSE_GRADED_DRAFTS_H

#include "source/compose/graded/realm.h"

/*
 * Marks the drafts of `newest`, which the test calls. Adds a note for each, and for every other
 * overload of an older cell that a call might get instead.
 */
void drafts_mark(struct realm *realm, const struct item *newest, struct strv *notes);

#endif
