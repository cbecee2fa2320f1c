/* Fits the GPU watcher to a toolkit: which functions it wraps, and how it is linked. */
#ifndef DEVICE_GPU_WATCHER_H
#define DEVICE_GPU_WATCHER_H

#include "compile/spec.h"
#include "toolchain/toolkit.h"

/* Appends to `link` the watcher's objects and its -Wl,--wrap flags. */
enum tool_result watcher_link(const struct workspace *workspace, const struct toolkit *toolkit,
                              const struct host_compiler *compiler, struct strv *link,
                              struct buf *messages);

/* The same for the live process, which shows the watcher to its modules; for those, `compiler` is
 * NULL. */
enum tool_result watcher_link_live(const struct workspace *workspace, const struct toolkit *toolkit,
                                   const struct host_compiler *compiler, struct strv *link,
                                   struct buf *messages);

#endif
