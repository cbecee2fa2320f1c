/* Picks the queued cells to build, and builds one. */
#include "notebook/execute/prebuild.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/installed.h"
#include "cache/reuse.h"
#include "notebook/execute/cell_build.h"
#include "notebook/state/busy_line.h"
#include "notebook/state/comment_flags.h"
#include "source/cell/characters.h"
#include "source/compose/compose.h"
#include "source/compose/split.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Run All's requests are still arriving when the first starts. */
static const double LOOK_SECONDS = 0.03;

enum { FURTHEST = 16, LONGEST_CELL = 256 << 10, MOST_AT_ONCE = 8 };

struct prebuild {
    struct hash code;
    struct tool tool; /* never started for a cell that is no program */
};

struct prebuilds {
    const struct execution *execution; /* of the cell that is running */
    struct prebuild **builds;
    size_t count;
    struct watch look;
};

static void add_comment_flags(const char *code, struct options *options)
{
    struct flags merged = {0};
    struct strv unused = STRV_INIT;

    comment_flags_merge(code, &options->flags, &merged, &unused);
    flags_release(&options->flags);
    options->flags = merged;
    strv_release(&unused);
}

/* A cell of code alone, which can change no setting. Fills in where the code is, and its options.
 */
static bool read_cell(const char *text, struct cursor *code, struct options *options)
{
    struct error unused;

    *code = (struct cursor){text, 1};

    struct step step = steps_next(code);
    bool is_cuda = text_equal(step.name, "cuda"), ok = true;

    if (step.kind == STEP_CELL_MAGIC && (is_cuda || text_equal(step.name, "cu"))) {
        ok = options_parse_line(options, step.arguments, is_cuda ? OPTIONS_CUDA : OPTIONS_CU,
                                &unused) &&
             !options->name && !options->sweep.count && !options->launcher && !options->is_test;
        step_release(&step);
        step = steps_next(code);
    }
    ok = ok && (step.kind == STEP_CODE || step.kind == STEP_END);
    step_release(&step);
    if (ok)
        add_comment_flags(code->at, options);
    return ok;
}

static bool is_only_code(const char *cell, bool *is_program)
{
    char *text = characters_unify_lines(cell);
    struct options options = {0};
    struct cursor code;
    bool ok = read_cell(text, &code, &options);

    *is_program = ok && split_has_main(code.at);
    options_release(&options);
    free(text);
    return ok;
}

static struct prebuild *find(const struct prebuilds *prebuilds, const char *cell)
{
    struct hash code = hash_of(cell, strlen(cell));

    for (size_t i = 0; i < prebuilds->count; i++)
        if (text_equal(prebuilds->builds[i]->code.hex, code.hex))
            return prebuilds->builds[i];
    return NULL;
}

static struct prebuild *add(struct prebuilds *prebuilds, const char *cell)
{
    struct prebuild *build = xcalloc(1, sizeof *build);

    build->code = hash_of(cell, strlen(cell));
    prebuilds->builds = xgrow(prebuilds->builds, prebuilds->count, sizeof(struct prebuild *));
    return prebuilds->builds[prebuilds->count++] = build;
}

static char *cell_path(const struct notebook *notebook, const struct prebuild *build)
{
    return xasprintf("%s/queued-%.16s", notebook->scratch.path, build->code.hex);
}

static void start(struct notebook *notebook, struct prebuild *build, const char *cell)
{
    char *path = cell_path(notebook, build);
    bool is_asked = notebook->prebuilds->execution->output->input == INPUT_ASKED;

    strv_push_all(&build->tool.argv, installed_program(), PREBUILD_COMMAND, path,
                  is_asked ? "asked" : "none", NULL);
    cell_build_export(notebook, &build->tool.env);
    build->tool.background = true;
    if (file_write(path, cell, strlen(cell)))
        tool_start(notebook->workspace.loop, &build->tool);
    free(path);
}

static size_t running_count(const struct prebuilds *prebuilds)
{
    size_t count = 0;

    for (size_t i = 0; i < prebuilds->count; i++)
        count += tool_is_running(&prebuilds->builds[i]->tool);
    return count;
}

