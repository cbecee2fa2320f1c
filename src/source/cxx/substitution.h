/* Gives a macro or a constant another value in a source, and moves none of its lines. */
#ifndef SOURCE_CXX_SUBSTITUTION_H
#define SOURCE_CXX_SUBSTITUTION_H

#include "base/buf.h"

#include <stdbool.h>

/*
 * Changes each #define of `name`, and each initialiser of a const or constexpr of that name. Where
 * there is neither, it adds a #define. Returns whether the source may use the name.
 */
bool substitution_apply(struct buf *source, const char *name, const char *value);

#endif
