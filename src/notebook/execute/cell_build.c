/* Builds a cell's source with the notebook's settings, and shows what came of it. */
#include "notebook/execute/cell_build.h"

#include "base/files.h"
#include "base/hash.h"
#include "cache/reuse.h"
#include "notebook/execute/mode.h"
#include "notebook/state/busy_line.h"
#include "process/stdin_probe.h"
#include "report/failure/diagnostics.h"
#include "source/cell/mistakes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool prepare_modes(struct cell_build *build, struct error *err)
{
    const struct mode *const *table = build->cell->notebook->modes;
    size_t known = 0, wanted = 0;

    while (table[known])
        known++;
    build->modes = xcalloc(known + 1, sizeof(struct mode *));
    for (size_t i = 0; i < known; i++) {
        if (!table[i]->is_wanted(build))
            continue;
        build->modes[wanted++] = table[i];
        build->needs_executable |= table[i]->needs_executable;
        build->needs_all_code |= table[i]->needs_all_code;
        if (table[i]->before_build && !table[i]->before_build(build, err))
            return false;
    }
    return true;
}

static bool prepare(struct cell_build *build, struct error *err)
{
    struct notebook *notebook = build->cell->notebook;
    const struct options *options = build->options;
    bool go_on;

    if (!reuse_check_settings(err) ||
        !settings_continue_on_error(&notebook->settings, &go_on, err) ||
        !settings_flags(&notebook->settings, &options->flags, &build->flags, err) ||
        !options_check_flags(&notebook->machine, &build->flags, err) || !prepare_modes(build, err))
        return false;

    char *here = getcwd(NULL, 0);
    free(here);
    if (!here)
        return error_set(err, "The notebook's folder no longer exists. Choose another with %%cd.");
    build->folder = scratch_subfolder(notebook->scratch.path, err);
    return build->folder != NULL;
}

/* Through a link, whose name is safe in nvcc's shell and the same in every build. */
void cell_build_search_headers_in(struct cell_build *build, const char *folder, bool angled_too)
{
    char *target = realpath(folder, NULL);

    if (!target)
        return;

    char *link = xasprintf("%s/headers-%.16s", build->cell->notebook->scratch.path,
                           hash_of(target, strlen(target)).hex);
    char *option = xasprintf("-iquote%s", link);
    if (symlink(target, link) == 0 || errno == EEXIST)
        flags_add(&build->flags, angled_too ? "I" : "Xcompiler", angled_too ? link : option);
    free(target);
    free(option);
    free(link);
}

static bool may_lack_quotes(const struct options *options)
{
    return options->launcher && !strchr(options->launcher, ' ') &&
           !text_equal(options->launcher, "off") && options->flags.count;
}

bool cell_build_begin(struct cell_build *build, struct cell *cell, const struct options *options)
{
    struct error err;

    *build = (struct cell_build){.cell = cell, .options = options};
    if (!site_choose(&build->site, cell,
                     options->runs_here || options->is_aside ? "off" : options->launcher,
                     options->device, &build->target)) {
        site_release(&build->site);
        return false;
    }
    if (!prepare(build, &err)) {
        cell_build_end(build);
        return cell_usage_error(
            cell, "%s%s", err.message,
            may_lack_quotes(options)
                ? "\nA launcher's own options go with it in quotes: --launcher \"mpirun -np 2\"."
                : "");
    }
    build->program = path_join(build->folder, "program");
    build->needs_executable |= build->site.launcher.count;
    if (options->header_folder)
        cell_build_search_headers_in(build, options->header_folder, false);
    return true;
}

static bool write_source(struct cell_build *build, const char *source)
{
    /* The name is in the cache's key, and Python's build must be found from any cell. */
    struct cell_name name = build->is_for_python ? cell_name_of("") : build->cell->name;
    char *path =
        xasprintf("%s/%s.%s", build->folder, name.text, build->is_plain_cpp ? "cpp" : "cu");
    bool ok = file_write(path, source, strlen(source));

    if (ok)
        flags_add_input(&build->compilation.spec.flags, path);
    else
        buf_addf(&build->compilation.messages, "error: cannot write to the temporary folder: %s\n",
                 strerror(errno));
    free(path);
    return ok;
}

static void add_flags(struct cell_build *build, enum build_product product)
{
    struct flags *flags = &build->compilation.spec.flags;

    for (size_t i = 0; i < build->flags.count; i++)
        if (product != BUILD_OBJECT || build->flags.items[i].kind != FLAG_INPUT)
            flags_extend(flags, &(struct flags){&build->flags.items[i], 1});
    flags_extend(flags, &build->own_flags);
}

/* Whether the program may be linked for the loader. */
static bool may_load(const struct cell_build *build)
{
    return !build->needs_executable && build->target.device->may_load &&
           build->target.device->may_load();
}

