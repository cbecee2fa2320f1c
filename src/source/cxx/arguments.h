/* Tells the values in `int x(N);` from the types in `int f(T);`, which have one shape. */
#ifndef SOURCE_CXX_ARGUMENTS_H
#define SOURCE_CXX_ARGUMENTS_H

#include "base/set.h"
#include "source/cxx/syntax.h"

/* Whether the list that opens here is seen to hold values, by its shape or by the text before. */
bool arguments_are_values(const struct syntax *syntax, size_t open);

/* Whether it starts with one of these names, used as a parameter's type. */
bool arguments_start_with_type(const struct syntax *syntax, size_t open, const struct set *types);

#endif
