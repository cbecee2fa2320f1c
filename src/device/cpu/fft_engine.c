/* Finds Eigen's headers, and has its FFT built into the cache. */
#include "device/cpu/fft_engine.h"

#include "base/files.h"
#include "compile/runtime_library.h"
#include "device/cpu/gcc_options.h"

#include <stdlib.h>

static char *if_eigen(const char *prefix, const char *below)
{
    char *folder = path_join(prefix, below), *header = path_join(folder, "unsupported/Eigen/FFT");
    char *found = file_exists(header) ? realpath(folder, NULL) : NULL;

    free(header);
    free(folder);
    return found;
}

char *fft_engine_find(void)
{
    const char *setting = getenv("JUPYTER_CUDA_EIGEN");
    const char *prefixes[] = {getenv("CONDA_PREFIX"), "/usr/local", "/usr"};
    char *found = NULL;

    if (setting && *setting)
        return if_eigen(setting, ".");
    for (size_t i = 0; i < COUNT_OF(prefixes) && !found; i++)
        if (prefixes[i] && *prefixes[i])
            found = if_eigen(prefixes[i], "include/eigen3");
    return found;
}

enum tool_result fft_engine_add(const struct workspace *workspace, const struct build_spec *spec,
                                struct strv *link, struct buf *messages)
{
    char *eigen = gcc_options_links(spec, "cufft") ? fft_engine_find() : NULL;
    struct strv flags = STRV_INIT;

    if (!eigen)
        return TOOL_OK;
    /* The last spares each product of complex numbers a test for infinities. */
    strv_push_all(&flags, "-isystem", eigen, "-DNDEBUG", "-fcx-limited-range", NULL);

    enum tool_result result = runtime_library_add(
        workspace, spec, &(struct runtime_recipe){RUNTIME_CPU_FFT, .flags = &flags}, link,
        messages);
    strv_release(&flags);
    free(eigen);
    return result;
}
