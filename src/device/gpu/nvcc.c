/* Builds with one nvcc command, and adds the runtime and the toolkit's libraries to its link. */
#include "device/gpu/nvcc.h"

#include "base/files.h"
#include "compile/include_trace.h"
#include "compile/live_program.h"
#include "compile/nvcc_command.h"
#include "compile/runtime_library.h"
#include "device/gpu/watcher.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void link_into(const char *folder, const char *target, const char *name)
{
    char *path = path_join(folder, name);

    /* If it fails, the linker says which library it lacks. */
    if (symlink(target, path) != 0)
        errno = 0;
    free(path);
}

/* NVIDIA's pip packages have libcublas.so.13 but no libcublas.so, and are not on ld.so's path. */
static void add_toolkit_libraries(const struct toolkit *toolkit, const struct build_spec *spec,
                                  struct strv *argv)
{
    struct strv names = STRV_INIT;

    for (size_t i = 0; i < spec->flags.count; i++)
        if (flag_is(&spec->flags.items[i], "l"))
            strv_split(&names, spec->flags.items[i].value, ",");
    if (text_equal(flags_value(&spec->flags, "cudart"), "shared"))
        strv_push(&names, "cudart");
    for (size_t i = 0; i < names.count; i++) {
        char *plain = xasprintf("lib%s.so", names.items[i]), *versions = xasprintf("%s*", plain);
        char *found = toolkit_find_library(toolkit, versions);

        if (found && !text_ends(found, plain))
            link_into(spec->folder, found, plain);
        free(found);
        free(versions);
        free(plain);
    }
    for (size_t i = 0; i < toolkit->library_folders.count; i++) {
        const char *folder = toolkit->library_folders.items[i];

        if (text_ends(folder, "/stubs"))
            continue;
        strv_pushf(argv, "-L%s", folder);
        if (names.count && !strpbrk(folder, " ,"))
            strv_pushf(argv, "-Wl,-rpath=%s", folder);
    }
    strv_pushf(argv, "-L%s", spec->folder);
    strv_release(&names);
}

/* Without the toolkit's stub, the driver's own library serves for -lcuda. */
static void add_driver_library(const struct toolkit *toolkit, const struct build_spec *spec)
{
    char *stub = toolkit_find_library(toolkit, "libcuda.so");
    struct strv drivers = STRV_INIT;

    if (!stub)
        folder_glob("/usr", "{lib/*,lib64,lib/wsl/lib,local/nvidia/lib64}/libcuda.so.1", &drivers);
    if (drivers.count)
        link_into(spec->folder, drivers.items[0], "libcuda.so");
    strv_release(&drivers);
    free(stub);
}

static enum tool_result add_python_runtime(const struct workspace *workspace,
                                           const struct build_spec *spec, struct strv *words,
                                           struct buf *messages)
{
    struct runtime_recipe recipe = {.part = RUNTIME_PYTHON_WORKER};

    if (spec->product == BUILD_SHARED_LIBRARY) {
        recipe.part = RUNTIME_PYTHON_LIBRARY;
        strv_push_all(words, "-Wl,--wrap=exit,--wrap=cublasSetStream_v2",
                      "-Wl,--wrap=cublasCreate_v2,--wrap=cublasDestroy_v2",
                      /* So that no name means an older library's, or PyTorch's. */
                      "-Wl,-Bsymbolic,-z,defs", NULL);
    }
    return runtime_library_add(workspace, spec, &recipe, words, messages);
}

enum tool_result nvcc_link_words(const struct workspace *workspace, const struct machine *machine,
                                 const struct build_spec *spec, bool is_loadable,
                                 struct strv *words, struct buf *messages)
{
    enum tool_result result = TOOL_OK;

