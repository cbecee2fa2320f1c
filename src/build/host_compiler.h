/* The C++ compiler that is installed, as it describes itself. */
#ifndef BUILD_HOST_COMPILER_H
#define BUILD_HOST_COMPILER_H

#include "build/build.h"

/* Returns false if it was interrupted. `afresh` ignores what the cache remembers. */
bool host_compiler_probe(const struct builder *builder, bool afresh,
                         struct host_compiler *compiler);
void host_compiler_release(struct host_compiler *compiler);

#endif
