/* What this machine has to build and run with, and what does not fit together. */
#include "toolchain/machine.h"

#include "base/files.h"
#include "base/text.h"
#include "toolchain/arch.h"
#include "toolchain/host_compiler.h"
#include "toolchain/toolkit_search.h"

#include <stdlib.h>
#include <string.h>

#define CUDA_VERSION(version) (version) / 1000, (version) % 1000 / 10

enum { OLDEST_TOOLKIT = 12000, OLDEST_GCC = 9 };

static bool compiler_is_too_new(const struct machine *machine)
{
    return machine->compiler.path && machine->toolkit.newest_gcc &&
           !strstr(machine->compiler.version, "clang") &&
           machine->compiler.major > machine->toolkit.newest_gcc;
}

static char *find_older_compiler(int newest)
{
    char *found = NULL;

    for (int major = newest; major >= OLDEST_GCC && !found; major--) {
        char *name = xasprintf("g++-%d", major);

        found = path_find_program(name);
        free(name);
    }
    return found;
}

/* The user may have installed what was missing since the last cell. */
static bool something_appeared(const struct machine *machine)
{
    struct buf unused = BUF_INIT;
    char *nvcc = machine->toolkit.nvcc ? NULL : toolkit_search(&unused);
    bool appeared = nvcc || !machine->compiler.path;

    free(nvcc);
    buf_release(&unused);
    return appeared;
}

bool machine_probe(struct machine *machine, const struct workspace *workspace)
{
    if (machine->probed && !something_appeared(machine))
        return true;
    bool afresh = machine->probe_afresh;
    machine_release(machine);
    machine->probed = toolkit_probe(workspace, afresh, &machine->toolkit) &&
                      host_compiler_probe(workspace, afresh, &machine->compiler) &&
                      gpus_probe(workspace, afresh, &machine->gpus);
    if (compiler_is_too_new(machine))
        machine->nvcc_compiler = find_older_compiler(machine->toolkit.newest_gcc);
    return machine->probed;
}

bool machine_probe_afresh(struct machine *machine, const struct workspace *workspace)
{
    machine_release(machine);
    machine->probe_afresh = true;
    return machine_probe(machine, workspace);
}

void machine_release(struct machine *machine)
{
    toolkit_release(&machine->toolkit);
    gpus_release(&machine->gpus);
    host_compiler_release(&machine->compiler);
    free(machine->nvcc_compiler);
    *machine = (struct machine){0};
}

const char *machine_title(const struct machine *machine)
{
    return machine->runs_elsewhere ? "the launcher's node" : "this machine";
}

static bool driver_is_too_old(const struct machine *machine)
{
    return machine->toolkit.nvcc && machine->gpus.driver_version &&
           machine->gpus.driver_version / 1000 < machine->toolkit.version / 1000;
}

static bool gpu_is_too_old(const struct machine *machine, size_t index)
{
    return machine->toolkit.nvcc &&
           machine->gpus.items[index].capability < arch_number(machine->toolkit.archs.items[0]);
}

bool machine_can_use_gpu(const struct machine *machine, size_t index, struct buf *why_not)
{
    const struct gpus *gpus = &machine->gpus;

    if (!gpus->driver_version)
        buf_adds(why_not, "there is no GPU driver");
    else if (!gpus->count)
        buf_addf(why_not, "the driver finds no GPU (%s)", gpus->error ? gpus->error : "0 devices");
    else if (index >= gpus->count)
        buf_addf(why_not, "there is no gpu:%zu", index);
    else if (!machine->toolkit.nvcc)
        buf_addf(why_not, "the GPU needs nvcc, and %s", machine->toolkit.why_not);
    else if (driver_is_too_old(machine))
        buf_addf(why_not, "the driver is too old: it runs CUDA %d.%d, and nvcc is %d.%d",
                 CUDA_VERSION(gpus->driver_version), CUDA_VERSION(machine->toolkit.version));
    else if (gpu_is_too_old(machine, index))
        buf_addf(why_not, "the GPU (sm_%d) is too old for CUDA %d.%d",
                 gpus->items[index].capability, CUDA_VERSION(machine->toolkit.version));
    else
        return true;
    return false;
}

