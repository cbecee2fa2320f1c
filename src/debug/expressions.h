/* Evaluates what the user has typed, as the cell's code would read it. */
#ifndef DEBUG_EXPRESSIONS_H
#define DEBUG_EXPRESSIONS_H

#include "base/set.h"
#include "debug/values.h"

/* In the selected frame, which has those locals. Appends the value. */
bool expressions_evaluate(struct values *values, const char *typed, const struct set *locals,
                          struct buf *result, struct error *err);

#endif
