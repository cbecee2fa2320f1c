/* A cell of CUDA code, from its options to its outcome. */
#include "notebook/magics/cu.h"

#include "notebook/execute/code.h"
#include "notebook/magics/nvcc4jupyter.h"
#include "notebook/magics/nvcc4jupyter_groups.h"
#include "source/cell/characters.h"
#include "source/cell/mistakes.h"

#include <stdlib.h>

static bool refuse_lost_line_breaks(struct cell *cell, int line)
{
    return outcome_fail(cell->outcome, FAILURE_COMPILE,
                        "%s:%d: this program's line breaks were lost, so a // comment or an "
                        "#include hides the rest of it. Paste it again with its line breaks.",
                        cell->name.text, line);
}

bool cu_run_code(struct cell *cell, struct cursor code, const struct options *options)
{
    struct options no_options = {0};
    struct cell_build build;
    int lost = mistakes_lost_line_breaks(code.at);

    if (lost)
        return refuse_lost_line_breaks(cell, code.line + lost - 1);
    if (nvcc4jupyter_is_setup(code.at))
        return nvcc4jupyter_run_setup(cell, code.at);
    if (!cell_build_begin(&build, cell, options ? options : &no_options))
        return false;

    char *clean = characters_plain_spaces_in_code(code.at);
    groups_add_shared(&build, clean);
    bool ok = code_run(&build, (struct cursor){clean, code.line});
    cell_build_end(&build);
    free(clean);
    return ok;
}

bool cu_run(struct cell *cell, struct cursor body, struct options *options)
{
    return cu_settle_expectation(cell, options, dispatch_steps(cell, body, options));
}

bool cu_settle_expectation(struct cell *cell, struct options *options, bool ok)
{
    enum failure failure = cell->outcome->failure;

    if (!options->expect_error || failure == FAILURE_INTERRUPT || failure == FAILURE_USAGE)
        return ok;
    options->expect_error = false;
    if (!failure)
        return cell_usage_error(cell, "--expect-error was given, but nothing failed.");
    cell_show_and_forgive(cell);
    return true;
}

bool magic_cu(struct cell *cell, const struct magic_call *call)
{
    struct options own = {0}, *options = call->options ? call->options : &own;
    struct error err;
    bool ok;

    options->line = call->line;
    if (mistakes_lost_line_breaks(call->line))
        ok = refuse_lost_line_breaks(cell, call->body.line - 1);
    else if (!options_parse(options, &call->words, OPTIONS_CU, &err))
        ok = cell_usage_error(cell, "%s", err.message);
    else
        ok = cu_run(cell, call->body, options);
    options_release(&own);
    return ok;
}
