/* The work that depends only on a build's flags and headers. It lives in a folder of its own. */
#include "device/gpu/staged/header_set.h"

#include "base/files.h"
#include "base/scratch.h"
#include "cache/file_facts.h"
#include "compile/include_trace.h"
#include "compile/nvcc_command.h"
#include "source/cxx/prelude.h"

#include <stdlib.h>
#include <string.h>

enum { TRACED, DEFINED, LISTING_COUNT };

static const char *const side_names[] = {"host", "device"};
static const char HOST_HEADERS[] = "unit.headers.h";

struct header_set *header_set_new(const struct workspace *workspace, const struct machine *machine,
                                  const struct build_spec *spec, const char *key)
{
    struct header_set *header_set = xcalloc(1, sizeof *header_set);
    struct build_spec asked = *spec;
    struct tool nvcc = {0};
    struct error unused;
    bool is_object = spec->product == BUILD_OBJECT;

    header_set->key = xstrdup(key);
    asked.folder = header_set->folder = scratch_subfolder(workspace->scratch, &unused);
    if (asked.folder) {
        nvcc_command_with_options(machine, &asked, &nvcc);
        strv_push_all(&nvcc.argv, "--dryrun", "--keep", "--keep-dir", asked.folder, "-o", NULL);
        strv_take(&nvcc.argv, path_join(asked.folder, is_object ? PLAN_OBJECT : PLAN_PROGRAM));
        strv_take(&nvcc.argv, path_join(asked.folder, PLAN_SOURCE));
        if (is_object)
            strv_push(&nvcc.argv, "-c");
    }
    if (!asked.folder || tool_run(workspace->loop, &nvcc) != TOOL_OK ||
        !plan_read(&header_set->plan, buf_text(&nvcc.output), asked.folder) ||
        is_object != !header_set->plan.commands[STAGE_LINK].count) {
        header_set_free(header_set);
        header_set = NULL;
    }
    tool_release(&nvcc);
    return header_set;
}

void header_set_free(struct header_set *header_set)
{
    tool_abandon(&header_set->precompiler);
    if (header_set->folder)
        folder_remove(header_set->folder);
    plan_release(&header_set->plan);
    json_decref(header_set->facts);
    set_release(&header_set->files);
    free(header_set->folder);
    free(header_set->key);
    free(header_set);
}

static char *macros_path(const struct header_set *header_set, enum side side)
{
    return xasprintf("%s/unit.%s-macros.h", header_set->folder, side_names[side]);
}

char *header_set_headers_path(const struct header_set *header_set, enum side side)
{
    return xasprintf("%s/unit.%s-headers", header_set->folder, side_names[side]);
}

static bool digest(struct header_set *header_set, enum side side, const struct tool *listings)
{
    struct buf outputs[LISTING_COUNT] = {0}, text = BUF_INIT, macros = BUF_INIT;
    char *path = macros_path(header_set, side),
         *headers = header_set_headers_path(header_set, side);
    bool ok = true;

    for (int i = 0; i < LISTING_COUNT; i++)
        ok &= !listings[i].output.length &&
              file_read(*plan_preprocessed(&listings[i].argv), &outputs[i]);
    ok = ok &&
         prelude_digest(buf_text(&outputs[TRACED]), buf_text(&outputs[DEFINED]), &text, &macros) &&
         file_write(path, buf_text(&macros), macros.length) &&
         file_write(headers, text.data, text.length);
    for (int i = 0; i < LISTING_COUNT; i++) {
        folder_remove(*plan_preprocessed(&listings[i].argv));
        buf_release(&outputs[i]);
    }
    buf_release(&macros);
    buf_release(&text);
    free(headers);
    free(path);
    return ok;
}

static bool is_system_header(const struct machine *machine, const char *file)
{
    char *real = realpath(file, NULL);
    bool is_system = real && path_below(real, machine->toolkit.include_folder);

    for (size_t i = 0; i < machine->compiler.include_folders.count; i++)
        is_system |= path_below(file, machine->compiler.include_folders.items[i]) != NULL;
    free(real);
    return is_system;
}

/* No listing shows which names are poisoned. The system's headers poison only their own. */
static bool poisons_names(const struct machine *machine, const struct set *files)
{
    bool found = false;

    SET_FOREACH(files, file) {
        struct buf text = BUF_INIT;

        if (!is_system_header(machine, file) && file_read(file, &text))
            found |= text_has_word(buf_text(&text), "poison");
        buf_release(&text);
    }
    return found;
}

