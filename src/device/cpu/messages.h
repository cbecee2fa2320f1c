/* Makes the host compiler's messages be about the user's code, and not about the CPU device's. */
#ifndef DEVICE_CPU_MESSAGES_H
#define DEVICE_CPU_MESSAGES_H

#include "base/buf.h"

/*
 * Appends the compiler's `output` to `messages`, without what lies in the device's headers and
 * without what `messages` already holds. If the cause is a part of CUDA that the device lacks,
 * one error that says so stands for everything. `source` is the preprocessed text, or NULL.
 */
void messages_from_compiler(const char *output, const char *source, struct buf *messages);

/* `folder` holds the intermediate files, which are not named. */
void messages_from_linker(const char *output, const char *folder, struct buf *messages);

#endif
