/*
 * A graph, a std::function or an object with virtual functions holds code as it was. Calls of a
 * plain function find its newest body; all other changes can only be told of.
 */
#ifndef SOURCE_LIVE_OLD_CODE_H
#define SOURCE_LIVE_OLD_CODE_H

#include "source/cxx/stores.h"
#include "source/live/module.h"

/* The name of a definition that has changed or gone since the variable took its code, to be freed;
 * or NULL. */
char *old_code_find(struct live_module *module, const struct variable *variable,
                    const struct stores *stores);

/* A device variable of which its code has a copy to itself, or a kernel that has one; or NULL. */
const struct item *old_code_find_tied(struct live_module *module, const struct variable *variable,
                                      const struct stores *stores);

/* Marks the functions that it may call, to be brought up to date. Returns whether any is new. */
bool old_code_want(const struct live_module *module, const struct variable *variable,
                   bool *is_wanted);

/* After a cell has run, notes what code the variable can hold now. */
void old_code_note(struct live_module *module, const struct selection *selection,
                   struct variable *variable, const struct stores *stores);

#endif
