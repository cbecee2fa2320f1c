/* Builds CUDA sources with the host compiler and no toolkit. */
#ifndef DEVICE_CPU_BUILD_H
#define DEVICE_CPU_BUILD_H

#include "compile/spec.h"

enum tool_result cpu_build(const struct workspace *workspace, const struct build_spec *spec,
                           struct buf *messages);

#endif