    if (spec->product == BUILD_LIVE_MODULE)
        live_program_add_module_flags(spec, words);
    else
        result = runtime_library_common(workspace, spec, is_loadable, words, messages);
    if (result == TOOL_OK && spec->is_for_python)
        result = add_python_runtime(workspace, spec, words, messages);
    add_toolkit_libraries(&machine->toolkit, spec, words);
    add_driver_library(&machine->toolkit, spec);
    if (spec->product == BUILD_LIVE_MODULE)
        return watcher_link_live(workspace, &machine->toolkit, NULL, words, messages);
    if (result == TOOL_OK && !text_equal(flags_value(&spec->flags, "cudart"), "none"))
        result = watcher_link(workspace, &machine->toolkit, spec->compiler, words, messages);
    return result;
}

enum tool_result nvcc_link_live_program(const struct build_job *job, const char *output,
                                        struct buf *messages)
{
    const struct toolkit *toolkit = &job->machine->toolkit;
    char *pattern = xasprintf("libcudart.so.%d*", toolkit->version / 1000);
    char *runtime = toolkit_find_library(toolkit, pattern);
    struct strv parts = STRV_INIT;
    enum tool_result result = TOOL_FAILED;

    if (runtime)
        result = watcher_link_live(job->workspace, toolkit, job->spec->compiler, &parts, messages);
    else
        buf_addf(messages,
                 "error: a live notebook needs libcudart.so, which the toolkit in %s lacks.\n",
                 toolkit->root);
    if (result == TOOL_OK)
        result = runtime_library_add(job->workspace, job->spec,
                                     &(struct runtime_recipe){.part = RUNTIME_LIVE_GPU}, &parts,
                                     messages);
    if (result == TOOL_OK) {
        strv_push_all(&parts, runtime, "-Xlinker", "-rpath", "-Xlinker", NULL);
        strv_take(&parts, path_parent(runtime));
        result = live_program_link(job->workspace, job->spec, &parts, output, messages);
    }
    strv_release(&parts);
    free(runtime);
    free(pattern);
    return result;
}

static enum tool_result add_link_words(const struct workspace *workspace,
                                       const struct machine *machine, const struct build_spec *spec,
                                       struct strv *argv, struct buf *messages)
{
    struct strv words = STRV_INIT;
    enum tool_result result = nvcc_link_words(workspace, machine, spec, false, &words, messages);

    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];

        if (text_starts(word, "-L"))
            strv_push(argv, word);
        else if (text_starts(word, "-Wl,"))
            strv_pushf(argv, "-Xlinker=%s", word + strlen("-Wl,"));
        else if (word[0] != '-') /* Past nvcc, which after -x cu would take it for a source. */
            strv_pushf(argv, "-Xlinker=%s", word);
    }
    strv_release(&words);
    return result;
}

enum tool_result nvcc_build(const struct workspace *workspace, const struct machine *machine,
                            const struct build_spec *spec, struct buf *messages)
{
    struct tool nvcc = {0};
    enum tool_result result = TOOL_OK;

    nvcc_command_begin(machine, spec, &nvcc);
    include_trace_start(&nvcc, spec->folder);
    flags_to_words(&spec->flags, &nvcc.argv);
    strv_push_all(&nvcc.argv, "-o", spec->output, NULL);
    if (spec->product == BUILD_SHARED_LIBRARY || spec->product == BUILD_LIVE_MODULE)
        strv_push(&nvcc.argv, "-shared");
    if (spec->product == BUILD_SHARED_LIBRARY && spec->is_for_python)
        strv_push(&nvcc.argv, "-Xcompiler=-fPIC");
    /* The live process has the one runtime that all its modules use. */
    if (spec->product == BUILD_LIVE_MODULE)
        strv_push_all(&nvcc.argv, "-Xcompiler=-fPIC", "-cudart=none", NULL);
    if (spec->product == BUILD_OBJECT)
        strv_push(&nvcc.argv, "-c");
    else
        result = add_link_words(workspace, machine, spec, &nvcc.argv, messages);
    if (result == TOOL_OK)
        result = tool_run(workspace->loop, &nvcc);
    buf_adds(messages, buf_text(&nvcc.output));
    tool_release(&nvcc);
    return result;
}
