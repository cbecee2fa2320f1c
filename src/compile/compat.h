/* The calls that CUDA 13 removed or changed, and the header that restores them. */
#ifndef COMPILE_COMPAT_H
#define COMPILE_COMPAT_H

#include "base/strv.h"

/* Adds those that the text names, unless `calls` has them. */
void compat_list_calls(const char *text, struct strv *calls);
/* Appends a note for each that a failed build's messages blame. `calls` are its sources'. */
void compat_explain(const char *messages, const struct strv *calls, struct strv *notes);
/* The header's path, to be freed. */
char *compat_header(void);

#endif
