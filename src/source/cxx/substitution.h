/* Gives a name another value in a source, and moves none of its lines. */
#ifndef SOURCE_CXX_SUBSTITUTION_H
#define SOURCE_CXX_SUBSTITUTION_H

#include "base/buf.h"

#include <stdbool.h>

struct substitution {
    size_t macros, declarations; /* how many were changed */
    bool may_be_used;
};

/*
 * Changes each #define of `name`, and what each declaration of it as a variable or an alias gives
 * it. Where there is neither, it adds a #define.
 */
struct substitution substitution_apply(struct buf *source, const char *name, const char *value);

/* What that would do. */
struct substitution substitution_foresee(const char *source, const char *name);

#endif
