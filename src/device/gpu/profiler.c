/* Finds the toolkit's tools and CUPTI, and builds runtime/profile into a shared library. */
#include "device/gpu/profiler.h"

#include "base/files.h"
#include "compile/runtime_library.h"

#include <stdlib.h>

static const struct {
    const char *name;
    const char *source;
} packages[] = {
    {"nvdisasm", "the CUDA toolkit, and in pip's nvidia-cuda-nvdisasm"},
    {"compute-sanitizer", "the CUDA toolkit, and in pip's nvidia-cuda-sanitizer-api"},
    {"ncu", "NVIDIA Nsight Compute"},
    {"nsys", "NVIDIA Nsight Systems"},
};

char *nvidia_tools_find(const struct toolkit *toolkit, const char *name)
{
    static const char *const folders[] = {"bin", "compute-sanitizer"};

    for (size_t i = 0; toolkit->root && i < COUNT_OF(folders); i++) {
        char *path = xasprintf("%s/%s/%s", toolkit->root, folders[i], name);

        if (file_is_program(path))
            return path;
        free(path);
    }
    return path_find_program(name);
}

void nvidia_tools_explain_missing(const char *name, struct buf *out)
{
    buf_addf(out, "%s, which is neither beside nvcc nor on PATH.", name);
    for (size_t i = 0; i < COUNT_OF(packages); i++)
        if (text_equal(name, packages[i].name))
            buf_addf(out, " It comes with %s.", packages[i].source);
}

/* If it is in none of the toolkit's folders, the dynamic loader may still know the name. */
static char *find_cupti(const struct toolkit *toolkit)
{
    char *name = xasprintf("libcupti.so.%d", toolkit->version / 1000);
    char *pattern = xasprintf("{extras/CUPTI/lib64,../cuda_cupti/lib}/%s", name);
    char *path = toolkit_find_library(toolkit, name);
    struct strv found = STRV_INIT;

    if (!path && toolkit->root)
        folder_glob(toolkit->root, pattern, &found);
    if (!path)
        path = xstrdup(found.count ? found.items[0] : name);
    strv_release(&found);
    free(pattern);
    free(name);
    return path;
}

enum tool_result profiler_add_environment(const struct workspace *workspace,
                                          const struct machine *machine, struct strv *env,
                                          struct buf *messages)
{
    /* -Bsymbolic, because the program has an event sender of its own. */
    static const struct runtime_recipe recipe = {
        "profiler", "gpu/profile/*.c profile/*.c common/event.c", .link = "-shared -Wl,-Bsymbolic"};
    char *library = NULL, *cupti = find_cupti(&machine->toolkit);
    enum tool_result result = TOOL_OK;

    if (!machine->compiler.path) {
        machine_compiler_problem(machine, messages);
        result = TOOL_FAILED;
    } else {
        result = runtime_library(workspace, &machine->compiler, &recipe, &library, messages);
        strv_pushf(env, "CUDA_INJECTION64_PATH=%s", library);
    }
    strv_pushf(env, "JUPYTER_CUDA_CUPTI=%s", cupti);
    free(cupti);
    free(library);
    return result;
}
