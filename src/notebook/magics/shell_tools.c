/* NVIDIA's tools as old notebooks call them. */
#include "notebook/magics/shell_tools.h"

#include "base/files.h"
#include "source/cell/shell_script.h"
#include "toolchain/nvidia_tools.h"

#include <stdlib.h>
#include <string.h>

#define CHECK_ADVICE                                                                               \
    "%%cu --check finds bad accesses and races, and the CPU device checks any program that is "    \
    "built for it."
#define PROFILE_ADVICE "!nvprof PROGRAM and %%cu --profile need nothing installed."

static const struct {
    const char *name;
    const char *instead;
    const char *removal; /* NULL if toolkits still have it */
} tools[] = {
    {"cuda-memcheck", CHECK_ADVICE, "CUDA 12 replaced cuda-memcheck with compute-sanitizer."},
    {"compute-sanitizer", CHECK_ADVICE, NULL},
    {"ncu", PROFILE_ADVICE, NULL},
    {"nsys", PROFILE_ADVICE, NULL},
    {"nv-nsight-cu-cli", PROFILE_ADVICE, "nv-nsight-cu-cli is now called ncu."},
    {"nvvp", PROFILE_ADVICE, "CUDA 13 removed nvvp."},
    {"nvdisasm", "%%cu --ptx needs only nvcc.", NULL},
    {"cuobjdump", "%%cu --ptx and --resources need only nvcc.", NULL},
};

static bool is_another_nvcc(const struct toolkit *toolkit, const char *path)
{
    char *named = realpath(path, NULL),
         *ours = toolkit->nvcc ? realpath(toolkit->nvcc, NULL) : NULL;
    bool is_another = named && !text_equal(named, ours);

    free(ours);
    free(named);
    return is_another;
}

char *shell_tools_with_our_nvcc(struct cell *cell, const char *line)
{
    struct notebook *notebook = cell->notebook;
    struct strv programs = STRV_INIT;
    struct set seen = {0};
    struct buf result = BUF_INIT;

    buf_adds(&result, line);
    shell_script_list_programs(line, &programs);
    for (size_t i = 0; i < programs.count; i++) {
        const char *path = programs.items[i];

        if (!text_ends(path, "/nvcc") || !set_add(&seen, path) ||
            !machine_probe(&notebook->machine, &notebook->workspace))
            continue;
        /* Where $CUDA_HOME/bin/nvcc leads, only the shell knows. */
        if (path[0] != '/' || is_another_nvcc(&notebook->machine.toolkit, path)) {
            cell_note(
                cell,
                "%s is not this notebook's nvcc, so it runs untouched: it builds only for a GPU, "
                "and its programs' unchecked errors are not reported. Plain nvcc does both.",
                path);
        } else {
            cell_note(cell, "%s was taken as the notebook's nvcc. In %%%%bash it is left alone.",
                      path);
            buf_replace(&result, path, "nvcc");
        }
    }
    strv_release(&programs);
    set_release(&seen);
    return buf_detach(&result);
}

static void explain_tool(struct cell *cell, size_t index)
{
    char *path = nvidia_tools_find(&cell->notebook->machine.toolkit, tools[index].name);
    struct buf missing = BUF_INIT;

    nvidia_tools_explain_missing(tools[index].name, &missing);
    if (path)
        cell_note(cell, "%s is not on PATH. Call it as %s.", tools[index].name, path);
    else if (tools[index].removal)
        cell_note(cell, "%s %s", tools[index].removal, tools[index].instead);
    else
        cell_note(cell, "this needs %s %s", missing.data, tools[index].instead);
    buf_release(&missing);
    free(path);
}

void shell_tools_explain_missing(struct cell *cell, const char *script)
{
    struct strv programs = STRV_INIT;

    shell_script_list_programs(script, &programs);
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        if (!strv_contains(&programs, tools[i].name))
            continue;

        char *found = path_find_program(tools[i].name);
        if (!found && machine_probe(&cell->notebook->machine, &cell->notebook->workspace))
            explain_tool(cell, i);
        free(found);
    }
    strv_release(&programs);
}
