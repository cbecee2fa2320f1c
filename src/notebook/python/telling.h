/* Tells whether code with no magic above it is Python. Python's own parser has the last word. */
#ifndef NOTEBOOK_PYTHON_TELLING_H
#define NOTEBOOK_PYTHON_TELLING_H

#include "notebook/state/state.h"

/* Whether it is seen not to build as CUDA, so that no compiler need try. */
bool telling_rules_out_cuda(struct notebook *notebook, const char *code);

/* For code that does not build as CUDA. */
bool telling_is_python(struct notebook *notebook, const char *code);

/* Whether the guest has a variable of the name that `text` starts with, and C++ has none. */
bool telling_is_pythons_name(struct notebook *notebook, const char *text);
/* Whether IPython has a magic of that name, which has its percent signs. */
bool telling_is_ipythons_magic(struct notebook *notebook, const char *name);

#endif