bool header_set_add_prelude(struct header_set *header_set, const struct workspace *workspace,
                            const struct machine *machine, const struct build_spec *spec,
                            const char *prelude)
{
    struct tool tools[SIDE_COUNT * LISTING_COUNT] = {0};
    char *source = path_join(header_set->folder, PLAN_SOURCE);
    double start = file_facts_now();

    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        char *output = xasprintf("%s/unit.%zu.ii", header_set->folder, i);

        plan_fill(&header_set->plan, STAGE_PREPROCESS(i / LISTING_COUNT), header_set->folder,
                  &tools[i]);
        xreplace(plan_preprocessed(&tools[i].argv), output);
        strv_push(&tools[i].argv, i % LISTING_COUNT == TRACED ? "-dD" : "-dM");
        if (i % LISTING_COUNT == TRACED)
            include_trace_start(&tools[i], header_set->folder);
        free(output);
    }

    bool ok = file_write(source, prelude, strlen(prelude)) &&
              tool_run_all(workspace->loop, tools, COUNT_OF(tools)) == TOOL_OK &&
              digest(header_set, SIDE_HOST, tools) &&
              digest(header_set, SIDE_DEVICE, tools + LISTING_COUNT);
    /* A backtrace takes any file that exists for the user's own. */
    folder_remove(source);
    if (ok)
        include_trace_collect(header_set->folder, &header_set->files);
    if (ok && !poisons_names(machine, &header_set->files)) {
        header_set->facts =
            include_trace_facts(workspace, machine, &spec->flags, &header_set->files, start);
    }
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        tool_release(&tools[i]);
    free(source);
    return header_set->facts != NULL;
}

/* nvcc's own -include comes before any of the user's. */
void header_set_resume(const struct header_set *header_set, enum side side, struct strv *command)
{
    char **header = plan_word(command, "cuda_runtime.h");

    free(*header);
    *header = macros_path(header_set, side);
}

static bool has_pragma_once(const char *text)
{
    for (const char *at = text; (at = strstr(at, "pragma")); at++)
        if (text_starts(at + strlen("pragma") + strspn(at + strlen("pragma"), " \t"), "once"))
            return true;
    return false;
}

/*
 * An include guard is a macro, and so is restored. That a file was read once already is not, and
 * nor is what push_macro has put aside.
 */
bool header_set_resumed_well(const struct header_set *header_set, const struct set *files)
{
    struct set prelude_names = {0};
    bool ok = true;

    SET_FOREACH(&header_set->files, file)
        set_add(&prelude_names, path_name(file));
    SET_FOREACH(files, file) {
        struct buf text = BUF_INIT;

        file_read(file, &text);
        ok &= !prelude_is_popped_by(buf_text(&text)) &&
              !(set_has(&prelude_names, path_name(file)) && has_pragma_once(buf_text(&text)));
        buf_release(&text);
    }
    set_release(&prelude_names);
    return ok;
}

void header_set_fill_compiler(const struct header_set *header_set, const char *folder,
                              struct tool *tool)
{
    plan_fill(&header_set->plan, STAGE_COMPILE, folder, tool);
    strv_push(&tool->argv, "-pipe");
    /* A program may become a shared object, and should call its own functions as directly. */
    if (header_set->plan.commands[STAGE_LINK].count)
        strv_push_all(&tool->argv, "-fPIC", "-fno-semantic-interposition", NULL);
}

static void look_at_precompiler(struct header_set *header_set)
{
    struct tool *tool = &header_set->precompiler;

    if (header_set->precompiled == PRECOMPILED_BUILDING && !tool_is_running(tool))
        header_set->precompiled =
            tool_wait(tool) == TOOL_OK && !tool->output.length ? PRECOMPILED : PRECOMPILED_FAILED;
}

/* Named by its text, since a precompiler that was given up may still be writing. */
static char *host_headers_path(const struct header_set *header_set)
{
    return xasprintf("%s/%.16s/%s", header_set->folder, header_set->host_headers.hex, HOST_HEADERS);
}

static void forget_host_headers(struct header_set *header_set)
{
    char *path = host_headers_path(header_set), *folder = path_parent(path);

    tool_abandon(&header_set->precompiler);
    if (header_set->host_headers.hex[0])
        folder_remove(folder);
    free(folder);
    free(path);
}

char *header_set_precompiled(struct header_set *header_set, const char *text, size_t length)
{
    struct hash hash = hash_of(text, length);

    look_at_precompiler(header_set);
    if (text_equal(hash.hex, header_set->host_headers.hex))
        return header_set->precompiled == PRECOMPILED ? host_headers_path(header_set) : NULL;
    forget_host_headers(header_set);
    header_set->host_headers = hash;

    char *path = host_headers_path(header_set), *folder = path_parent(path);
    header_set->precompiled = folder_create(folder, 0700) && file_write(path, text, length)
                                  ? PRECOMPILED_NOT
                                  : PRECOMPILED_FAILED;
    free(folder);
    free(path);
    return NULL;
}

void header_set_precompile(struct header_set *header_set, struct loop *loop)
{
    struct tool *tool = &header_set->precompiler;

    if (!header_set->host_headers.hex[0] || header_set->precompiled != PRECOMPILED_NOT)
        return;

    char *path = host_headers_path(header_set), *output = xasprintf("%s.gch", path);
    header_set_fill_compiler(header_set, header_set->folder, tool);
    plan_drop_word(&tool->argv, "/" PLAN_HOST_CODE);
    xreplace(plan_word(&tool->argv, "/" PLAN_OBJECT), output);
    strv_push_all(&tool->argv, "-x", "c++-header", path, NULL);
    tool->background = true;
    tool_start(loop, tool);
    header_set->precompiled = PRECOMPILED_BUILDING;
    free(output);
    free(path);
}
