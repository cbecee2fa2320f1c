/*
 * Reads one C++ declaration by its shape alone, without knowing which names are types.
 * Where that is ambiguous it guesses as a cell's writer would; the compiler has the last word.
 */
#ifndef SOURCE_CXX_DECLARATION_H
#define SOURCE_CXX_DECLARATION_H

#include "base/set.h"
#include "source/cxx/syntax.h"

/* All members are token indices. */
struct declarator {
    size_t start, name, end; /* `end` is its comma or semicolon */
    bool is_pointer;
};

struct declaration {
    size_t end; /* after the semicolon or the body */
    size_t specifiers_end;
    size_t template_open; /* the < of its last template header, or 0 */
    struct set types;     /* the types, aliases and enumerators that it declares */
    struct declarator *variables;
    size_t variable_count;

    /* For a function. `name_end` is the ( of its parameters, and is 0 for anything else. */
    size_t name, name_end;
    size_t owner; /* the X of X::name, or 0 with `has_owner` false */
    bool has_owner, has_body;

    bool is_kernel, on_device, is_const, is_constexpr, is_extern;
};

/* False, with nothing to release, if what starts there is not a declaration. */
bool declaration_read(const struct syntax *syntax, size_t start, struct declaration *declaration);
void declaration_release(struct declaration *declaration);

/* The index of the name in the parameter [start, end), or `end` if it has none. */
size_t declaration_parameter_name(const struct syntax *syntax, size_t start, size_t end);

bool declaration_is_keyword(const struct token *token);

#endif
