/* Picks the queued cells to build, and builds one. */
#include "notebook/ahead.h"

#include "base/files.h"
#include "base/support.h"
#include "build/tuning.h"
#include "notebook/building.h"
#include "notebook/notebook.h"
#include "notebook/status.h"
#include "source/characters.h"
#include "source/compose.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Run All's requests are still arriving when the first starts. */
static const double LOOK_SECONDS = 0.03;

enum { FURTHEST = 16, LONGEST_CELL = 256 << 10, MOST_AT_ONCE = 8 };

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
             !options->name;
        step_release(&step);
        step = steps_next(code);
    }
    ok = ok && (step.kind == STEP_CODE || step.kind == STEP_END);
    step_release(&step);
    return ok;
}

static bool is_only_code(const char *cell, bool *is_program)
{
    char *text = characters_unify_lines(cell);
    struct options options = {0};
    struct cursor code;
    bool ok = read_cell(text, &code, &options);

    *is_program = ok && items_has_main(code.at);
    options_release(&options);
    free(text);
    return ok;
}

static struct ahead_build *find(const struct ahead *ahead, const char *cell)
{
    struct hash code = hash_of(cell, strlen(cell));

    for (size_t i = 0; i < ahead->count; i++)
        if (text_equal(ahead->builds[i]->code.hex, code.hex))
            return ahead->builds[i];
    return NULL;
}

static struct ahead_build *add(struct ahead *ahead, const char *cell)
{
    struct ahead_build *build = xcalloc(1, sizeof *build);

    build->code = hash_of(cell, strlen(cell));
    ahead->builds = xgrow(ahead->builds, ahead->count, sizeof(struct ahead_build *));
    return ahead->builds[ahead->count++] = build;
}

static char *cell_path(const struct notebook *notebook, const struct ahead_build *build)
{
    return xasprintf("%s/queued-%.16s", notebook->scratch.path, build->code.hex);
}

static void start(struct notebook *notebook, struct ahead_build *build, const char *cell)
{
    char *path = cell_path(notebook, build);
    bool is_asked = notebook->ahead.execution->output->input == INPUT_ASKED;

    strv_push_all(&build->tool.argv, support_program(), AHEAD_COMMAND, path,
                  is_asked ? "asked" : "none", NULL);
    settings_export(&notebook->settings, &build->tool.env);
    /* So that its scratch folder goes with ours, however it ends. */
    strv_pushf(&build->tool.env, "TMPDIR=%s", notebook->scratch.path);
    build->tool.background = true;
    if (file_write(path, cell, strlen(cell)))
        tool_start(notebook->builder.loop, &build->tool);
    free(path);
}

/* A driver that nobody has open shuts its cards down, and the next program pays to start them. */
static void keep_driver_open(struct notebook *notebook)
{
    struct tool *keeper = &notebook->ahead.driver_keeper;

    if (keeper->argv.count || !notebook->machine.probed || !notebook->machine.gpus.count ||
        text_equal(settings_get(&notebook->settings, SETTING_DEVICE), "cpu"))
        return;
    strv_take(&keeper->argv, support_path("gpu-probe"));
    keeper->gated = true;
    tool_start(notebook->builder.loop, keeper);
}

static size_t running_count(const struct ahead *ahead)
{
    size_t count = 0;

    for (size_t i = 0; i < ahead->count; i++)
        count += tool_is_running(&ahead->builds[i]->tool);
    return count;
}

