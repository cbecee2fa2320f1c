/* The table of magics, and the ways to look into it. */
#include "notebook/magics/magic.h"

#include "notebook/magics/cu.h"
#include "notebook/magics/defaults.h"
#include "notebook/magics/files.h"
#include "notebook/magics/help.h"
#include "notebook/magics/live.h"
#include "notebook/magics/nvcc4jupyter.h"
#include "notebook/magics/python.h"
#include "notebook/magics/remembered.h"
#include "notebook/magics/shell.h"
#include "notebook/magics/time_capture.h"
#include "notebook/magics/timeit_magic.h"
#include "source/cell/file_kind.h"

#include <stdlib.h>

#define TAKES_OPTIONS(of) .arguments = ARGUMENTS_OPTIONS, .dialect = (of)
#define SHELL_COMMAND(name)                                                                        \
    {                                                                                              \
        "%" name, "[ARGUMENT...]", "the same as !" name, .run = magic_command,                     \
                                                         .arguments = ARGUMENTS_FILE, .raw = true  \
    }

const struct magic magic_table[] = {
    {"%%cu", "[options] [nvcc flags] [-- arguments]",
     "build the cell and run it; the same as a cell with no magic", .run = magic_cu,
     TAKES_OPTIONS(OPTIONS_CU)},
    {"%arch", "[ARCH]", "show or set the arch of later cells", .run = magic_arch,
     .arguments = ARGUMENTS_ARCH},
    {"%device", "[auto|gpu|gpu:N|cpu]",
     "set where later cells run; alone, show the GPUs, driver and toolkit", .run = magic_device,
     .choices = "auto gpu gpu:0 cpu"},
    {"%launcher", "[COMMAND...|off]",
     "show or set what starts later programs, such as srun or mpirun", .run = magic_launcher,
     .choices = "off srun mpirun"},
    {"%flags", "[FLAG...]", "show or set nvcc flags for later cells; \"\" clears them",
     .run = magic_flags, .arguments = ARGUMENTS_FLAGS},
    {"%errors", "[stop|continue]", "show or set whether a failing cell stops Run All",
     .run = magic_errors, .choices = "stop continue"},

    {"%live", "[on|off]",
     "keep variables from cell to cell; alone, show the state and the memory held",
     .run = magic_live, .choices = "on off"},
    {"%replay", "", "rebuild the live variables that were lost", .run = magic_replay},
    {"%who", "", "list the remembered definitions and live variables", .run = magic_who},
    {"%forget", "NAME...", "forget some definitions or live variables", .run = magic_forget,
     .arguments = ARGUMENTS_DEFINITIONS},
    {"%reset", "", "forget all definitions and live variables", .run = magic_reset},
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
    {"%%py", "", "run the cell in the notebook's lasting IPython", .run = magic_py,
     .body = BODY_OTHER},
    {"%%python", "[ARGUMENT...]", "run the cell in a Python of its own", .run = magic_python,
     .body = BODY_OTHER},
    {"%%python3", "[ARGUMENT...]", "the same as %%python", .run = magic_python, .body = BODY_OTHER},
    {"%%script", "PROGRAM [ARGUMENT...]", "hand the cell to any interpreter", .run = magic_script,
     .body = BODY_SHELL},
    {"%%cpp", "[options] [-n FILE]", "build and run the cell as plain C++, or with -n save it",
     .run = magic_cpp, TAKES_OPTIONS(OPTIONS_CPP)},
    {"%%time", "", "run the cell and show how long it took", .run = magic_time},
    {"%time", "LINE", "the same for one line", .run = magic_time_line, .raw = true},
    {"%%timeit", "[-n N] [-r R]", "time repeated runs of the cell's program, or of its commands",
     .run = magic_timeit, .choices = "-n -r", .raw = true},
    {"%timeit", "[-n N] [-r R] LINE", "the same for one line", .run = magic_timeit_line,
     .raw = true},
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
    {"%load_ext", "NAME", "load an extension into the notebook's IPython", .run = magic_load_ext},
    {"%reload_ext", "NAME", "load it again", .run = magic_load_ext},
};
const size_t magic_count = COUNT_OF(magic_table);

const struct magic *magic_find(const char *name)
{
    for (size_t i = 0; i < magic_count; i++)
        if (text_equal(magic_table[i].name, name))
            return &magic_table[i];
    return NULL;
}

char *magic_name_of_step(const struct step *step)
{
    return xasprintf("%s%s", step->kind == STEP_CELL_MAGIC ? "%%" : "%", step->name);
}

const struct magic *magic_of_step(const struct step *step)
{
    char *name = step->name ? magic_name_of_step(step) : NULL;
    const struct magic *magic = magic_find(name);

    free(name);
    return magic;
}

enum magic_body magic_body_at(const char *code, const char *at)
{
    struct cursor cursor = {code, 1};
    enum magic_body body = BODY_CODE;

    for (bool more = true; more && body == BODY_CODE;) {
        struct step step = steps_next(&cursor);
        const struct magic *magic = magic_of_step(&step);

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
