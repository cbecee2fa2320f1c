/* The plain way to build for a GPU: one nvcc command, with the watcher linked in. */
#ifndef DEVICE_GPU_NVCC_H
#define DEVICE_GPU_NVCC_H

#include "compile/spec.h"
#include "device/device.h"

enum tool_result nvcc_build(const struct workspace *workspace, const struct machine *machine,
                            const struct build_spec *spec, struct buf *messages);

/* Appends what a link gets beyond nvcc's own words, as the host compiler takes them. */
enum tool_result nvcc_link_words(const struct workspace *workspace, const struct machine *machine,
                                 const struct build_spec *spec, bool is_loadable,
                                 struct strv *words, struct buf *messages);

enum tool_result nvcc_link_live_program(const struct build_job *job, const char *output,
                                        struct buf *messages);

#endif
