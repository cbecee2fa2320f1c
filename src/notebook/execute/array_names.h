/* Gives a profile's accesses the names that their arrays have in the kernels' source. */
#ifndef NOTEBOOK_EXECUTE_ARRAY_NAMES_H
#define NOTEBOOK_EXECUTE_ARRAY_NAMES_H

#include "base/json.h"

struct notebook;

/* The stacks have been resolved. Adds "array", as event_kinds.h says. */
void array_names_add(const struct notebook *notebook, json_t *events);

#endif
