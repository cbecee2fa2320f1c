/* The C++ that hands a variable to the live process, and that gives it to a later cell. */
#ifndef SOURCE_LIVE_BINDING_H
#define SOURCE_LIVE_BINDING_H

#include "base/buf.h"
#include "source/compose/items.h"
#include "source/live/variable.h"

/* The file names under which that text is compiled, so that an error tells whose it is. */
#define BINDING_KEEP_FILE "(kept variable %zu)"
#define BINDING_BIND_FILE "(bound variable %zu)"

/* Appends what follows the item that declares it, and notes its `type_names` and `is_handle`. */
void binding_add_keep(struct buf *out, const struct item *item, struct variable *variable,
                      size_t slot);

/* Appends the naming of a pointer to its type: by its spelling, or else by repeating its
 * declaration. */
void binding_add_type(struct buf *out, const struct variable *variable, size_t slot, bool repeats);

/* Appends a reference of that type: to the variable, or for a repeated declaration to nothing. */
void binding_add_reference(struct buf *out, const struct variable *variable, size_t slot,
                           bool is_static);
void binding_add_blank(struct buf *out, const struct variable *variable, size_t slot);

/*
 * The text with decltype seeing through the references that are `bound`; and if it `is_in_main`,
 * with a return that destroys no variable. To be freed.
 */
char *binding_adapt(const char *text, const struct set *bound, bool is_in_main);

#endif
