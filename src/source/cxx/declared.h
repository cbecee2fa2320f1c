/* What one declaration was found to declare. declaration.h reads it. */
#ifndef SOURCE_CXX_DECLARED_H
#define SOURCE_CXX_DECLARED_H

#include "base/set.h"

#include <stddef.h>

/* All members are token indices. */
struct declarator {
    size_t start, name, end; /* `end` is its comma or semicolon */
    bool is_pointer;
};

struct declaration {
    size_t start, end; /* `end` is after the semicolon or the body */
    size_t specifiers_end;
    size_t template_open;         /* the < of its last template header, or 0 */
    size_t class_key, class_body; /* with `has_body` and no function: its keyword, and its { */
    struct set types;             /* the types, aliases and enumerators that it declares */
    struct declarator *variables;
    size_t variable_count;

    /* For a function. `name_end` is the ( of its parameters, and is 0 for anything else. */
    size_t name, name_end;
    size_t owner; /* the X of X::name, or 0 with `has_owner` false */
    size_t body;  /* the { of a function or a lambda, or 0 */
    bool has_owner, has_body, is_lambda;
    bool is_guide;    /* a deduction guide, which otherwise reads as a prototype */
    bool hides_names; /* a macro or a directive may add to its enumerators */

    bool is_kernel, on_device, is_const, is_constexpr, is_extern;
};

#endif
