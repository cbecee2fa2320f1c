/* The parts of CUDA that the CPU device lacks, and the one message that each gets. */
#ifndef BUILD_CPU_UNSUPPORTED_H
#define BUILD_CPU_UNSUPPORTED_H

#include "base/strv.h"

/* Each returns the message, which the caller frees, or NULL if it knows of no such part. */
char *unsupported_header(const char *header);
/* `source` is the preprocessed text that lacks the name, or NULL if that is not at hand. */
char *unsupported_name(const char *name, const char *source);

/*
 * Some systems keep the toolkit's headers among their own. Puts a stand-in for each below
 * `folder`, which fails as a missing header does, and appends the options that find it first.
 */
void unsupported_hide_headers(const char *folder, struct strv *argv);

/* A stand-in includes its own name in this folder, which does not exist. */
#define UNSUPPORTED_FOLDER "needs-a-gpu/"

#endif
