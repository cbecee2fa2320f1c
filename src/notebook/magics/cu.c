/* A cell of CUDA code, from its options to its outcome. */
#include "notebook/magics/cu.h"

#include "notebook/magics/code_step.h"
#include "notebook/magics/dispatch.h"
#include "source/cell/mistakes.h"

#include <stdlib.h>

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
        ok = code_step_refuse_lost_line_breaks(cell, call->body.line - 1);
    else if (!options_parse(options, &call->words, OPTIONS_CU, &err))
        ok = cell_usage_error(cell, "%s", err.message);
    else
        ok = cu_run(cell, call->body, options);
    options_release(&own);
    return ok;
}
