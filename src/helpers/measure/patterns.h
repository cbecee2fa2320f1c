/* What the wrong elements of an array have in common. */
#ifndef HELPERS_MEASURE_PATTERNS_H
#define HELPERS_MEASURE_PATTERNS_H

#include "base/buf.h"
#include "helpers/measure/comparison.h"

/* Appends an indented line about where they lie, and one about their values, if there is a rule. */
bool patterns_describe(const struct comparison *comparison, size_t worst_number, struct buf *out);

#endif
