/* The folders that conda and pip may have installed into. */
#include "toolchain/environments.h"

#include "base/files.h"
#include "base/installed.h"

#include <stdlib.h>

void environments_add_variable(struct strv *folders, const char *name, const char *suffix)
{
    const char *value = getenv(name);

    if (value && *value)
        strv_pushf(folders, "%s%s", value, suffix);
}

void environments_add_prefixes(struct strv *folders)
{
    char *own_bin = path_parent(installed_program());

    environments_add_variable(folders, "CONDA_PREFIX", "");
    strv_take(folders, path_parent(own_bin));
    free(own_bin);
}

void environments_add_python(struct strv *folders)
{
    const char *search = getenv("PATH");
    struct strv path = STRV_INIT;

    environments_add_variable(folders, "VIRTUAL_ENV", "");
    environments_add_prefixes(folders);
    strv_split(&path, search ? search : "", ":");
    for (size_t i = 0; i < path.count; i++)
        strv_take(folders, path_parent(path.items[i]));
    environments_add_variable(folders, "HOME", "/.local");
    strv_release(&path);
}