/* Whether a blocked read can be seen on a launcher's node is not known here. */
static bool must_announce_input(const struct cell_build *build, enum build_product product)
{
    if (product == BUILD_SHARED_LIBRARY)
        return false;
    return build->site.launcher.count ||
           ((build->cell->output.input == INPUT_ASKED || product == BUILD_LIVE_MODULE) &&
            !stdin_probe_works());
}

static enum failure compile(struct cell_build *build, const char *source)
{
    for (const struct mode **mode = build->modes; *mode; mode++)
        if ((*mode)->compile_instead)
            return (*mode)->compile_instead(build, source);
    return compilation_run(&build->compilation);
}

enum failure cell_build_try(struct cell_build *build, const char *source,
                            enum build_product product)
{
    struct notebook *notebook = build->cell->notebook;
    struct busy_line line;

    compilation_release(&build->compilation);
    build->compilation = (struct compilation){
        .workspace = &notebook->workspace,
        .standby = notebook->standby,
        .target = &build->target,
        .spec = {.product = product,
                 .output = build->program,
                 .checks = build->options->checks,
                 .check_tool = build->options->check_tool,
                 .announce_input = must_announce_input(build, product),
                 .is_for_python = build->is_for_python,
                 .only_into_cache = build->is_for_later,
                 .may_be_loadable = product == BUILD_PROGRAM && may_load(build)},
        .on_compiling = build->on_compiling,
        .context = build,
    };
    build->failure = FAILURE_COMPILE;
    if (!source || write_source(build, source)) {
        add_flags(build, product);
        busy_line_begin(&line, notebook->workspace.loop, build->cell->client);
        build->failure = compile(build, source);
        busy_line_end(&line);
    }
    return build->failure;
}

static bool fail_to_compile(struct cell *cell, const char *messages, struct cursor code)
{
    struct buf text = BUF_INIT, lookalike = BUF_INIT;
    int line = mistakes_lookalike(code.at, &lookalike);

    if (mistakes_is_python(code.at)) {
        buf_adds(&text, "This looks like Python, but it was built as CUDA C++. Python goes in a "
                        "cell of its own, with no %%cu above it.\n");
    } else {
        if (line)
            buf_addf(&text, "%s:%d: error: %s\n", cell->name.text, code.line + line - 1,
                     lookalike.data);
        buf_adds(&text, *messages ? messages : "The compiler failed without a message.\n");
        diagnostics_advise(messages, &text);
    }

    char *first_error = diagnostics_find_error(text.data, NULL);
    if (first_error)
        buf_adds(&cell->outcome->summary, first_error);
    outcome_fail(cell->outcome, FAILURE_COMPILE, "%s", text.data);
    free(first_error);
    buf_release(&lookalike);
    buf_release(&text);
    return false;
}

static const char *text_of_cell(const void *labels, const char *name)
{
    const struct label *label = labels_find(labels, name);

    return label ? label->text : NULL;
}

bool cell_build_report(struct cell_build *build, struct cursor code)
{
    struct cell *cell = build->cell;
    struct diagnostics_rules rules = {cell->notebook->scratch.path, cell->name.text, text_of_cell,
                                      &cell->notebook->labels};
    struct buf messages = BUF_INIT;

    if (build->failure == FAILURE_INTERRUPT)
        return outcome_fail(cell->outcome, FAILURE_INTERRUPT, "The build was interrupted.");
    cell_notes(cell, &build->compilation.notes);
    for (const struct mode **mode = build->modes; *mode; mode++)
        if ((*mode)->after_build && !(*mode)->after_build(build))
            return false;
    diagnostics_tidy(buf_text(&build->compilation.messages), &rules, &messages);
    if (build->failure == FAILURE_USAGE)
        cell_usage_error(cell, "%s", buf_text(&messages));
    else if (build->failure)
        fail_to_compile(cell, buf_text(&messages), code);
    else if (cell->is_test && messages.length)
        cell_note(cell, "the compiler's warnings do not fail a test.\n%s", messages.data);
    else
        cell_warn(cell, buf_text(&messages));
    buf_release(&messages);
    return !build->failure;
}

void cell_build_end(struct cell_build *build)
{
    for (const struct mode **mode = build->modes; mode && *mode; mode++)
        if ((*mode)->end)
            (*mode)->end(build);
    if (build->runner)
        build->runner->close(build->runner);
    compilation_release(&build->compilation);
    site_release(&build->site);
    flags_release(&build->flags);
    flags_release(&build->own_flags);
    free(build->modes);
    if (build->folder)
        folder_remove(build->folder);
    free(build->folder);
    free(build->program);
}

void cell_build_export(const struct notebook *notebook, struct strv *env)
{
    settings_export(&notebook->settings, env);
    /* So that its scratch folder goes with ours, however it ends. */
    strv_pushf(env, "TMPDIR=%s", notebook->scratch.path);
}
