/* Builds for either device, adding whatever the sources turn out to need. */
#include "device/compilation.h"

#include "base/files.h"
#include "base/installed.h"
#include "base/scratch.h"
#include "compile/product_cache.h"
#include "device/cpu/build.h"
#include "device/gpu/nvcc.h"
#include "device/gpu/staged/staged.h"
#include "source/cxx/includes.h"
#include "toolchain/shell_safety.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HEADER_LIMIT = 200 };

static const char SOURCE_EXTENSIONS[] = ".cu .c .cpp .cc .cxx";

#define RENAMED(name, instead)                                                                     \
    {                                                                                              \
        name, name, instead                                                                        \
    }
#define TAKES_LOCATION(name, instead)                                                              \
    {                                                                                              \
        name, "cudaMemLocation", instead                                                           \
    }
#define TAKES_EDGE_DATA(name)                                                                      \
    {                                                                                              \
        name, "cudaGraphEdgeData", "nullptr for edge data before the count"                        \
    }

/* What jc_compat.h restores. g++ may name only the type of the argument that does not fit. */
static const struct {
    const char *name;
    const char *other_sign;
    const char *instead;
} restored_calls[] = {
    RENAMED("cudaThreadSynchronize", "cudaDeviceSynchronize"),
    RENAMED("cudaThreadExit", "cudaDeviceReset"),
    RENAMED("cudaThreadSetLimit", "cudaDeviceSetLimit"),
    RENAMED("cudaThreadGetLimit", "cudaDeviceGetLimit"),
    RENAMED("cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig"),
    RENAMED("cudaThreadGetCacheConfig", "cudaDeviceGetCacheConfig"),
    RENAMED("cudaMemAdvise_v2", "cudaMemAdvise"),
    RENAMED("cudaMemPrefetchAsync_v2", "cudaMemPrefetchAsync"),
    RENAMED("cudaEventElapsedTime_v2", "cudaEventElapsedTime"),
    RENAMED("cudaGetDeviceProperties_v2", "cudaGetDeviceProperties"),
    TAKES_LOCATION("cudaMemPrefetchAsync",
                   "a cudaMemLocation and flags in place of the int device"),
    TAKES_LOCATION("cudaMemAdvise", "a cudaMemLocation in place of the int device"),
    TAKES_EDGE_DATA("cudaGraphAddDependencies"),
    TAKES_EDGE_DATA("cudaGraphRemoveDependencies"),
    TAKES_EDGE_DATA("cudaGraphGetEdges"),
    TAKES_EDGE_DATA("cudaGraphNodeGetDependencies"),
    TAKES_EDGE_DATA("cudaGraphNodeGetDependentNodes"),
    TAKES_EDGE_DATA("cudaGraphAddNode"),
};

static const char *const signs_of_device[] = {"<<<",        "cudaMalloc", "cudaMem",
                                              "cudaLaunch", "thrust",     "cublas"};

/* How nvcc says that device code must be relocatable. The last is only a warning. */
static const char *const separate_compilation_signs[] = {
    "requires separate compilation mode",
    "Unresolved extern function",
    "is treated as a static definition",
};

char *source_scan_find_header(const struct flags *flags, const char *folder, const char *name)
{
    struct strv folders = STRV_INIT;
    char *found = NULL;

    strv_push_all(&folders, folder, ".", NULL);
    for (size_t i = 0; i < flags->count; i++) {
        const struct flag *flag = &flags->items[i];

        if (flag_is(flag, "I"))
            strv_split(&folders, flag->value, ",");
        else if (flag_is(flag, "Xcompiler") && text_starts(flag->value, "-iquote"))
            strv_push(&folders, flag->value + strlen("-iquote"));
    }
    for (size_t i = 0; i < folders.count && !found; i++) {
        char *path = path_join(folders.items[i], name);

        found = file_is_folder(path) ? NULL : realpath(path, NULL);
        free(path);
    }
    strv_release(&folders);
    return found;
}

static bool is_source(const struct flag *flag)
{
    const char *extension = flag->kind == FLAG_INPUT ? path_extension(flag->value) : "";

    return text_is_among(extension, SOURCE_EXTENSIONS);
}

