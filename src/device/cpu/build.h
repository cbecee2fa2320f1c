/* Builds CUDA sources with the host compiler and no toolkit. */
#ifndef DEVICE_CPU_BUILD_H
#define DEVICE_CPU_BUILD_H

#include "compile/spec.h"
#include "device/cpu/precompiled.h"

/* `precompiled` may be NULL. */
enum tool_result cpu_build(const struct workspace *workspace, const struct build_spec *given,
                           struct precompiled *precompiled, struct buf *messages);

/* NULL if the CPU device can build with it. */
const char *cpu_build_why_not_compiler(const struct host_compiler *compiler);

#endif
