/*
 * Reads one C++ declaration by its shape alone, without knowing which names are types.
 * Where that is ambiguous it guesses as a cell's writer would; the compiler has the last word.
 */
#ifndef SOURCE_CXX_DECLARATION_H
#define SOURCE_CXX_DECLARATION_H

#include "source/cxx/declared.h"
#include "source/cxx/syntax.h"

/* False, with nothing to release, if what starts there is not a declaration. */
bool declaration_read(const struct syntax *syntax, size_t start, struct declaration *declaration);
/* The same, where `T f(U);` is a function if U is among the `types`. */
bool declaration_read_knowing(const struct syntax *syntax, size_t start, const struct set *types,
                              struct declaration *declaration);
/*
 * Reads the declaration or lambda among whose specifiers the keyword at `specifier` stands, such as
 * __device__ or int. Since it cannot be an expression, more shapes are understood, and `T f(U);` is
 * a function unless the text before shows that U is a value. It starts with the run of words around
 * the keyword, so without any template header. Holds whatever could be read, which may be nothing,
 * and is always to be released.
 */
struct declaration declaration_around(const struct syntax *syntax, size_t specifier);
void declaration_release(struct declaration *declaration);

struct parameter {
    size_t name; /* if it has none, the token before which one would stand */
    size_t end;  /* its comma, or the end of the list */
    bool is_named, is_pack;
};

/* Reads the parameter at `start`, in the list of a function or template that ends at `close`. */
struct parameter declaration_parameter(const struct syntax *syntax, size_t start, size_t close);

bool declaration_is_keyword(const struct token *token);

#endif
