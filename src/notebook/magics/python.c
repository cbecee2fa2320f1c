/* Decides which side of the notebook a step is for. */
#include "notebook/magics/python.h"

#include "notebook/magics/nvcc4jupyter_setup.h"
#include "notebook/python/cells.h"
#include "notebook/python/guest.h"
#include "notebook/python/mix_ups.h"
#include "notebook/python/telling.h"

#include <stdlib.h>
#include <string.h>

/* IPython has these too, and only its own can time or capture Python properly. */
static const char WRAPPERS[] = "time timeit capture";

bool magic_py(struct cell *cell, const struct magic_call *call)
{
    if (call->words.count)
        return cell_usage_error(cell, "%%%%py takes nothing on its line; put the code below it.");
    return python_cell_run(cell, call->body);
}

static bool run_line(struct cell *cell, const char *name, const char *arguments, const char *body)
{
    char *text = xasprintf("%s %s\n%s", name, arguments, body);
    bool ok = python_cell_run(cell, (struct cursor){text, 1});

    free(text);
    return ok;
}

static bool run_in_python(struct cell *cell, const struct step *step, struct cursor rest)
{
    if (step->kind == STEP_CODE)
        return python_cell_run(cell, rest);

    char *name = magic_name_of_step(step);
    bool ok = run_line(cell, name, step->arguments, step->kind == STEP_CELL_MAGIC ? rest.at : "");

    free(name);
    return ok;
}

/* What follows the options of %time or %timeit. */
static const char *after_options(const char *line)
{
    while (line[0] == '-' && line[1] && strchr("nrpqotc", line[1])) {
        bool has_value = strchr("nrp", line[1]) && line[2] == ' ';

        for (int words = 0; words <= has_value; words++) {
            line += strcspn(line, " ");
            line += strspn(line, " ");
        }
    }
    return line;
}

/* IPython's %%timeit takes a statement on its line, which the code below it depends on. */
static bool has_set_up(const struct step *step)
{
    const char *line = after_options(step->arguments);

    return text_equal(step->name, "timeit") && *line != '-' &&
           (strchr(line, '=') || strstr(line, "import "));
}

/* The code that the step runs, if it may be of either language; else NULL. */
static const char *unmarked_code(const struct step *step, struct cursor rest)
{
    if (step->kind == STEP_CODE)
        return nvcc4jupyter_setup_is(rest.at) ? NULL : rest.at;
    if (!step->name || !text_is_among(step->name, WRAPPERS))
        return NULL;
    if (step->kind == STEP_LINE_MAGIC)
        rest = (struct cursor){after_options(step->arguments), 1};

    struct step first = steps_next(&rest);
    const char *code = first.kind == STEP_CODE ? rest.at : NULL;

    step_release(&first);
    return code && !strchr(code, ';') && has_set_up(step) ? after_options(step->arguments) : code;
}

static bool run_unmarked(struct cell *cell, const struct step *step, struct cursor rest)
{
    if (!cell->notebook->python.told_of_guess)
        cell_note(cell, "this cell was taken as Python, and so will others be that are Python and "
                        "not CUDA. They share one IPython. %%%%py on the first line says so "
                        "outright, and %%%%cu the opposite.");
    cell->notebook->python.told_of_guess = true;
    return run_in_python(cell, step, rest);
}

static bool run_either(struct cell *cell, const struct step *step, struct cursor rest,
                       const char *code, step_runner *as_cuda)
{
    struct notebook *notebook = cell->notebook;
    bool is_ruled_out = telling_rules_out_cuda(notebook, code);

    if (is_ruled_out && telling_is_python(notebook, code))
        return run_unmarked(cell, step, rest);
    cell->may_run_python = false;

    bool ok = as_cuda(cell, step, rest, NULL);
    enum failure failure = cell->outcome->failure;

    cell->may_run_python = true;
    notebook->python.revision += ok;
    if (!is_ruled_out && (failure == FAILURE_COMPILE || failure == FAILURE_USAGE) &&
        telling_is_python(notebook, code)) {
        outcome_release(cell->outcome);
        return run_unmarked(cell, step, rest);
    }
    if (ok)
        mix_ups_note(cell, code);
    else if (failure == FAILURE_COMPILE)
        mix_ups_explain_undeclared(cell, code);
    return ok;
}

/* Plots are inline from the start, so that line alone needs no Python. */
static bool is_idle_magic(const struct cell *cell, const struct step *step)
{
    return text_equal(step->name, "matplotlib") && text_starts(step->arguments, "inline") &&
           !guest_is_running(cell->notebook);
}

static bool is_ipythons_magic(struct cell *cell, const struct step *step)
{
    char *name = step->name && !magic_of_step(step) ? magic_name_of_step(step) : NULL;
    bool is = name && telling_is_ipythons_magic(cell->notebook, name);

    free(name);
    return is;
}

bool python_or_cuda(struct cell *cell, const struct step *step, struct cursor rest,
                    step_runner *as_cuda)
{
    const char *code = unmarked_code(step, rest);

    if (code)
        return run_either(cell, step, rest, code, as_cuda);
    if (is_ipythons_magic(cell, step))
        return is_idle_magic(cell, step) || run_in_python(cell, step, rest);
    if (step->kind == STEP_HELP && telling_is_pythons_name(cell->notebook, step->arguments))
        return run_line(cell, "%pinfo", step->arguments, "");
    if (!step->arguments || step->kind == STEP_HELP)
        return as_cuda(cell, step, rest, NULL);

    struct step expanded = *step;
    expanded.arguments = python_cell_expand(cell, step->arguments);

    bool ok = as_cuda(cell, &expanded, rest, NULL);
    cell->notebook->python.revision += !text_equal(step->name, "py");
    free(expanded.arguments);
    return ok;
}

bool python_try_magic(struct cell *cell, const struct magic_call *call)
{
    bool ok = cell->may_run_python && run_line(cell, call->magic->name, call->line, "");

    if (cell->outcome->failure != FAILURE_INTERRUPT)
        outcome_release(cell->outcome);
    return ok;
}
