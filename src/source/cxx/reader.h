/*
 * The parts of a declaration: names, specifiers and pointers. Private to this folder, where
 * declaration.c puts them together. A step that returns false has not moved; a copy of a reader
 * looks ahead.
 */
#ifndef SOURCE_CXX_READER_H
#define SOURCE_CXX_READER_H

#include "source/cxx/declared.h"
#include "source/cxx/syntax.h"

struct reader {
    const struct syntax *syntax;
    struct declaration *found;
    const struct set *types; /* names that are known to be types, or NULL */
    size_t at;
    size_t group_end;           /* after the parentheses around the declarator's name, or 0 */
    bool is_known;              /* the caller vouches for a declaration */
    bool is_surely_declaration; /* by that, or by a keyword so far */
    bool has_type, is_typedef, is_void;
    bool is_special_member; /* it has a name where others have their type */
};

struct qualified_name {
    size_t last;
    size_t owner; /* the X of X::last, or `last` again if there is none */
};

bool reader_is_identifier(const struct syntax *syntax, size_t index);
bool reader_sees(const struct reader *reader, const char *words);
/* Whether a parenthesis here groups a declarator, as in (*f)(int), and lists no parameters. */
bool reader_sees_group(const struct reader *reader);

/* Steps over one of `words`, or over the whole group if it is an opening bracket. */
bool reader_accept(struct reader *reader, const char *words);
void reader_skip_to(struct reader *reader, const char *words);
bool reader_name(struct reader *reader, struct qualified_name *name);
bool reader_pointer(struct reader *reader);
/* Steps over a requires clause. */
bool reader_constraint(struct reader *reader);

/* These note what they learn in `found`. */
bool reader_specifier(struct reader *reader);
void reader_add_type(struct reader *reader, size_t index);
/* Steps over qualifiers and attributes in any case, and returns whether it met a pointer. */
bool reader_pointers(struct reader *reader);

#endif
