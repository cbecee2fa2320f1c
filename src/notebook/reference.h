/* What help knows of CUDA: the installed headers, read on first use, and our own notes. */
#ifndef NOTEBOOK_REFERENCE_H
#define NOTEBOOK_REFERENCE_H

#include "notebook/state.h"

/* The headers' entries come before our own. */
const struct api *reference_of(struct notebook *notebook);

/* The type that `code` or the notebook gives a variable, to be freed; or NULL. */
char *reference_type_of(struct notebook *notebook, const char *code, const char *variable);

#endif
