/* The table of magics, and the walk through a cell that dispatches to them. */
#include "notebook/magics/dispatch.h"

#include "notebook/assist/help.h"
#include "notebook/magics/cu.h"
#include "notebook/magics/defaults.h"
#include "notebook/magics/files.h"
#include "notebook/magics/nvcc4jupyter.h"
#include "notebook/magics/remembered.h"
#include "notebook/magics/shell.h"
#include "notebook/magics/time_capture.h"
#include "source/cell/mistakes.h"
#include "source/cell/words.h"

#include <stdlib.h>
#include <string.h>

#define TAKES_OPTIONS(of) .arguments = ARGUMENTS_OPTIONS, .dialect = (of)
#define SHELL_COMMAND(name)                                                                        \
    {                                                                                              \
        "%" name, "[ARGUMENT...]", "the same as !" name, .run = magic_command,                     \
                                                         .arguments = ARGUMENTS_FILE, .raw = true  \
    }

/* Cell magics can wrap one another, and each does so by calling us. */
enum { DEEPEST_WRAPPING = 16 };

const struct magic magic_table[] = {
    {"%%cu", "[options] [nvcc flags] [-- arguments]",
     "build the cell and run it; the same as a cell with no magic", .run = magic_cu,
     TAKES_OPTIONS(OPTIONS_CU)},
    {"%arch", "[ARCH]", "show or set the arch of later cells", .run = magic_arch,
     .arguments = ARGUMENTS_ARCH},
    {"%device", "[auto|gpu|gpu:N|cpu]",
     "set where later cells run; alone, show the GPUs, driver and toolkit", .run = magic_device,
     .choices = "auto gpu gpu:0 cpu"},
    {"%flags", "[FLAG...]", "show or set nvcc flags for later cells; \"\" clears them",
     .run = magic_flags, .arguments = ARGUMENTS_FLAGS},
    {"%errors", "[stop|continue]", "show or set whether a failing cell stops Run All",
     .run = magic_errors, .choices = "stop continue"},

    {"%who", "", "list the remembered definitions", .run = magic_who},
    {"%forget", "NAME...", "forget some definitions", .run = magic_forget,
     .arguments = ARGUMENTS_DEFINITIONS},
    {"%reset", "", "forget all definitions", .run = magic_reset},
    {"%export", "FILE.cu", "write the last program as one file that plain nvcc builds",
     .run = magic_export, .arguments = ARGUMENTS_FILE},
    {"%help", "[TOPIC]", "explain a magic, an option or a name", .run = magic_help,
     .arguments = ARGUMENTS_TOPIC},
    {"%lsmagic", "", "list the magics", .run = magic_lsmagic},

    {"%%writefile", "[-a] FILE", "write the cell to a file, or with -a add to it",
     .run = magic_writefile, .arguments = ARGUMENTS_FILE, .body = BODY_FILE},
    {"%%file", "[-a] FILE", "the same as %%writefile", .run = magic_writefile,
     .arguments = ARGUMENTS_FILE, .body = BODY_FILE},
    {"%%bash", "[ARGUMENT...]", "run the cell in bash", .run = magic_bash, .body = BODY_SHELL},
    {"%%sh", "[ARGUMENT...]", "run the cell in sh", .run = magic_bash, .body = BODY_SHELL},
    {"%%shell", "[ARGUMENT...]", "the same as %%bash", .run = magic_bash, .body = BODY_SHELL},
    {"%%python", "[ARGUMENT...]", "run the cell in a Python of its own", .run = magic_python,
     .body = BODY_OTHER},
    {"%%python3", "[ARGUMENT...]", "the same as %%python", .run = magic_python, .body = BODY_OTHER},
    {"%%script", "PROGRAM [ARGUMENT...]", "hand the cell to any interpreter", .run = magic_script,
     .body = BODY_SHELL},
    {"%%cpp", "[options] [-n FILE]", "build and run the cell as plain C++, or with -n save it",
     .run = magic_cpp, TAKES_OPTIONS(OPTIONS_CPP)},
    {"%%time", "", "run the cell and show how long it took", .run = magic_time},
    {"%time", "LINE", "the same for one line", .run = magic_time_line, .raw = true},
    {"%%capture", "[--no-stdout] [--no-stderr] [--no-display]",
     "run the cell and hide all but a failure", .run = magic_capture,
     .choices = "--no-stdout --no-stderr --no-display"},
    {"%cd", "[FOLDER|-]", "change the folder that cells run in", .run = magic_cd,
     .arguments = ARGUMENTS_FOLDER},
    {"%pwd", "", "show that folder", .run = magic_pwd},
    {"%env", "[NAME[=VALUE]]", "show or set environment variables", .run = magic_env},
    {"%set_env", "NAME=VALUE", "the same as %env", .run = magic_env},
    {"%pip", "ARGUMENT...", "run pip", .run = magic_pip, .raw = true},
    {"%pip3", "ARGUMENT...", "the same as %pip", .run = magic_pip, .raw = true},
    SHELL_COMMAND("ls"),
    SHELL_COMMAND("cat"),
    SHELL_COMMAND("mkdir"),
    SHELL_COMMAND("cp"),
    SHELL_COMMAND("mv"),
    SHELL_COMMAND("rm"),

    {"%%cuda", "[options] | --name FILE [--compile true]",
     "nvcc4jupyter: as %%cu with the group shared, or save src/FILE", .run = magic_cuda,
     TAKES_OPTIONS(OPTIONS_CUDA)},
    {"%%cuda_run", "[options]", "nvcc4jupyter: build and run all of src/", .run = magic_cuda_run,
     TAKES_OPTIONS(OPTIONS_CUDA)},
    {"%%cuda_group_save", "-n FILE -g GROUP", "nvcc4jupyter: save the cell in a group",
     .run = magic_group_save, TAKES_OPTIONS(OPTIONS_GROUP)},
    {"%cuda_group_run", "-g GROUP [options]",
     "nvcc4jupyter: build and run a group, with the group shared", .run = magic_group_run,
     TAKES_OPTIONS(OPTIONS_GROUP)},
    {"%%cuda_group_run", "-g GROUP [options]", "the same as %cuda_group_run",
     .run = magic_group_run, TAKES_OPTIONS(OPTIONS_GROUP)},
    {"%cuda_group_delete", "-g GROUP", "nvcc4jupyter: remove a group", .run = magic_group_delete,
     TAKES_OPTIONS(OPTIONS_GROUP)},
    {"%%cuda_group_delete", "-g GROUP", "the same as %cuda_group_delete", .run = magic_group_delete,
     TAKES_OPTIONS(OPTIONS_GROUP)},
    {"%config", "NVCCPlugin.wd = 'FOLDER'", "nvcc4jupyter: choose where groups are kept",
     .run = magic_config, .choices = "NVCCPlugin.wd"},
    {"%load_ext", "NAME", "skipped, with a note", .run = magic_load_ext},
    {"%reload_ext", "NAME", "skipped, with a note", .run = magic_load_ext},
};
const size_t magic_count = COUNT_OF(magic_table);

