/* What making a variable, or an object of a class, may do, as far as its own text shows. */
#ifndef SOURCE_CXX_EFFECTS_H
#define SOURCE_CXX_EFFECTS_H

#include "base/set.h"
#include "source/cxx/declared.h"
#include "source/cxx/syntax.h"

/* A zeroed value does nothing. */
struct effects {
    struct set names;   /* the types, values and functions that take part; std:: stays on them */
    bool acts;          /* it assigns, throws, calls a method, or runs code that is elsewhere */
    bool has_operators; /* which may be the user's own */
};

/* Adds those of a variable's type or declarator, in [start, end). */
void effects_of_tokens(const struct syntax *syntax, size_t start, size_t end,
                       struct effects *effects);
/* Adds those of a class's bases, members, constructors, destructor and operators. */
void effects_of_class(const struct syntax *syntax, const struct declaration *type,
                      struct effects *effects);

void effects_merge(struct effects *effects, const struct effects *more);
void effects_release(struct effects *effects);

#endif
