/* The headers of the latest live cell that had only host code, precompiled while the user types. */
#ifndef DEVICE_CPU_PRECOMPILED_H
#define DEVICE_CPU_PRECOMPILED_H

#include "base/buf.h"
#include "base/strv.h"
#include "cache/workspace.h"

/* NULL if nothing is to be prepared. The workspace must outlive it. */
struct precompiled *precompiled_new(const struct workspace *workspace);

/* These three accept NULL. The compiler starts only between a rest and the next wake. */
void precompiled_free(struct precompiled *precompiled);
void precompiled_rest(struct precompiled *precompiled);
void precompiled_wake(struct precompiled *precompiled);

/*
 * `text` is preprocessed, and `command` compiles it, less the files. If its headers are ready, puts
 * into `shorter` a text that includes them, adds to the command what that needs, and returns true.
 * If not, they will be for the next time.
 */
bool precompiled_use(struct precompiled *precompiled, const char *text, struct strv *command,
                     struct buf *shorter);

#endif
