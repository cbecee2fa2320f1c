/* Which variables a live cell needs. */
#ifndef SOURCE_LIVE_NEEDS_H
#define SOURCE_LIVE_NEEDS_H

#include "source/live/module.h"

/* Chooses what the cell needs, as selection_choose() does. The selection gets a lineup of ours. */
void needs_select(struct live_module *module, const struct lineup *lineup,
                  struct selection *selection);

/* The first of the cell's declarations that reads the name which it declares again, or NULL. */
const struct item *needs_find_self_reader(const struct live_module *module);

/* The item's names, and those of the macros among them. To be released. */
struct set needs_spelled_by(const struct live_module *module, const struct item *item);

/* The variable that stands for that name of the entry: its own, or that of an extern. Or NULL. */
const struct variable *needs_global(const struct live_module *module, size_t position,
                                    const char *name);

/* Whether references stand for all that the entry declares. */
bool needs_references(const struct live_module *module, size_t position);

/* The local of a snippet that the item sees under that name, or NULL. */
const struct variable *needs_borrowed(const struct live_module *module, const char *name);

/* Whether its type is to be named by repeating its declaration; and the names that either takes. */
bool needs_repeating(const struct live_module *module, const struct variable *variable);
const struct set *needs_of_type(const struct live_module *module, const struct variable *variable);

#endif
