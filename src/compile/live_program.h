/* The executable that a live notebook's cells are loaded into, and how they are linked for it. */
#ifndef COMPILE_LIVE_PROGRAM_H
#define COMPILE_LIVE_PROGRAM_H

#include "compile/runtime_library.h"

/* Appends the linker flags of a module. What it leaves undefined, the executable has. */
void live_program_add_module_flags(const struct build_spec *spec, struct strv *link);

/* Links it as `output`, with the device's own objects and flags in `device_parts`. */
enum tool_result live_program_link(const struct workspace *workspace, const struct build_spec *spec,
                                   const struct strv *device_parts, const char *output,
                                   struct buf *messages);

#endif
