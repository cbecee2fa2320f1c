/* Links a build's objects with the parts of the CPU device's runtime that they need. */
#ifndef DEVICE_CPU_LINK_H
#define DEVICE_CPU_LINK_H

#include "device/cpu/build_state.h"

enum tool_result cpu_link(const struct build *build);

enum tool_result cpu_link_live_program(const struct workspace *workspace,
                                       const struct build_spec *spec, const char *output,
                                       struct buf *messages);

#endif
