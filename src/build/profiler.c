/* Finds the toolkit's tools and CUPTI, and builds runtime/profile into a shared library. */
#include "build/profiler.h"

#include "base/files.h"
#include "build/runtime_library.h"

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

char *profiler_find_tool(const struct toolkit *toolkit, const char *name)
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

void profiler_explain_missing(const char *name, struct buf *out)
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

static enum tool_result link_library(const struct builder *builder,
                                     const struct host_compiler *compiler, const char *library,
                                     struct buf *messages)
{
    struct runtime_recipe recipe = {.name = "profiler", .sources = "profile/*.c common/event.c"};
    struct tool link = {0};
    char *object;
    enum tool_result result = runtime_library(builder, compiler, &recipe, &object, messages);

    /* -Bsymbolic, because the program has an event sender of its own. */
    strv_push_all(&link.argv, compiler->path, "-shared", "-pthread", "-nodefaultlibs",
                  "-Wl,-Bsymbolic", object, "-o", library, "-ldl", "-lc", "-lgcc", NULL);
    if (result == TOOL_OK)
        result = tool_run(builder->loop, &link);
    buf_adds(messages, buf_text(&link.output));
    if (result != TOOL_OK)
        folder_remove(library);
    tool_release(&link);
    free(object);
    return result;
}

enum tool_result profiler_add_environment(const struct builder *builder,
                                          const struct machine *machine, struct strv *env,
                                          struct buf *messages)
{
    char *library = path_join(builder->scratch, "profiler.so");
    char *cupti = find_cupti(&machine->toolkit);
    enum tool_result result = TOOL_OK;

    if (!machine->compiler.path) {
        machine_compiler_problem(machine, messages);
        result = TOOL_FAILED;
    } else if (!file_exists(library)) {
        result = link_library(builder, &machine->compiler, library, messages);
    }
    strv_pushf(env, "CUDA_INJECTION64_PATH=%s", library);
    strv_pushf(env, "JUPYTER_CUDA_CUPTI=%s", cupti);
    free(cupti);
    free(library);
    return result;
}
