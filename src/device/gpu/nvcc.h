/* The back end that builds for a GPU: one nvcc command, with the watcher linked in. */
#ifndef DEVICE_GPU_NVCC_H
#define DEVICE_GPU_NVCC_H

#include "toolchain/machine.h"

/* As a build_function. */
enum tool_result nvcc_build(const struct workspace *workspace, const struct machine *machine,
                            const struct build_spec *spec, struct buf *messages);

/* Starts the tool's command: nvcc, and every option of the spec and of ours, with no input. */
void nvcc_add_options(const struct machine *machine, const struct build_spec *spec,
                      struct tool *tool);

/* Appends what a link gets beyond nvcc's own words, as the host compiler takes them. */
enum tool_result nvcc_link_words(const struct workspace *workspace, const struct machine *machine,
                                 const struct build_spec *spec, bool is_loadable,
                                 struct strv *words, struct buf *messages);

/* Starts nvcc compiling the spec's CUDA sources for their messages alone. False if it has none. */
bool nvcc_start_check(const struct workspace *workspace, const struct machine *machine,
                      const struct build_spec *spec, struct tool *tool);

/*
 * Refuses a flag that neither our table nor this nvcc knows, with the nearest of those and of
 * `other_spellings`; and one that the shell, to which nvcc hands its arguments, would act on.
 */
bool nvcc_check_flags(const struct machine *machine, const struct flags *flags,
                      const struct strv *other_spellings, struct error *err);

#endif