/* Reads the sources and the user's own headers, and adds the libraries that they call for. */
static void scan_sources(struct compilation *compilation)
{
    struct flags *flags = &compilation->spec.flags;
    struct strv files = STRV_INIT;

    for (size_t i = 0; i < flags->count; i++)
        if (is_source(&flags->items[i]))
            strv_push_unique(&files, flags->items[i].value);
    for (size_t i = 0; i < files.count && i < HEADER_LIMIT; i++) {
        struct buf text = BUF_INIT;
        struct strv quoted = STRV_INIT;
        char *folder = path_parent(files.items[i]);

        file_read(files.items[i], &text);
        includes_scan(buf_text(&text), text.length, flags, &quoted);
        compilation->has_kernels |= text_has_word(buf_text(&text), "__global__");
        compilation->chooses_device |= text_has_word(buf_text(&text), "cudaSetDevice");
        for (size_t j = 0; j < COUNT_OF(signs_of_device); j++)
            compilation->mentions_device |= strstr(buf_text(&text), signs_of_device[j]) != NULL;
        for (size_t j = 0; j < COUNT_OF(restored_calls); j++)
            if (text_has_word(buf_text(&text), restored_calls[j].name))
                strv_push_unique(&compilation->changed_calls, restored_calls[j].name);
        for (size_t j = 0; j < quoted.count; j++) {
            char *header = source_scan_find_header(flags, folder, quoted.items[j]);

            if (header)
                strv_push_unique(&files, header);
            free(header);
        }
        free(folder);
        strv_release(&quoted);
        buf_release(&text);
    }
    strv_release(&files);
}

static void build_for_gpu(const struct compilation *compilation, struct build_result *result)
{
    const struct workspace *workspace = compilation->workspace;

    if (!staged_finish(staged_start(workspace, compilation->machine, &compilation->spec), result))
        result->status =
            nvcc_build(workspace, compilation->machine, &compilation->spec, &result->messages);
}

/* nvcc's verdict on a build for the CPU device, reached while that build runs. */
struct second_opinion {
    struct build_spec spec;
    char *object;
    struct staged *staged;
    struct tool nvcc;
};

static bool ask_nvcc(const struct compilation *compilation, struct second_opinion *opinion)
{
    const struct machine *machine = compilation->machine;
    struct buf problem = BUF_INIT;
    bool can = machine->toolkit.nvcc && !machine_compiler_problem(machine, &problem);

    buf_release(&problem);
    opinion->spec = compilation->spec;
    opinion->spec.product = BUILD_OBJECT;
    opinion->spec.output = opinion->object = path_join(compilation->spec.folder, "checked.o");
    opinion->staged = can ? staged_start(compilation->workspace, machine, &opinion->spec) : NULL;
    return opinion->staged || (can && nvcc_start_check(compilation->workspace, machine,
                                                       &opinion->spec, &opinion->nvcc));
}

static void hear_nvcc(const struct compilation *compilation, struct second_opinion *opinion,
                      struct build_result *verdict)
{
    if (staged_finish(opinion->staged, verdict))
        return;
    if (opinion->staged)
        nvcc_start_check(compilation->workspace, compilation->machine, &opinion->spec,
                         &opinion->nvcc);
    verdict->status = tool_wait(&opinion->nvcc);
    buf_adds(&verdict->messages, buf_text(&opinion->nvcc.output));
}

/* nvcc has the last word on what is CUDA, so when it fails, its messages are the ones shown. */
static void build_for_cpu(const struct compilation *compilation, struct build_result *result)
{
    struct second_opinion opinion = {0};
    struct build_result verdict = {0};
    bool was_asked = ask_nvcc(compilation, &opinion);

    result->status = cpu_build(compilation->workspace, &compilation->spec, &result->messages);
    if (was_asked) {
        hear_nvcc(compilation, &opinion, &verdict);
        if (verdict.status != TOOL_OK || result->status == TOOL_OK) {
            buf_truncate(&result->messages, 0);
            buf_adds(&result->messages, buf_text(&verdict.messages));
        }
        if (verdict.status != TOOL_OK && build_output_is_file(&compilation->spec))
            unlink(compilation->spec.output);
        result->status = verdict.status > result->status ? verdict.status : result->status;
    }
    buf_release(&verdict.messages);
    tool_release(&opinion.nvcc);
    free(opinion.object);
}

static bool needs_separate_compilation(const char *messages)
{
    for (size_t i = 0; i < COUNT_OF(separate_compilation_signs); i++)
        if (strstr(messages, separate_compilation_signs[i]))
            return true;
    return false;
}

/* Only failures that a second try follows, and that no missing header or full disk can be behind.
 */
static bool is_worth_keeping(const struct build_result *result)
{
    const char *messages = buf_text(&result->messages);

    if (result->status != TOOL_FAILED)
        return result->status == TOOL_OK;
    return (needs_separate_compilation(messages) || strstr(messages, "\" is undefined") ||
            strstr(messages, "was not declared in this scope")) &&
           !strstr(messages, "fatal error") && !strcasestr(messages, "catastrophic");
}

static void build_anew(struct compilation *compilation, const struct product *product,
                       struct build_result *result)
{
    struct error err;
    char *folder = scratch_subfolder(compilation->workspace->scratch, &err);

    if (!folder) {
        buf_addf(&result->messages, "error: %s\n", err.message);
        result->status = TOOL_FAILED;
        return;
    }
    if (compilation->on_compiling)
        compilation->on_compiling(compilation->context);
    compilation->spec.folder = folder;
    if (compilation->target->cpu)
        build_for_cpu(compilation, result);
    else
        build_for_gpu(compilation, result);
    if (is_worth_keeping(result))
        product_cache_keep(product, result);
    compilation->spec.folder = NULL;
    folder_remove(folder);
    free(folder);
}

