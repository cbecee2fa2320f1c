/* The definitions that a notebook remembers, as text, for later cells. */
#ifndef NOTEBOOK_STATE_DEFINITIONS_H
#define NOTEBOOK_STATE_DEFINITIONS_H

#include "base/strv.h"
#include "source/compose/items.h"

struct shelf {
    struct items all; /* oldest first; one that is replaced hands on its place */
    struct strv ids;  /* for each, the id of its cell, or "" */
};

/* A zeroed value remembers nothing. */
struct definitions {
    struct shelf current;
    struct shelf shadowed; /* replaced from another cell, and back if that one drops the name */
    struct set lost;       /* the local variables of earlier snippets */
};

/* What a run of the cell with this id may use: all but what it defined last time. To be freed. */
const struct item **definitions_visible(const struct definitions *definitions, const char *id,
                                        size_t *count);

/* Takes over the items, in place of what they replace and of all that the cell defined before. */
void definitions_remember(struct definitions *definitions, const char *id, struct items *items);

void definitions_forget(struct definitions *definitions, const char *name);

/* Whether any of the definitions at `context` was written in the cell of this name. */
bool definitions_come_from(const void *context, const char *cell_name);

/* "kernel", "macro" and so on; NULL for an item that is not worth a mention. */
const char *definitions_kind_of(const struct item *item);
/* Appends its name, and a function's parameters. */
void definitions_add_title(const struct item *item, struct buf *out);

void definitions_release(struct definitions *definitions);

#endif
