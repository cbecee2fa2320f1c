/* Finds what each step of a cell calls, and calls it. */
#include "notebook/magics/dispatch.h"

#include "notebook/assist/help.h"
#include "notebook/magics/code_step.h"
#include "notebook/magics/python.h"
#include "notebook/magics/shell.h"
#include "source/cell/mistakes.h"
#include "source/cell/words.h"

#include <stdlib.h>
#include <string.h>

/* Cell magics can wrap one another, and each does so by calling us. */
enum { DEEPEST_WRAPPING = 16 };

/* The right name with the wrong number of percent signs is the nearest of all. */
static bool refuse_unknown(struct cell *cell, const char *name)
{
    struct nearest nearest = {.typed = name};
    char *other = text_starts(name, "%%") ? xstrdup(name + 1) : xasprintf("%%%s", name);

    if (magic_find(other))
        nearest_offer(&nearest, magic_find(other)->name);
    free(other);
    for (size_t i = 0; i < magic_count; i++)
        nearest_offer(&nearest, magic_table[i].name);
    return cell_usage_error(cell, "Unknown magic %.100s.%s %%lsmagic lists them all.", name,
                            nearest_hint(&nearest));
}

static bool run_magic(struct cell *cell, const struct step *step, struct cursor body,
                      struct options *options)
{
    char *name = magic_name_of_step(step);
    struct magic_call call = {magic_find(name), step->arguments, STRV_INIT, body, options};
    struct error err;
    bool ok;

    cell->depth++;
    if (!call.magic)
        ok = refuse_unknown(cell, name);
    else if (cell->depth > DEEPEST_WRAPPING)
        ok = cell_usage_error(cell, "Line %d: too many cell magics in one cell.", step->line);
    else if (call.magic->arguments == ARGUMENTS_OPTIONS && mistakes_is_code_not_options(call.line))
        ok = cell_usage_error(
            cell, "Line %d: the line of %s takes only options. Start the code on the next line.",
            step->line, name);
    else if (!call.magic->raw && !words_split(call.line, &call.words, &err))
        ok = cell_usage_error(cell, "%s", err.message);
    else
        ok = call.magic->run(cell, &call);
    cell->depth--;
    strv_release(&call.words);
    free(name);
    return ok;
}

static bool run_step(struct cell *cell, const struct step *step, struct cursor rest,
                     struct options *options)
{
    switch (step->kind) {
    case STEP_CODE:
        return code_step_run(cell, rest, options);
    case STEP_SHELL:
        return shell_run_line(cell, step->arguments);
    case STEP_HELP:
        return help_show(cell, step->arguments);
    case STEP_END:
        /* Flags are checked even with no code, and the files among them may be the program. */
        return !options || !options->flags.count || code_step_run(cell, rest, options);
    default:
        return run_magic(cell, step, rest, options);
    }
}

bool dispatch_steps(struct cell *cell, struct cursor cursor, struct options *options)
{
    bool ok = true, done = false;

    while (ok && !done) {
        struct step step = steps_next(&cursor);

        done = step.kind == STEP_END || step.kind == STEP_CODE || step.kind == STEP_CELL_MAGIC;
        if (loop_interrupted(cell->notebook->workspace.loop))
            ok = cell_interrupted(cell);
        else if (cell->may_run_python && !options)
            ok = python_or_cuda(cell, &step, cursor, run_step);
        else
            ok = run_step(cell, &step, cursor, options);
        if (!ok && !done && cell->outcome->failure != FAILURE_INTERRUPT)
            code_step_skip(cell, cursor, options);
        step_release(&step);
    }
    return ok;
}
