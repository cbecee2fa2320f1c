/* The C++ compiler that is installed, as it describes itself. */
#ifndef TOOLCHAIN_HOST_COMPILER_H
#define TOOLCHAIN_HOST_COMPILER_H

#include "base/strv.h"
#include "cache/workspace.h"

struct host_compiler {
    char *path;    /* the C++ driver; NULL if there is none */
    char *version; /* the first line of --version */
    int major;
    char *silent_path;           /* of one that was found, and does not answer */
    struct strv include_folders; /* its own search paths */
    struct strv library_folders;
};

/*
 * Asks the one at `compiler->path`, or else the machine's usual one. Returns false if it was
 * interrupted. `afresh` ignores what the cache remembers.
 */
bool host_compiler_probe(const struct workspace *workspace, bool afresh,
                         struct host_compiler *compiler);
void host_compiler_release(struct host_compiler *compiler);

#endif
