/* Cleans a cell's code, and hands it to notebook/execute. */
#include "notebook/magics/code_step.h"

#include "notebook/execute/code.h"
#include "notebook/magics/nvcc4jupyter_groups.h"
#include "notebook/magics/nvcc4jupyter_setup.h"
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

bool code_step_run(struct cell *cell, struct cursor code, const struct options *options)
{
    struct options no_options = {0};
    struct cell_build build;
    int lost = mistakes_lost_line_breaks(code.at);

    if (lost)
        return code_step_refuse_lost_line_breaks(cell, code.line + lost - 1);
    if (nvcc4jupyter_setup_is(code.at))
        return nvcc4jupyter_setup_run(cell, code.at);
    if (!cell_build_begin(&build, cell, options ? options : &no_options))
        return false;

    char *clean = characters_plain_spaces_in_code(code.at);
    groups_add_shared(&build, clean);
    bool ok = code_run(&build, (struct cursor){clean, code.line});
    cell_build_end(&build);
    free(clean);
    return ok;
}
