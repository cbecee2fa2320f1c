/* Writes a unit's source, and reads from what was built the types that the compiler found. */
#ifndef SOURCE_CALLABLE_ENTRIES_H
#define SOURCE_CALLABLE_ENTRIES_H

#include "source/callable/unit.h"

enum entries_form {
    ENTRIES_KERNELS, /* no host code at all */
    ENTRIES_LIBRARY, /* it exports the table jc_python_entries */
    ENTRIES_PROGRAM, /* its main is the worker's */
};

/* `header` is jc_python.h. To be freed. */
char *entries_write(const struct unit *unit, enum entries_form form, const char *header);

/* Appends an expression for the address of each kernel, valid at the end of that source. */
void entries_list_kernels(const struct unit *unit, struct strv *addresses);

/*
 * A new array with an object for each entry that was built: its "number", its "types" with the
 * result's first, and a callable's description with its traits, or
 * a variable's "variable" and "stamp".
 */
json_t *entries_read(const struct unit *unit, const struct buf *built);

#endif
