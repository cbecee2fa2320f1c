/* The back end that builds for a GPU: one nvcc command, with the watcher linked in. */
#ifndef BUILD_NVCC_H
#define BUILD_NVCC_H

#include "build/machine.h"

/* As a build_function. */
enum tool_result nvcc_build(const struct builder *builder, const struct machine *machine,
                            const struct build_spec *spec, struct buf *messages);

/* Starts nvcc compiling the spec's CUDA sources for their messages alone. False if it has none. */
bool nvcc_start_check(const struct builder *builder, const struct machine *machine,
                      const struct build_spec *spec, struct tool *tool);

/* nvcc hands its arguments to a shell; this refuses those that the shell would act on. */
bool nvcc_flags_are_safe(const struct flags *flags, struct error *err);

#endif
