/* Spells what is declared so that two declarations of it read the same. Resolves no alias or macro.
 */
#ifndef SOURCE_CXX_SIGNATURE_H
#define SOURCE_CXX_SIGNATURE_H

#include "base/buf.h"
#include "source/cxx/declaration.h"

/*
 * Appends what tells the function, type or variable at `name` from its overloads and
 * specialisations, leaving out names and defaults. For a type or a variable that may be nothing.
 */
void signature_spell(const struct syntax *syntax, const struct declaration *declaration,
                     size_t name, struct buf *out);

/* Appends a function template's return type, if it is of a kind that can switch the template off.
 */
void signature_spell_switch(const struct syntax *syntax, const struct declaration *function,
                            const struct set *alias_templates, struct buf *out);

/* The first token of the qualified name that ends at `name`. */
size_t signature_name_start(const struct syntax *syntax, size_t name);

#endif
