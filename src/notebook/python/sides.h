/* Which side of the notebook has a name: its C++, or its Python. */
#ifndef NOTEBOOK_PYTHON_SIDES_H
#define NOTEBOOK_PYTHON_SIDES_H

#include "notebook/state/state.h"
#include "source/cxx/lexer.h"

/* What the notebook remembers under that name; or NULL. */
const struct item *sides_cuda_definition(const struct notebook *notebook, const char *name);
/* That, a variable or a -D flag. The headers' functions do not count. */
bool sides_cuda_has(const struct notebook *notebook, const char *name);

/* Adds the names in the code that are variables of the guest, if it is running. */
void sides_find_pythons(struct notebook *notebook, const struct tokens *code, struct set *names);
/* A variable, or a magic with its percent signs. */
bool sides_python_has(struct notebook *notebook, const char *name);

/* Whether nothing shows the code to be C++: no semicolon, brace or directive. */
bool sides_could_share(const struct tokens *code);

#endif
