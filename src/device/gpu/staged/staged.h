/* The fast way to build one CUDA source: nvcc's own stages, side by side and started early. */
#ifndef DEVICE_GPU_STAGED_STAGED_H
#define DEVICE_GPU_STAGED_STAGED_H

#include "device/device.h"

struct staged;

/*
 * The build then goes on whenever anyone waits on the loop. Returns NULL if it is not one that we
 * recognise. The job's spec must last.
 */
struct staged *staged_start(const struct build_job *job);

/*
 * Frees it. Returns false, with `result` untouched, if anything went otherwise than planned; plain
 * nvcc should then have the last word. Accepts NULL.
 */
bool staged_finish(struct staged *staged, struct build_result *result);

#endif
