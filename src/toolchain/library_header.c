/* Goes by what folders hold, since a program run with ! may have been built by any toolkit. */
#include "toolchain/library_header.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/installed.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *folder;
    const char *proof; /* a file, from the start of `folder` on; NULL if none is needed */
} signs[] = {
    {"/usr/include/", NULL}, {"/usr/lib/", NULL},      {"/include/c++/", NULL},
    {"/lib/gcc/", NULL},     {"/sysroot/", NULL},      {"/include/", "/include/cuda_runtime_api.h"},
    {"/cub/", "/nv/target"}, {"/cuda/", "/nv/target"}, {"/thrust/", "/nv/target"},
};

static bool has_sign(const char *path, const char *folder, const char *proof)
{
    for (const char *at = path; (at = strstr(at, folder)); at++) {
        char *file = proof ? xasprintf("%.*s%s", (int)(at - path), path, proof) : NULL;
        bool found = !file || file_exists(file);

        free(file);
        if (found)
            return true;
    }
    return false;
}

bool library_header_is_at(const char *path)
{
    char *runtime = installed_path("runtime/"), *file = xstrndup(path, strcspn(path, ":"));
    bool found = text_starts(path, runtime);

    for (size_t i = 0; i < COUNT_OF(signs) && !found; i++)
        found = has_sign(file, signs[i].folder, signs[i].proof);
    free(file);
    free(runtime);
    return found;
}
