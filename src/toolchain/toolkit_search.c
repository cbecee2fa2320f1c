/* Finds nvcc: the setting, PATH, CUDA_HOME, conda, NVIDIA's pip packages, the usual folders. */
#include "toolchain/toolkit_search.h"

#include "base/files.h"
#include "base/installed.h"
#include "base/text.h"
#include "toolchain/environments.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char PIP_NVCC[] = ENVIRONMENTS_PACKAGES "/nvidia/cu[0-9]*/bin/nvcc";

/* The notebook's shell has an nvcc that is this program in disguise. */
static bool is_real_nvcc(const char *path)
{
    char *target = file_is_program(path) ? realpath(path, NULL) : NULL;
    bool is_real = target && !text_equal(path_name(target), path_name(installed_program()));

    free(target);
    return is_real;
}

/* The match with the highest version in its path. */
static char *newest_below(const char *folder, const char *pattern)
{
    struct strv paths = STRV_INIT;
    char *found = NULL;

    if (folder && *folder)
        folder_glob(folder, pattern, &paths);
    strv_sort(&paths);
    for (size_t i = paths.count; i-- > 0 && !found;)
        if (is_real_nvcc(paths.items[i]))
            found = realpath(paths.items[i], NULL);
    strv_release(&paths);
    return found;
}

static char *first_below(const struct strv *folders, const char *pattern)
{
    char *found = NULL;

    for (size_t i = 0; i < folders->count && !found; i++)
        found = newest_below(folders->items[i], pattern);
    return found;
}

static char *from_setting(const char *setting, struct buf *why_not)
{
    if (text_equal(setting, "none")) {
        buf_adds(why_not, "JUPYTER_CUDA_NVCC is none");
        return NULL;
    }

    char *found = file_is_folder(setting) ? newest_below(setting, "{,bin/}nvcc") : NULL;
    char *program = found ? NULL : path_find_program(setting);
    if (program && is_real_nvcc(program))
        found = realpath(program, NULL);
    if (!found)
        buf_addf(why_not, "JUPYTER_CUDA_NVCC names %s, where there is no nvcc", setting);
    free(program);
    return found;
}

char *toolkit_search(struct buf *why_not)
{
    const char *setting = getenv("JUPYTER_CUDA_NVCC"), *search = getenv("PATH");
    struct strv path = STRV_INIT, prefixes = STRV_INIT, environments = STRV_INIT;

    if (setting && *setting)
        return from_setting(setting, why_not);

    strv_split(&path, search ? search : "", ":");
    environments_add_variable(&prefixes, "CUDA_HOME", "");
    environments_add_variable(&prefixes, "CUDA_PATH", "");
    environments_add_prefixes(&prefixes);
    environments_add_python(&environments);
    strv_extend(&environments, &prefixes);

    char *found = first_below(&path, "nvcc");
    if (!found)
        found = first_below(&prefixes, "bin/nvcc");
    if (!found)
        found = first_below(&environments, PIP_NVCC);
    if (!found)
        found = newest_below("/usr/local", "cuda/bin/nvcc");
    if (!found)
        found = newest_below("/usr/local", "cuda-*/bin/nvcc");
    if (!found)
        found = newest_below("/opt", "{cuda*,nvidia/hpc_sdk/*/*/cuda/*}/bin/nvcc");
    if (!found)
        buf_adds(why_not,
                 "there is no nvcc in JUPYTER_CUDA_NVCC, PATH, CUDA_HOME, CUDA_PATH, the "
                 "conda environment, NVIDIA's pip packages, /usr/local/cuda* or /opt/cuda*");
    strv_release(&environments);
    strv_release(&prefixes);
    strv_release(&path);
    return found;
}
