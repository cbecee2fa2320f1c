/* Turns a build spec into one nvcc command. */
#include "device/gpu/nvcc.h"

#include "base/files.h"
#include "compile/include_trace.h"
#include "compile/runtime_library.h"
#include "device/gpu/watcher.h"
#include "toolchain/shell_safety.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool refuse_unknown_flag(const char *word, const char *name,
                                const struct strv *other_spellings, struct error *err)
{
    struct strv spellings = STRV_INIT;
    struct nearest nearest = {.typed = name};

    strv_extend(&spellings, other_spellings);
    flags_list_spellings(&spellings);
    for (size_t i = 0; i < spellings.count; i++)
        nearest_offer(&nearest, spellings.items[i]);
    if (text_equal(nearest.best, name))
        error_set(err, "%s takes no value.", name);
    else if (text_starts(name, "-W") || text_starts(name, "-f") || text_starts(name, "-march") ||
             text_equal(name, "-pthread"))
        error_set(err,
                  "Unknown option %.100s. For an option of the host compiler, write "
                  "-Xcompiler %.100s",
                  word, word);
    else
        error_set(err, "Unknown option %.100s.%s", word, nearest_hint(&nearest));
    strv_release(&spellings);
    return false;
}

/* A newer nvcc knows options that our table does not. Its help lists them as --long (-short). */
static bool is_in_help(const char *help, const char *name)
{
    char *entry = xasprintf(text_starts(name, "--") ? "\n%s " : " (%s)", name);
    bool found = help && strstr(help, entry);

    free(entry);
    return found;
}

bool nvcc_check_flags(const struct machine *machine, const struct flags *flags,
                      const struct strv *other_spellings, struct error *err)
{
    bool ok = shell_safety_check(flags, err);

    if (flags_find(flags, "forward-unknown-opts") ||
        flags_find(flags, "forward-unknown-to-host-compiler"))
        return ok;
    for (size_t i = 0; ok && i < flags->count; i++) {
        const char *word = flags->items[i].value;

        if (flags->items[i].kind != FLAG_UNKNOWN)
            continue;

        char *name = xstrndup(word, strcspn(word, "="));
        ok = is_in_help(machine->toolkit.help, name) ||
             refuse_unknown_flag(word, name, other_spellings, err);
        free(name);
    }
    return ok;
}

static void add_common(const struct machine *machine, const struct build_spec *spec,
                       struct tool *tool)
{
    struct strv host = STRV_INIT;

    strv_push(&tool->argv, machine->toolkit.nvcc);
    /* So that an interrupted nvcc leaves nothing behind. */
    strv_pushf(&tool->env, "TMPDIR=%s", spec->folder);
    if (machine->nvcc_compiler && !flags_find(&spec->flags, "ccbin") && !getenv("NVCC_CCBIN"))
        strv_pushf(&tool->argv, "-ccbin=%s", machine->nvcc_compiler);
    /* Not -I: a program named "vector" in the notebook's folder must not hide <vector>. */
    strv_push(&host, "-iquote.");

    runtime_library_trace_flags(&host);
    if (flags_find(&spec->flags, "g"))
        strv_push(&host, "-g2");
    for (size_t i = 0; i < host.count; i++)
        strv_pushf(&tool->argv, "-Xcompiler=%s", host.items[i]);
    strv_release(&host);
}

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

enum tool_result nvcc_link_words(const struct workspace *workspace, const struct machine *machine,
                                 const struct build_spec *spec, bool is_loadable,
                                 struct strv *words, struct buf *messages)
{
    enum tool_result result = runtime_library_common(workspace, spec, is_loadable, words, messages);

    add_toolkit_libraries(&machine->toolkit, spec, words);
    add_driver_library(&machine->toolkit, spec);
    if (result == TOOL_OK && !text_equal(flags_value(&spec->flags, "cudart"), "none"))
        result = watcher_link(workspace, &machine->toolkit, spec->compiler, words, messages);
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

void nvcc_add_options(const struct machine *machine, const struct build_spec *spec,
                      struct tool *tool)
{
    add_common(machine, spec, tool);
    for (size_t i = 0; i < spec->flags.count; i++)
        if (spec->flags.items[i].kind != FLAG_INPUT)
            flags_to_words(&(struct flags){&spec->flags.items[i], 1}, &tool->argv);
}

enum tool_result nvcc_build(const struct workspace *workspace, const struct machine *machine,
                            const struct build_spec *spec, struct buf *messages)
{
    struct tool nvcc = {0};
    enum tool_result result = TOOL_OK;

    add_common(machine, spec, &nvcc);
    include_trace_start(&nvcc, spec->folder);
    flags_to_words(&spec->flags, &nvcc.argv);
    strv_push_all(&nvcc.argv, "-o", spec->output, NULL);
    if (spec->product == BUILD_SHARED_LIBRARY)
        strv_push(&nvcc.argv, "-shared");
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

bool nvcc_start_check(const struct workspace *workspace, const struct machine *machine,
                      const struct build_spec *spec, struct tool *tool)
{
    bool any = false;
    struct flags flags = {0};

    for (size_t i = 0; i < spec->flags.count; i++) {
        struct flag *flag = &spec->flags.items[i];
        bool is_input = flag->kind == FLAG_INPUT;

        if (is_input && !build_is_cuda_source(&spec->flags, flag->value))
            continue;
        flags_extend(&flags, &(struct flags){flag, 1});
        any |= is_input;
    }
    if (any) {
        add_common(machine, spec, tool);
        flags_to_words(&flags, &tool->argv);
        include_trace_start(tool, spec->folder);
        strv_push_all(&tool->argv, "-c", "-odir", spec->folder, NULL);
        tool_start(workspace->loop, tool);
    }
    flags_release(&flags);
    return any;
}
