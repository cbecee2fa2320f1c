/* Turns C++ symbols into names, with binutils' c++filt. */
#ifndef EVENTS_DEMANGLE_H
#define EVENTS_DEMANGLE_H

#include "base/json.h"
#include "base/loop.h"

/* Replaces the member `key` of each object in the array. What cannot be read stays as it is. */
void demangle_members(struct loop *loop, json_t *objects, const char *key);

#endif
