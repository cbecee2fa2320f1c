/* What a call may do, as far as the names in its code tell. */
#ifndef SOURCE_CALLABLE_TRAITS_H
#define SOURCE_CALLABLE_TRAITS_H

#include "source/callable/unit.h"

/*
 * Adds to the object:
 *   "kernels"        the descriptions of those that it may launch
 *   "device_prints", "host_prints"
 *   "is_foreign"     it calls a library whose work we cannot move to another stream
 *   "makes_streams"  which rely on their order with the default stream
 */
void traits_add(const struct unit *unit, const struct unit_entry *entry, json_t *description);

#endif