/* Goes no further than a cell with a magic, which is likely to change what later builds see. */
static void look_at_queue(void *context)
{
    struct notebook *notebook = context;
    struct prebuilds *prebuilds = notebook->prebuilds;
    /* A build keeps two cores busy. */
    size_t room = tool_core_count() / 2 < MOST_AT_ONCE ? tool_core_count() / 2 : MOST_AT_ONCE;
    const char *cell;
    bool is_program;

    if (prebuilds->count > 1)
        standby_expect_programs(notebook->standby, &notebook->machine,
                                settings_device(&notebook->settings));
    for (size_t i = 0; i < FURTHEST && running_count(prebuilds) < room &&
                       (cell = prebuilds->execution->queued(prebuilds->execution->queue, i));
         i++) {
        if (strnlen(cell, LONGEST_CELL) == LONGEST_CELL)
            return;
        if (find(prebuilds, cell))
            continue;
        if (!is_only_code(cell, &is_program))
            return;

        struct prebuild *build = add(prebuilds, cell);
        if (is_program)
            start(notebook, build, cell);
    }
    prebuilds->look.deadline = loop_now() + LOOK_SECONDS;
}

static void drop(struct notebook *notebook, struct prebuild *build)
{
    struct prebuilds *prebuilds = notebook->prebuilds;
    char *path = cell_path(notebook, build);
    size_t kept = 0;

    for (size_t i = 0; i < prebuilds->count; i++)
        if (prebuilds->builds[i] != build)
            prebuilds->builds[kept++] = prebuilds->builds[i];
    prebuilds->count = kept;
    tool_abandon(&build->tool);
    unlink(path);
    free(path);
    free(build);
}

/* Each process would queue a job of its own to learn what to build for. */
static bool has_launcher(const struct notebook *notebook)
{
    const char *launcher = settings_get(&notebook->settings, SETTING_LAUNCHER);

    return launcher && strcasecmp(launcher, "off") != 0;
}

void prebuild_begin_cell(struct notebook *notebook, const struct execution *execution)
{
    if (!notebook->prebuilds)
        notebook->prebuilds = xcalloc(1, sizeof *notebook->prebuilds);

    struct prebuilds *prebuilds = notebook->prebuilds;
    struct loop *loop = notebook->workspace.loop;
    bool unused;

    if (!execution->queued || execution->length >= LONGEST_CELL || reuse_is_off() ||
        notebook->debugger.is_on || has_launcher(notebook) ||
        path_below(notebook->cache, notebook->scratch.path) ||
        !is_only_code(execution->code, &unused))
        return;
    prebuilds->execution = execution;
    prebuilds->look = (struct watch){.fd = -1,
                                     .deadline = loop_now() + LOOK_SECONDS,
                                     .callback = look_at_queue,
                                     .context = notebook};
    loop_add(loop, &prebuilds->look);

    struct prebuild *own = find(prebuilds, execution->code);
    struct busy_line line;

    busy_line_begin(&line, loop, execution->output);
    if (!own)
        add(prebuilds, execution->code);
    else if (own->tool.job)
        tool_wait(&own->tool);
    busy_line_end(&line);
}

void prebuild_end_cell(struct notebook *notebook, bool run_goes_on)
{
    struct prebuilds *prebuilds = notebook->prebuilds;
    const struct execution *execution = prebuilds->execution;
    struct prebuild *own = execution ? find(prebuilds, execution->code) : NULL;

    run_goes_on &= execution && execution->queued(execution->queue, 0);

    if (own)
        drop(notebook, own);
    while (!run_goes_on && prebuilds->count)
        drop(notebook, prebuilds->builds[0]);
    if (!prebuilds->count)
        standby_expect_nothing(notebook->standby);
    loop_remove(notebook->workspace.loop, &prebuilds->look);
    prebuilds->execution = NULL;
}

void prebuild_release(struct notebook *notebook)
{
    if (!notebook->prebuilds)
        return;
    prebuild_end_cell(notebook, false);
    free(notebook->prebuilds->builds);
    free(notebook->prebuilds);
}

/* As code.c first tries a program: as it was written. Nothing is shown. */
bool prebuild_cell(struct notebook *notebook, const char *cell_text, bool input_is_asked)
{
    char *text = characters_unify_lines(cell_text);
    struct output output = {.input = input_is_asked ? INPUT_ASKED : INPUT_NONE};
    struct options options = {0};
    struct outcome outcome = {0};
    struct cell_build build;
    struct cursor code;
    struct cell cell;

    cell_begin(&cell, notebook, &(struct execution){.output = &output}, text, "", &outcome);

    bool ok = read_cell(text, &code, &options) && cell_build_begin(&build, &cell, &options);
    if (ok) {
        char *clean = characters_plain_spaces_in_code(code.at);
        char *source = compose_as_written((struct cursor){clean, code.line}, cell.name);

        build.is_for_later = true;
        ok = cell_build_try(&build, source, BUILD_PROGRAM) == FAILURE_NONE;
        cell_build_end(&build);
        free(source);
        free(clean);
    }
    cell_end(&cell);
    outcome_release(&outcome);
    options_release(&options);
    free(text);
    return ok;
}
