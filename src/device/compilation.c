/* Builds for either device, adding whatever the sources turn out to need. */
#include "device/compilation.h"

#include "base/files.h"
#include "base/scratch.h"
#include "compile/compat.h"
#include "compile/product_cache.h"
#include "compile/samples.h"
#include "device/nvcc_check.h"
#include "toolchain/flag_environment.h"
#include "toolchain/mpi.h"
#include "toolchain/shell_safety.h"

#include <stdlib.h>
#include <string.h>

/* How nvcc says that device code must be relocatable. The last is only a warning. */
static const char *const separate_compilation_signs[] = {
    "requires separate compilation mode",
    "Unresolved extern function",
    "is treated as a static definition",
};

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
            strstr(messages, "was not declared in this scope") ||
            strstr(messages, "has no member")) &&
           !strstr(messages, "fatal error") && !strcasestr(messages, "catastrophic");
}

static void build_anew(struct compilation *compilation, const struct product *product,
                       struct build_result *result)
{
    const struct device *device = compilation->target->device;
    struct build_job job = {compilation->workspace, compilation->target->machine,
                            &compilation->spec, standby_warm_pool(compilation->standby),
                            standby_precompiled(compilation->standby)};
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
    if (device->builds_with_nvcc)
        device->build(&job, result);
    else
        nvcc_check_beside(device, &job, result);
    if (is_worth_keeping(result))
        product_cache_keep(product, result);
    compilation->spec.folder = NULL;
    folder_remove(folder);
    free(folder);
}

static enum tool_result build_once(struct compilation *compilation)
{
    const struct device *device = compilation->target->device;
    struct build_result result = {0};
    struct buf device_key = BUF_INIT;
    struct product product;

    buf_addf(&device_key, "%s\n", device->name);
    if (device->add_cache_key)
        device->add_cache_key(&device_key);
    product_cache_begin(&product, compilation->workspace, compilation->target->machine,
                        &compilation->spec, device_key.data);
    buf_release(&device_key);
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

/* Whether it may be linked where we cannot see with what. */
static bool is_part_of_more(const struct compilation *compilation)
{
    const struct build_spec *spec = &compilation->spec;

    return spec->product != BUILD_PROGRAM &&
           !path_below(spec->output, compilation->workspace->scratch);
}

/* Only after a failure, so that a program with its own stand-in for an old name is left alone. */
static bool restore_removed_names(struct compilation *compilation, struct strv *notes)
{
    const char *messages = buf_text(&compilation->messages);
    struct flags *flags = &compilation->spec.flags;
    bool calls = compat_restore_calls(messages, &compilation->scan.changed_calls, flags, notes);
    bool fields = compat_restore_fields(messages, flags, notes);

    if (fields && is_part_of_more(compilation))
        strv_push(notes,
                  "that makes cudaDeviceProp larger here than in C files and in objects that "
                  "use none of those fields. If they share one, give nvcc all the sources "
                  "in one command, as .cu or .cpp.");
    compilation->used_compatibility |= calls || fields;
    return calls || fields;
}

static bool supply_what_is_missing(struct compilation *compilation, struct strv *notes)
{
    return samples_supply(buf_text(&compilation->messages), &compilation->spec.flags, notes) ||
           restore_removed_names(compilation, notes);
}

/* nvcc says "fatal" without a file when it is the command line that it objects to. */
static enum failure judge_failure(struct compilation *compilation)
{
    const char *fatal = strstr(buf_text(&compilation->messages), "nvcc fatal");

    if (fatal && (strstr(fatal, "option") || strstr(fatal, "expected a number") ||
                  strstr(fatal, "Don't know what to do with"))) {
        flag_environment_describe(&compilation->messages);
        return FAILURE_USAGE;
    }
    if (strstr(buf_text(&compilation->messages), "unsupported GNU version"))
        machine_compiler_problem(compilation->target->machine, &compilation->messages);
    mpi_explain_absence(&compilation->messages);
    return FAILURE_COMPILE;
}

/* Whoever names an MPI's folder or wrapper has chosen one, which need not be that on PATH. */
static enum tool_result add_mpi(struct compilation *compilation)
{
    struct flags *flags = &compilation->spec.flags;
    char *own = source_scan_find_header(flags, ".", "mpi.h");
    bool is_chosen = own || (flags_find(flags, "ccbin") &&
                             text_starts(path_name(flags_value(flags, "ccbin")), "mpi"));