/* Goes no further than a cell with a magic, which is likely to change what later builds see. */
static void look_at_queue(void *context)
{
    struct notebook *notebook = context;
    struct ahead *ahead = &notebook->ahead;
    /* A build keeps two cores busy. */
    size_t room = tool_core_count() / 2 < MOST_AT_ONCE ? tool_core_count() / 2 : MOST_AT_ONCE;
    const char *cell;
    bool is_program;

    if (ahead->count > 1)
        keep_driver_open(notebook);
    for (size_t i = 0; i < FURTHEST && running_count(ahead) < room &&
                       (cell = ahead->execution->queued(ahead->execution->queue, i));
         i++) {
        if (strnlen(cell, LONGEST_CELL) == LONGEST_CELL)
            return;
        if (find(ahead, cell))
            continue;
        if (!is_only_code(cell, &is_program))
            return;

        struct ahead_build *build = add(ahead, cell);
        if (is_program)
            start(notebook, build, cell);
    }
    ahead->look.deadline = loop_now() + LOOK_SECONDS;
}

static void drop(struct notebook *notebook, struct ahead_build *build)
{
    struct ahead *ahead = &notebook->ahead;
    char *path = cell_path(notebook, build);
    size_t kept = 0;

    for (size_t i = 0; i < ahead->count; i++)
        if (ahead->builds[i] != build)
            ahead->builds[kept++] = ahead->builds[i];
    ahead->count = kept;
    tool_abandon(&build->tool);
    unlink(path);
    free(path);
    free(build);
}

void ahead_begin_cell(struct notebook *notebook, const struct execution *execution)
{
    struct ahead *ahead = &notebook->ahead;
    struct loop *loop = notebook->builder.loop;
    bool unused;

    if (!execution->queued || execution->length >= LONGEST_CELL || tuning_forces_plain() ||
        path_below(notebook->cache, notebook->scratch.path) ||
        !is_only_code(execution->code, &unused))
        return;
    ahead->execution = execution;
    ahead->look = (struct watch){.fd = -1,
                                 .deadline = loop_now() + LOOK_SECONDS,
                                 .callback = look_at_queue,
                                 .context = notebook};
    loop_add(loop, &ahead->look);

    struct ahead_build *own = find(ahead, execution->code);
    struct status status;

    status_begin(&status, loop, execution->output);
    if (!own)
        add(ahead, execution->code);
    else if (own->tool.job)
        tool_wait(&own->tool);
    status_end(&status);
}

void ahead_end_cell(struct notebook *notebook, bool run_goes_on)
{
    struct ahead *ahead = &notebook->ahead;
    const struct execution *execution = ahead->execution;
    struct ahead_build *own = execution ? find(ahead, execution->code) : NULL;

    run_goes_on &= execution && execution->queued(execution->queue, 0);

    if (own)
        drop(notebook, own);
    while (!run_goes_on && ahead->count)
        drop(notebook, ahead->builds[0]);
    if (!ahead->count)
        tool_abandon(&ahead->driver_keeper);
    loop_remove(notebook->builder.loop, &ahead->look);
    ahead->execution = NULL;
}

void ahead_release(struct notebook *notebook)
{
    ahead_end_cell(notebook, false);
    free(notebook->ahead.builds);
}

/* As code.c first tries a program: as it was written. Nothing is shown. */
bool notebook_build_ahead(struct notebook *notebook, const char *cell_text, bool input_is_asked)
{
    char *text = characters_unify_lines(cell_text);
    struct output output = {.input = input_is_asked ? INPUT_ASKED : INPUT_NONE};
    struct options options = {0};
    struct outcome outcome = {0};
    struct building building;
    struct cursor code;
    struct cell cell;

    cell_begin(&cell, notebook, &(struct execution){.output = &output}, text, "", &outcome);

    bool ok = read_cell(text, &code, &options) && building_begin(&building, &cell, &options);
    if (ok) {
        char *clean = characters_plain_spaces_in_code(code.at);
        char *source = compose_as_written((struct cursor){clean, code.line}, cell.name);

        building.is_for_later = true;
        ok = building_try(&building, source, BUILD_PROGRAM) == FAILURE_NONE;
        building_end(&building);
        free(source);
        free(clean);
    }
    outcome_release(&outcome);
    options_release(&options);
    free(text);
    return ok;
}
