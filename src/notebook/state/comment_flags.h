/* The //%cflags: and //%ldflags: comments of jupyter-c-kernel, which hold flags for gcc. */
#ifndef NOTEBOOK_STATE_COMMENT_FLAGS_H
#define NOTEBOOK_STATE_COMMENT_FLAGS_H

#include "toolchain/flags.h"

/*
 * Adds the code's flags in nvcc's terms, and after them the `own` flags of the cell's first line.
 * A comment never fails a cell: what cannot be taken is left out, with a line in `notes`.
 */
void comment_flags_merge(const char *code, const struct flags *own, struct flags *merged,
                         struct strv *notes);

#endif