static enum tool_result build_once(struct compilation *compilation)
{
    struct build_result result = {0};
    struct product product;

    product_cache_begin(&product, compilation->workspace, compilation->machine, &compilation->spec,
                        compilation->target->cpu);
    if (compilation->spec.only_into_cache && !product.key.length)
        result.status = TOOL_FAILED;
    else if (!product_cache_recall(&product, &result))
        build_anew(compilation, &product, &result);
    product_cache_end(&product);
    buf_release(&compilation->messages);
    compilation->messages = result.messages;
    compilation->is_loadable = result.is_loadable;
    return result.status;
}

static bool enable_separate_compilation(struct compilation *compilation)
{
    if (flags_find(&compilation->spec.flags, "rdc") ||
        !needs_separate_compilation(buf_text(&compilation->messages)))
        return false;
    flags_add(&compilation->spec.flags, "rdc", "true");
    return true;
}

/* Only after a failure, so that a program with its own stand-in for an old call is left alone. */
static bool restore_removed_calls(struct compilation *compilation, struct strv *notes)
{
    const char *messages = buf_text(&compilation->messages);

    if (compilation->used_compatibility)
        return false;
    for (size_t i = 0; i < COUNT_OF(restored_calls); i++)
        if (text_has_word(messages, restored_calls[i].name) ||
            (strv_contains(&compilation->changed_calls, restored_calls[i].name) &&
             strstr(messages, restored_calls[i].other_sign)))
            strv_pushf(notes,
                       "CUDA 13 no longer has %s as it is called here. It still builds in "
                       "the notebook; elsewhere use %s.",
                       restored_calls[i].name, restored_calls[i].instead);
    if (!notes->count)
        return false;

    char *header = installed_path("runtime/include/jc_compat.h");
    flags_add(&compilation->spec.flags, "include", header);
    free(header);
    compilation->used_compatibility = true;
    return true;
}

/* nvcc says "fatal" without a file when it is the command line that it objects to. */
static enum failure judge_failure(struct compilation *compilation)
{
    const char *fatal = strstr(buf_text(&compilation->messages), "nvcc fatal");

    if (fatal && (strstr(fatal, "option") || strstr(fatal, "expected a number") ||
                  strstr(fatal, "Don't know what to do with")))
        return FAILURE_USAGE;
    if (strstr(buf_text(&compilation->messages), "unsupported GNU version"))
        machine_compiler_problem(compilation->machine, &compilation->messages);
    return FAILURE_COMPILE;
}

static enum failure prepare(struct compilation *compilation)
{
    const struct machine *machine = compilation->machine;
    const struct target *target = compilation->target;
    struct flags *flags = &compilation->spec.flags;
    struct error err;

    /* Again, because the files of a group join after the cell's own flags were checked. */
    if (!shell_safety_check(flags, &err) ||
        !arch_resolve_flags(&target->archs, flags, &compilation->notes, &err)) {
        buf_adds(&compilation->messages, err.message);
        return FAILURE_USAGE;
    }
    if (!target->cpu && !machine->toolkit.nvcc) {
        buf_addf(&compilation->messages,
                 "A build for the GPU needs nvcc, and %s. Install the CUDA toolkit, set "
                 "JUPYTER_CUDA_NVCC to its nvcc, or use --device cpu.\n",
                 machine->toolkit.why_not);
        return FAILURE_COMPILE;
    }
    if (!machine->compiler.path) {
        machine_compiler_problem(machine, &compilation->messages);
        return FAILURE_COMPILE;
    }
    scan_sources(compilation);
    compilation->spec.compiler = &machine->compiler;
    compilation->spec.arch = arch_newest_target(&target->archs, flags);
    return FAILURE_NONE;
}

enum failure compilation_run(struct compilation *compilation)
{
    enum failure failure = prepare(compilation);
    struct strv restored = STRV_INIT;
    enum tool_result result;

    if (failure)
        return failure;
    do
        result = build_once(compilation);
    while (result != TOOL_INTERRUPTED &&
           (enable_separate_compilation(compilation) ||
            (result == TOOL_FAILED && restore_removed_calls(compilation, &restored))));
    if (result == TOOL_OK)
        strv_extend(&compilation->notes, &restored);
    strv_release(&restored);
    if (result == TOOL_FAILED)
        return judge_failure(compilation);
    return result == TOOL_OK ? FAILURE_NONE : FAILURE_INTERRUPT;
}

void compilation_release(struct compilation *compilation)
{
    flags_release(&compilation->spec.flags);
    buf_release(&compilation->messages);
    strv_release(&compilation->notes);
    strv_release(&compilation->changed_calls);
}
