/* Makes the links to the shims, and the variables that lead to them. */
#include "notebook/shims/environment.h"

#include "base/files.h"
#include "base/installed.h"
#include "toolchain/visible_gpus.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Shims are links to our own program, which goes by the name that it is called under. */
static const struct {
    const char *name;
    bool only_if_missing;
} shims[] = {{"nvcc", false}, {"nvprof", false}, {"nvidia-smi", true}};

static void add_shims(const char *folder, struct strv *env)
{
    const char *search = getenv("PATH");

    for (size_t i = 0; i < COUNT_OF(shims); i++) {
        char *real = shims[i].only_if_missing ? path_find_program(shims[i].name) : NULL;
        char *link = path_join(folder, shims[i].name);

        if (!real && symlink(installed_program(), link) != 0 && errno != EEXIST)
            perror("jupyter-cuda: cannot make a link for the shell");
        if (real)
            unlink(link);
        free(link);
        free(real);
    }
    strv_pushf(env, "PATH=%s:%s", folder, search ? search : "/usr/local/bin:/usr/bin:/bin");
}

/* With gpu:N, the shell's programs see only that GPU, which is then simply "gpu" to them. */
static void add_settings(const struct notebook *notebook, struct strv *env)
{
    struct settings passed = notebook->settings;
    int index = settings_device(&notebook->settings).index;

    if (index >= 0) {
        visible_gpus_keep_only(index, env);
        passed.values[SETTING_DEVICE] = "gpu";
    }
    settings_export(&passed, env);
}

void shim_environment_add(const struct notebook *notebook, struct strv *env)
{
    /* Always the same folder, because CMake and configure write down where nvcc was. */
    char *bin = path_join(notebook->scratch.path, "bin");

    folder_create(bin, 0700);
    add_shims(bin, env);
    add_settings(notebook, env);
    strv_push_all(env, "PAGER=cat", "GIT_PAGER=cat", "PYTHONUNBUFFERED=1", NULL);
    strv_pushf(env, CONTENT_VARIABLE "=%s", notebook->start_folder);
    free(bin);
}
