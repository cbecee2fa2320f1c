/* The CUDA toolkit that is installed, as its nvcc describes it. */
#ifndef TOOLCHAIN_TOOLKIT_H
#define TOOLCHAIN_TOOLKIT_H

#include "base/strv.h"
#include "cache/workspace.h"

struct toolkit {
    char *nvcc;    /* NULL if there is none that works */
    char *why_not; /* then, the reason */
    int version;   /* 13000 for 13.0 */
    char *release; /* "13.0.88" */
    char *root;
    char *programs; /* the folder of the real nvcc, which the one above may be a script for */
    char *include_folder;
    struct strv library_folders;
    struct strv archs; /* "sm_75" and so on, in order; a built-in list if there is no nvcc */
    char *help;        /* the text of nvcc --help */
    int newest_gcc;    /* 0 if it does not say */
};

/* Returns false if it was interrupted. `afresh` ignores what the cache remembers. */
bool toolkit_probe(const struct workspace *workspace, bool afresh, struct toolkit *toolkit);

/* The first file in its library folders that matches the pattern, to be freed; or NULL. */
char *toolkit_find_library(const struct toolkit *toolkit, const char *pattern);

void toolkit_release(struct toolkit *toolkit);

#endif
