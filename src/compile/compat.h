/* The calls and fields that CUDA 13 removed or changed, and the header that restores them. */
#ifndef COMPILE_COMPAT_H
#define COMPILE_COMPAT_H

#include "toolchain/flags.h"

/* Adds those that the text names, unless `calls` has them. */
void compat_list_calls(const char *text, struct strv *calls);

/*
 * If a failed build's messages blame something that the header restores, and `flags` do not ask
 * for it yet, each of these adds to the flags, appends notes, and returns true. They are apart so
 * that a program gets no more than it needs. `calls` are those that its sources name.
 */
bool compat_restore_calls(const char *messages, const struct strv *calls, struct flags *flags,
                          struct strv *notes);
bool compat_restore_fields(const char *messages, struct flags *flags, struct strv *notes);

/* Those fields make the type larger, and only where they were missed. */
void compat_warn_of_mixed_inputs(const struct flags *flags, struct buf *messages);

/* Gives the header's own types, in compilers' messages, the names that the user wrote. */
void compat_hide_names(struct buf *messages);
/* The header's path, to be freed. */
char *compat_header(void);

#endif
