/* The definitions that a notebook remembers, as text, for later cells. */
#ifndef NOTEBOOK_STATE_DEFINITIONS_H
#define NOTEBOOK_STATE_DEFINITIONS_H

#include "base/buf.h"
#include "source/compose/lineup.h"
#include "source/compose/own_headers.h"
#include "toolchain/flags.h"

/* A zeroed value remembers nothing. */
struct definitions {
    struct items current; /* in the order of the file that they make */
    struct set lost;      /* the local variables of earlier snippets */
    struct set changed;   /* variables that a run may have stored in, until the user is told */
    struct set supplied;  /* the notes on what was supplied to remembered code */
};

/* Finds the user's headers as a build with these flags would. It borrows them. */
struct header_finder definitions_header_finder(const struct flags *flags);

/* Makes the lineup, which was arranged from `current`, the new `current`. Takes over its items. */
void definitions_remember(struct definitions *definitions, const struct lineup *lineup);

/* Whether the name, with or without its scope, is the item's or its class's; or its title, less
 * blanks. */
bool definitions_go_by(const struct item *item, const char *name);
void definitions_forget(struct definitions *definitions, const char *name);
void definitions_forget_in(struct items *items, const char *name);

/* Whether any of the definitions at `context` was written in the cell of this name. */
bool definitions_come_from(const void *context, const char *cell_name);

/* "kernel", "macro" and so on; NULL for an item that is not worth a mention. */
const char *definitions_kind_of(const struct item *item);
/* Appends its name, and a function's parameters. */
void definitions_add_title(const struct item *item, struct buf *out);

void definitions_release(struct definitions *definitions);

#endif
