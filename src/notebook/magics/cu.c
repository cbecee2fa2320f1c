/* A cell of CUDA code, from its options to its outcome. */
#include "notebook/magics/cu.h"

#include "notebook/magics/code_step.h"
#include "notebook/magics/dispatch.h"
#include "notebook/state/circumstances.h"
#include "source/cell/mistakes.h"

#include <stdlib.h>

/* With the build, that stays within the 30 s after which nbgrader interrupts a cell. */
static const double TEST_SECONDS = 10;

static bool run_test(struct cell *cell, struct cursor body, struct options *options)
{
    struct circumstances own;
    struct error err;

    cell->is_test = true;
    if (options->expect_error || options->sweep.count)
        return cell_usage_error(cell, "--test does not go with %s.",
                                options->expect_error ? "--expect-error" : "--sweep");
    if (options->checks == CHECKS_DEFAULT)
        options->checks = CHECKS_ALL;
    if (options->timeout == 0)
        options->timeout = TEST_SECONDS;

    bool ok = circumstances_set_aside(cell->notebook, &own, &err)
                  ? dispatch_steps(cell, body, options)
                  : cell_usage_error(cell, "%s", err.message);
    circumstances_restore(cell->notebook, &own);
    return ok;
}

bool cu_run(struct cell *cell, struct cursor body, struct options *options)
{
    if (options->is_test)
        return run_test(cell, body, options);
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
