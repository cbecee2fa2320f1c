/* The start of a staged build: its header set, its attempt, and its source preprocessed. */
#ifndef DEVICE_GPU_STAGED_PREPROCESS_H
#define DEVICE_GPU_STAGED_PREPROCESS_H

#include "device/gpu/staged/attempt.h"

/*
 * Returns an attempt whose preprocessors have succeeded, or NULL. Its header set belongs to the
 * workspace's warm pool if it has facts, and otherwise to the caller.
 */
struct attempt *preprocess_source(const struct workspace *workspace, const struct machine *machine,
                                  const struct build_spec *spec, const char *source);

#endif