const struct magic *magics_find(const char *name)
{
    for (size_t i = 0; i < magic_count; i++)
        if (text_equal(magic_table[i].name, name))
            return &magic_table[i];
    return NULL;
}

static char *name_of_step(const struct step *step)
{
    return xasprintf("%s%s", step->kind == STEP_CELL_MAGIC ? "%%" : "%", step->name);
}

const struct magic *magics_of_step(const struct step *step)
{
    char *name = step->name ? name_of_step(step) : NULL;
    const struct magic *magic = magics_find(name);

    free(name);
    return magic;
}

enum magic_body magics_body_at(const char *code, const char *at)
{
    struct cursor cursor = {code, 1};
    enum magic_body body = BODY_CODE;

    for (bool more = true; more && body == BODY_CODE;) {
        struct step step = steps_next(&cursor);
        const struct magic *magic = magics_of_step(&step);

        more = step.kind != STEP_CODE && step.kind != STEP_END && cursor.at <= at &&
               cursor.at[-1] == '\n';
        if (more && magic)
            body = magic->body;
        if (body == BODY_FILE)
            body = file_kind_is_code(step.arguments) ? BODY_CODE : BODY_OTHER;
        step_release(&step);
    }
    return body;
}

/* The right name with the wrong number of percent signs is the nearest of all. */
static bool refuse_unknown(struct cell *cell, const char *name)
{
    struct nearest nearest = {.typed = name};
    char *other = text_starts(name, "%%") ? xstrdup(name + 1) : xasprintf("%%%s", name);

    if (magics_find(other))
        nearest_offer(&nearest, magics_find(other)->name);
    free(other);
    for (size_t i = 0; i < magic_count; i++)
        nearest_offer(&nearest, magic_table[i].name);
    return cell_usage_error(cell, "Unknown magic %.100s.%s %%lsmagic lists them all.", name,
                            text_ends(name, "%timeit") ? " %%cu --timeit times a cell's kernels."
                                                       : nearest_hint(&nearest));
}

static bool run_magic(struct cell *cell, const struct step *step, struct cursor body,
                      struct options *options)
{
    char *name = name_of_step(step);
    struct magic_call call = {magics_find(name), step->arguments, STRV_INIT, body, options};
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
        return cu_run_code(cell, rest, options);
    case STEP_SHELL:
        return shell_run_line(cell, step->arguments);
    case STEP_HELP:
        return help_show(cell, step->arguments);
    case STEP_END:
        /* Flags are checked even with no code, and the files among them may be the program. */
        return !options || !options->flags.count || cu_run_code(cell, rest, options);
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
        ok = loop_interrupted(cell->notebook->workspace.loop)
                 ? cell_interrupted(cell)
                 : run_step(cell, &step, cursor, options);
        step_release(&step);
    }
    return ok;
}
