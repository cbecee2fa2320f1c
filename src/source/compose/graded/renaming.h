/* Gives a name a mark where two realms of a test mean different things by it, and takes it off. */
#ifndef SOURCE_COMPOSE_GRADED_RENAMING_H
#define SOURCE_COMPOSE_GRADED_RENAMING_H

#include "base/buf.h"
#include "source/compose/items.h"

/* Appends the mark of this meaning, which is a hash. By itself it can name a namespace. */
void renaming_add_mark(struct buf *name, const char *meaning);
/* For text that the user is to see. */
void renaming_remove_marks(struct buf *text);

/*
 * `meanings` leads from each name that is to be marked to its meaning. Members, and names in
 * namespaces, stay as they are: `around` has the classes and namespaces that the item may be in.
 */
void renaming_apply(struct item *item, const json_t *meanings, const struct items *around);

#endif
