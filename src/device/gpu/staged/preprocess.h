/* The start of a staged build: its header set, its attempt, and its source preprocessed. */
#ifndef DEVICE_GPU_STAGED_PREPROCESS_H
#define DEVICE_GPU_STAGED_PREPROCESS_H

#include "device/device.h"
#include "device/gpu/staged/attempt.h"

/*
 * Returns an attempt whose preprocessors have succeeded, or NULL. Its header set belongs to the
 * job's warm pool if it has facts, and otherwise to the caller.
 */
struct attempt *preprocess_source(const struct build_job *job, const char *source);

#endif
