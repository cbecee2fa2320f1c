/*
 * A graph, a std::function or an object with virtual functions holds code as it was. Calls of a
 * plain function find its newest body; all other changes can only be told of.
 */
#ifndef SOURCE_LIVE_OLD_CODE_H
#define SOURCE_LIVE_OLD_CODE_H

#include "source/cxx/stores.h"
#include "source/live/module.h"

/* A definition that has changed since the variable took its code, or NULL. */
const struct item *old_code_find(struct live_module *module, const struct variable *variable,
                                 const struct stores *stores);

/* After a cell has run, notes what code the variable can hold now. */
void old_code_note(struct live_module *module, const struct selection *selection,
                   struct variable *variable, const struct stores *stores);

#endif