    free(own);
    return is_chosen ? TOOL_OK
                     : mpi_add_flags(compilation->workspace->loop, flags, &compilation->messages);
}

/* -ccbin names a program, or the folder of one. False if that was interrupted. */
static bool take_named_compiler(struct compilation *compilation, const char *name)
{
    const struct device *device = compilation->target->device;
    struct host_compiler *named = &compilation->named_compiler;
    char *program = file_is_folder(name) ? path_join(name, "g++") : xstrdup(name);

    named->path = path_find_program(program);
    free(program);
    if (text_equal(named->path, compilation->spec.compiler->path))
        return true;

    const char *problem = "it was not found";
    if (named->path) {
        if (!host_compiler_probe(compilation->workspace, false, named))
            return false;
        problem = named->path ? device->why_not_compiler(named) : "it does not answer as g++ does";
    }
    if (problem)
        strv_pushf(&compilation->notes, "%s compiles with %s instead of %s, because %s.",
                   device->title, path_name(compilation->spec.compiler->path), name, problem);
    else
        compilation->spec.named_compiler = named;
    return true;
}

enum failure compilation_prepare(struct compilation *compilation)
{
    const struct machine *machine = compilation->target->machine;
    const struct target *target = compilation->target;
    struct flags *flags = &compilation->spec.flags;
    struct error err;

    /* Again, because the files of a group join after the cell's own flags were checked. */
    if (!shell_safety_check(flags, &err) ||
        !target_complete_flags(target, flags, &compilation->notes, &err)) {
        buf_adds(&compilation->messages, err.message);
        return FAILURE_USAGE;
    }
    if (target->device->can_build && !target->device->can_build(machine, &compilation->messages))
        return FAILURE_COMPILE;
    if (!machine->compiler.path) {
        machine_compiler_problem(machine, &compilation->messages);
        return FAILURE_COMPILE;
    }
    source_scan_run(&compilation->scan, flags);

    enum tool_result mpi = compilation->scan.includes_mpi ? add_mpi(compilation) : TOOL_OK;
    if (mpi != TOOL_OK)
        return mpi == TOOL_FAILED ? FAILURE_COMPILE : FAILURE_INTERRUPT;
    compilation->spec.compiler = &machine->compiler;
    compilation->spec.arch = arch_newest_target(&target->archs, flags);
    if (target->device->why_not_compiler && flags_find(flags, "ccbin") &&
        !take_named_compiler(compilation, flags_value(flags, "ccbin")))
        return FAILURE_INTERRUPT;
    return FAILURE_NONE;
}

enum failure compilation_run(struct compilation *compilation)
{
    enum failure failure = compilation_prepare(compilation);
    struct strv supplied = STRV_INIT;
    enum tool_result result;

    compilation->first_supplied = compilation->notes.count;
    if (failure)
        return failure;
    do
        result = build_once(compilation);
    while (result != TOOL_INTERRUPTED &&
           (enable_separate_compilation(compilation) ||
            (result == TOOL_FAILED && supply_what_is_missing(compilation, &supplied))));
    if (compilation->used_compatibility)
        compat_hide_names(&compilation->messages);
    compat_warn_of_mixed_inputs(&compilation->spec.flags, &compilation->messages);
    if (result == TOOL_OK)
        strv_extend(&compilation->notes, &supplied);
    strv_release(&supplied);
    if (result == TOOL_FAILED)
        return judge_failure(compilation);
    return result == TOOL_OK ? FAILURE_NONE : FAILURE_INTERRUPT;
}

void compilation_release(struct compilation *compilation)
{
    flags_release(&compilation->spec.flags);
    buf_release(&compilation->messages);
    strv_release(&compilation->notes);
    host_compiler_release(&compilation->named_compiler);
    source_scan_release(&compilation->scan);
}
