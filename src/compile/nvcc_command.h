/* nvcc's command for a build spec, short of linking. Builds, checks and listings share it. */
#ifndef COMPILE_NVCC_COMMAND_H
#define COMPILE_NVCC_COMMAND_H

#include "compile/spec.h"

/* Starts the tool's command: nvcc, and the options that we always give it. */
void nvcc_command_begin(const struct machine *machine, const struct build_spec *spec,
                        struct tool *tool);
/* The same, and then every option of the spec, with no input. */
void nvcc_command_with_options(const struct machine *machine, const struct build_spec *spec,
                               struct tool *tool);

/* Starts nvcc compiling the spec's CUDA sources into its folder. False if it has none. */
bool nvcc_command_start_compiling(const struct workspace *workspace, const struct machine *machine,
                                  const struct build_spec *spec, struct tool *tool);

/* Adds the flag that ties device code to its source lines, unless `given` have that effect. */
void nvcc_command_add_line_info(const struct flags *given, struct flags *added);

#endif
