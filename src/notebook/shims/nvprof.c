/*
 * CUDA 13 has no nvprof, and older ones refuse newer GPUs. This runs the program with profiling on,
 * and the profile goes to the notebook.
 */
#include "notebook/shims/nvprof.h"

#include "base/files.h"
#include "events/send.h"
#include "notebook/shims/passthrough.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_BAD_USAGE = 2 };

static const char WITH_VALUE[] =
    "-e --events -m --metrics -o --export-profile -i --import-profile -u --normalized-time-unit "
    "-t --timeout --log-file --kernels --devices --trace --openacc-profiling --cpu-profiling "
    "--unified-memory-profiling --profile-from-start --profile-api-trace --concurrent-kernels "
    "--demangling --replay-mode --aggregate-mode --system-profiling --track-memory-allocations";
static const char IMPLIED[] = "-s --print-summary --print-gpu-summary --print-gpu-trace";

/* Returns the index of the program's name. */
static size_t skip_options(const struct strv *words)
{
    struct buf ignored = BUF_INIT;
    size_t index = 0;

    while (index < words->count && words->items[index][0] == '-') {
        const char *word = words->items[index++];

        if (!text_is_among(word, IMPLIED))
            buf_addf(&ignored, " %s", word);
        index += text_is_among(word, WITH_VALUE);
    }
    if (ignored.length && index < words->count)
        event_send_note("this nvprof is the notebook's own profiler, and ignores%s. For hardware "
                        "counters, use ncu.",
                        ignored.data);
    buf_release(&ignored);
    return index;
}

/* A program may have been built for any device, so all are told. */
static bool add_environment(struct notebook *notebook, struct strv *env)
{
    struct buf messages = BUF_INIT;
    bool ok = machine_probe(&notebook->machine, &notebook->workspace);

    for (const struct device *const *device = device_table; ok && *device; device++)
        ok = (*device)->add_profiler(&notebook->workspace, &notebook->machine, PROFILE_ACCESSES,
                                     env, &messages) == TOOL_OK;
    if (!ok)
        fputs(buf_text(&messages), stderr);
    buf_release(&messages);
    return ok;
}

int nvprof_shim(struct notebook *notebook, const struct strv *words)
{
    size_t first = skip_options(words);
    struct strv argv = STRV_INIT, env = STRV_INIT;
    struct error err;
    int status = EXIT_FAILURE;

    if (first >= words->count) {
        fputs("Usage: nvprof PROGRAM [ARGUMENTS]\nThis is the notebook's stand-in for NVIDIA's "
              "nvprof. It shows what %%cu --profile does.\n",
              stderr);
        return words->count ? EXIT_SUCCESS : EXIT_BAD_USAGE;
    }

    char *found = path_find_program(words->items[first]);
    strv_take(&argv, found ? found : path_join(".", words->items[first]));
    for (size_t i = first + 1; i < words->count; i++)
        strv_push(&argv, words->items[i]);
    if (!file_is_program(argv.items[0]))
        fprintf(stderr, "nvprof: there is no program %s\n", words->items[first]);
    else if (!event_send(event_new(JC_EVENT_NVPROF), &err))
        fprintf(stderr, "nvprof: %s\n", err.message);
    else if (add_environment(notebook, &env))
        status = passthrough_run(notebook, &argv, &env);
    strv_release(&env);
    strv_release(&argv);
    return status;
}