bool machine_compiler_problem(const struct machine *machine, struct buf *out)
{
    int newest = machine->toolkit.newest_gcc;

    if (machine->compiler.silent_path)
        buf_addf(out,
                 "The C++ compiler %s does not work: it gives no number for -dumpversion. Mend it, "
                 "or name another in CXX.\n",
                 machine->compiler.silent_path);
    else if (!machine->compiler.path)
        buf_adds(out, "There is no C++ compiler (CXX, g++ or c++), and both devices need one. "
                      "Install it: sudo apt install g++\n");
    else if (compiler_is_too_new(machine) && !machine->nvcc_compiler)
        buf_addf(out,
                 "gcc %d is too new for this nvcc, which supports up to gcc %d. Install g++-%d, "
                 "which is then used by itself, or a newer toolkit; or take the risk with "
                 "%%flags -allow-unsupported-compiler.\n",
                 machine->compiler.major, newest, newest);
    else
        return false;
    return true;
}

static void list_parts(const struct machine *machine, struct buf *out)
{
    const struct gpus *gpus = &machine->gpus;
    const struct toolkit *toolkit = &machine->toolkit;
    const char *named = getenv("CXX");
    char *found = named && *named ? path_find_program(named) : NULL;

    for (size_t i = 0; i < gpus->count; i++)
        buf_addf(out, "GPU %zu:     %s, sm_%d, %d multiprocessors, %.1f GiB\n", i,
                 gpus->items[i].name, gpus->items[i].capability, gpus->items[i].multiprocessors,
                 gpus->items[i].gibibytes);
    if (!gpus->count)
        buf_adds(out, "GPU:       none\n");
    if (gpus->driver_version)
        buf_addf(out, "Driver:    runs CUDA up to %d.%d\n", CUDA_VERSION(gpus->driver_version));
    else
        buf_adds(out, "Driver:    none (libcuda.so.1 was not found)\n");
    if (toolkit->nvcc)
        buf_addf(out, "Toolkit:   CUDA %s, %s, for %s to %s\n", toolkit->release, toolkit->nvcc,
                 toolkit->archs.items[0], toolkit->archs.items[toolkit->archs.count - 1]);
    else
        buf_addf(out, "Toolkit:   none: %s\n", toolkit->why_not);
    if (machine->compiler.path)
        buf_addf(out, "Compiler:  %s, %s\n", machine->compiler.version, machine->compiler.path);
    else
        buf_adds(out, "Compiler:  none\n");
    if (named && *named && !found)
        buf_addf(out, "           CXX is passed over, since there is no program %.200s\n", named);
    free(found);
    if (machine->nvcc_compiler)
        buf_addf(out, "           too new for nvcc, which uses %s\n", machine->nvcc_compiler);
}

static void list_mismatches(const struct machine *machine, struct strv *problems)
{
    const struct gpus *gpus = &machine->gpus;
    const struct toolkit *toolkit = &machine->toolkit;
    struct buf compiler = BUF_INIT;

    if (gpus->driver_version && !gpus->count)
        strv_pushf(problems,
                   "The driver finds no GPU (%s). Check CUDA_VISIBLE_DEVICES and a container's "
                   "--gpus option; after a driver update, reboot.\n",
                   gpus->error ? gpus->error : "0 devices");
    if (gpus->count && !toolkit->nvcc)
        strv_push(problems, "The GPU cannot be used without nvcc. Install the CUDA toolkit, or "
                            "set JUPYTER_CUDA_NVCC to the path of one.\n");
    if (toolkit->nvcc && toolkit->version < OLDEST_TOOLKIT)
        strv_push(problems, "This toolkit is older than CUDA 12. Install CUDA 12 or 13.\n");
    if (toolkit->nvcc && gpus->driver_version && gpus->driver_version < toolkit->version)
        strv_pushf(problems,
                   "The toolkit (CUDA %d.%d) is newer than the driver (CUDA %d.%d), so %s. Update "
                   "the driver, or install the CUDA %d.%d toolkit.\n",
                   CUDA_VERSION(toolkit->version), CUDA_VERSION(gpus->driver_version),
                   driver_is_too_old(machine) ? "nothing it builds can run"
                                              : "only code built for the GPU's own arch can run",
                   CUDA_VERSION(gpus->driver_version));
    for (size_t i = 0; i < gpus->count; i++)
        if (gpu_is_too_old(machine, i))
            strv_pushf(problems,
                       "GPU %zu (sm_%d) is older than this toolkit supports. Install a CUDA 12 "
                       "toolkit, which goes back to sm_50.\n",
                       i, gpus->items[i].capability);
    if (machine_compiler_problem(machine, &compiler))
        strv_take(problems, buf_detach(&compiler));
}

int machine_describe(const struct machine *machine, struct buf *out)
{
    struct strv problems = STRV_INIT;

    list_parts(machine, out);
    list_mismatches(machine, &problems);
    for (size_t i = 0; i < problems.count; i++)
        buf_addf(out, "Problem:   %s", problems.items[i]);

    int count = (int)problems.count;
    strv_release(&problems);
    return count;
}
