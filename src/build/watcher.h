/* Fits the GPU watcher to a toolkit: which functions it wraps, and how it is linked. */
#ifndef BUILD_WATCHER_H
#define BUILD_WATCHER_H

#include "build/build.h"
#include "build/toolkit.h"

/* Appends to `link` the watcher's objects and its -Wl,--wrap flags. */
enum tool_result watcher_link(const struct builder *builder, const struct toolkit *toolkit,
                              const struct host_compiler *compiler, struct strv *link,
                              struct buf *messages);

#endif
