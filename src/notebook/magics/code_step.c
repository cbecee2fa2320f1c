/* Cleans a cell's code, and hands it to notebook/execute. */
#include "notebook/magics/code_step.h"

#include "notebook/execute/code.h"
#include "notebook/live/snippet.h"
#include "notebook/magics/nvcc4jupyter_groups.h"
#include "notebook/magics/nvcc4jupyter_setup.h"
#include "notebook/python/library.h"
#include "notebook/state/comment_flags.h"
#include "notebook/state/state.h"
#include "source/cell/characters.h"
#include "source/cell/mistakes.h"

#include <stdlib.h>

bool code_step_refuse_lost_line_breaks(struct cell *cell, int line)
{
    return outcome_fail(cell->outcome, FAILURE_COMPILE,
                        "%s:%d: this program's line breaks were lost, so a // comment or an "
                        "#include hides the rest of it. Paste it again with its line breaks.",
                        cell->name.text, line);
}

static void add_shared_group(struct cell_build *build, const char *code)
{
    struct buf text = BUF_INIT;

    if (build->options->is_test)
        answers_add_includes(&build->cell->notebook->answers, &text);
    buf_adds(&text, code);
    groups_add_shared(build, buf_text(&text));
    buf_release(&text);
}

static bool build_and_run(struct cell *cell, struct cursor code, const struct options *options)
{
    struct cell_build build;
    struct error err;
    bool is_live;

    if (!settings_is_live(&cell->notebook->settings, &is_live, &err))
        return cell_usage_error(cell, "%s", err.message);
    if (!cell_build_begin(&build, cell, options))
        return false;
    add_shared_group(&build, code.at);

    /* A file that is run by itself has no later cell, and a test shares nothing with one. */
    bool ok = is_live && cell->notebook->standby && !options->is_test
                  ? snippet_run_live(&build, code)
                  : code_run(&build, code);
    cell_build_end(&build);
    return ok;
}

/* `options` is NULL for a cell with no magic, which may yet be run as Python. */
static void keep_for_tests(struct cell *cell, struct cursor code, const struct options *options,
                           bool failed_to_build)
{
    if (cell->is_test ||
        (options ? options->expect_error : failed_to_build && mistakes_is_python(code.at)))
        return;
    answers_add(&cell->notebook->answers, code, cell->name, cell->id, failed_to_build);
}

void code_step_skip(struct cell *cell, struct cursor rest, const struct options *options)
{
    struct step step = steps_next(&rest);

    while (step.kind == STEP_LINE_MAGIC || step.kind == STEP_SHELL || step.kind == STEP_HELP) {
        step_release(&step);
        step = steps_next(&rest);
    }
    if (step.kind == STEP_CODE) {
        char *clean = characters_plain_spaces_in_code(rest.at);

        keep_for_tests(cell, (struct cursor){clean, rest.line}, options, true);
        free(clean);
    }
    step_release(&step);
}

bool code_step_run(struct cell *cell, struct cursor code, const struct options *options)
{
    struct options merged = options ? *options : (struct options){0};
    struct flags own = merged.flags;
    struct strv notes = STRV_INIT;
    int lost = mistakes_lost_line_breaks(code.at);

    if (lost)
        return code_step_refuse_lost_line_breaks(cell, code.line + lost - 1);
    if (nvcc4jupyter_setup_is(code.at))
        return nvcc4jupyter_setup_run(cell, code.at);

    char *clean = characters_plain_spaces_in_code(code.at);
    merged.flags = (struct flags){0};
    comment_flags_merge(clean, &own, &merged.flags, &notes);
    cell_notes(cell, &notes);
    library_advise_on_torch(cell, clean);

    cell->notebook->answers.has_borrowed = false;

    bool ok = build_and_run(cell, (struct cursor){clean, code.line}, &merged);
    keep_for_tests(cell, (struct cursor){clean, code.line}, options,
                   cell->outcome->failure == FAILURE_COMPILE);
    flags_release(&merged.flags);
    strv_release(&notes);
    free(clean);
    return ok;
}
