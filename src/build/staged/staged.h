/* The fast way to build one CUDA source: nvcc's own stages, side by side and started early. */
#ifndef BUILD_STAGED_STAGED_H
#define BUILD_STAGED_STAGED_H

#include "build/machine.h"

struct staged;

/*
 * The build then goes on whenever anyone waits on the loop. Returns NULL if it is not one that we
 * recognise. The spec must last.
 */
struct staged *staged_start(const struct builder *builder, const struct machine *machine,
                            const struct build_spec *spec);

/*
 * Frees it. Returns false, with `result` untouched, if anything went otherwise than planned; plain
 * nvcc should then have the last word. Accepts NULL.
 */
bool staged_finish(struct staged *staged, struct build_result *result);

#endif
