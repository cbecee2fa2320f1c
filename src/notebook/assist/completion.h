/* What Tab offers. */
#ifndef NOTEBOOK_ASSIST_COMPLETION_H
#define NOTEBOOK_ASSIST_COMPLETION_H

#include "frontend/language.h"

/* As a language's `complete`; the context is the notebook. */
void completion_find(void *context, const char *code, size_t cursor, struct completions *found);

#endif
