/* Spells a function so that two declarations of it read the same. Resolves no alias or macro. */
#ifndef SOURCE_CXX_SIGNATURE_H
#define SOURCE_CXX_SIGNATURE_H

#include "base/buf.h"
#include "source/cxx/declaration.h"

/* Appends what tells a function from its overloads, leaving out names and defaults. */
void signature_spell(const struct syntax *syntax, const struct declaration *function,
                     struct buf *out);

#endif
