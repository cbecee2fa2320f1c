/* The table of magics, and the walk through a cell that dispatches to them. */
#include "notebook/magics.h"

#include "notebook/cu.h"
#include "notebook/setting_magics.h"
#include "source/words.h"

#include <stdlib.h>

const struct magic magic_table[] = {
    {"%%cu", "[options] [nvcc flags] [-- arguments]",
     "build the cell and run it; the same as a cell with no magic", .run = magic_cu,
     .arguments = ARGUMENTS_OPTIONS},
    {"%arch", "[ARCH]", "show or set the arch of later cells", .run = magic_arch,
     .arguments = ARGUMENTS_ARCH},
    {"%device", "[auto|gpu|gpu:N|cpu]",
     "set where later cells run; alone, show the GPUs, driver and toolkit", .run = magic_device,
     .choices = "auto gpu gpu:0 cpu"},
    {"%flags", "[FLAG...]", "show or set nvcc flags for later cells; \"\" clears them",
     .run = magic_flags, .arguments = ARGUMENTS_FLAGS},
    {"%errors", "[stop|continue]", "show or set whether a failing cell stops Run All",
     .run = magic_errors, .choices = "stop continue"},
};
const size_t magic_count = COUNT_OF(magic_table);

const struct magic *magics_find(const char *name)
{
    for (size_t i = 0; i < magic_count; i++)
        if (text_equal(magic_table[i].name, name))
            return &magic_table[i];
    return NULL;
}

static bool refuse_unknown(struct cell *cell, const char *name)
{
    struct nearest nearest = {.typed = name};

    for (size_t i = 0; i < magic_count; i++)
        nearest_offer(&nearest, magic_table[i].name);
    return cell_usage_error(cell,
                            "Unknown magic %.100s. Did you mean %s? %%lsmagic lists them all.",
                            name, nearest.best);
}

static bool run_magic(struct cell *cell, const struct step *step, struct cursor body,
                      struct options *options)
{
    char *name = xasprintf("%s%s", step->kind == STEP_CELL_MAGIC ? "%%" : "%", step->name);
    struct magic_call call = {magics_find(name), step->arguments, STRV_INIT, body, options};
    struct error err;
    bool ok;

    if (!call.magic)
        ok = refuse_unknown(cell, name);
    else if (!call.magic->raw && !words_split(call.line, &call.words, &err))
        ok = cell_usage_error(cell, "%s", err.message);
    else
        ok = call.magic->run(cell, &call);
    strv_release(&call.words);
    free(name);
    return ok;
}

bool magics_run_steps(struct cell *cell, struct cursor cursor, struct options *options)
{
    bool ok = true, done = false;

    while (ok && !done) {
        struct step step = steps_next(&cursor);

        done = step.kind == STEP_END || step.kind == STEP_CODE || step.kind == STEP_CELL_MAGIC;
        if (loop_interrupted(cell->notebook->builder.loop))
            ok = cell_interrupted(cell);
        else if (step.kind == STEP_CODE)
            ok = cu_run_code(cell, cursor, options);
        else if (step.kind == STEP_LINE_MAGIC || step.kind == STEP_CELL_MAGIC)
            ok = run_magic(cell, &step, cursor, options);
        else if (step.kind != STEP_END)
            ok = cell_usage_error(cell, "Line %d is neither a magic nor code.", step.line);
        step_release(&step);
    }
    return ok;
}
