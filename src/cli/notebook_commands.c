/* The subcommands that put a notebook behind a Jupyter client or a terminal. */
#include "base/files.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/trial.h"
#include "jupyter/client.h"
#include "jupyter/kernel.h"
#include "notebook/execute/prebuild.h"
#include "notebook/execute/variants.h"
#include "notebook/notebook.h"
#include "notebook/shims/nvcc.h"
#include "notebook/shims/nvidia_smi.h"
#include "notebook/shims/nvprof.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_TIMEOUT = 124, EXIT_INTERRUPTED = 130 };

typedef int engine_task(struct loop *loop, struct notebook *notebook, const struct strv *words);

static int with_notebook(engine_task *task, const struct strv *words)
{
    struct loop *loop = loop_new();
    struct error err;

    loop_catch_signals(loop);

    struct notebook *notebook = notebook_new(loop, &err);
    int status =
        notebook ? task(loop, notebook, words) : command_fail(EXIT_FAILURE, "%s", err.message);
    if (notebook)
        notebook_free(notebook);
    loop_free(loop);
    return status;
}

/* Clients may append arguments of their own, so anything else is ignored. */
static int serve(struct loop *loop, struct notebook *notebook, const struct strv *words)
{
    struct language language = notebook_language(notebook, client_open);
    const char *file = NULL;
    struct error err;

    for (size_t i = 0; i < words->count && !file; i++)
        file = text_equal(words->items[i], "-f") ? words->items[i + 1]
                                                 : text_after(words->items[i], "--f=");
    if (!file)
        return command_fail(EXIT_USAGE, "kernel needs -f CONNECTION_FILE");
    if (!kernel_serve(loop, file, &language, &err))
        return command_fail(EXIT_FAILURE, "%s", err.message);
    return EXIT_SUCCESS;
}

struct terminal {
    struct output output;
    struct loop *loop;
};

static void write_stream(struct output *output, enum stream stream, const char *bytes,
                         size_t length)
{
    /* Nobody reads any more, as after `| head`. */
    if (!file_write_all(stream == STREAM_OUT ? STDOUT_FILENO : STDERR_FILENO, bytes, length))
        loop_quit(((struct terminal *)output)->loop);
}

static void write_display(struct output *output, json_t *data, bool is_result)
{
    char *line = xasprintf("%s\n", json_get_text(data, "text/plain", ""));

    write_stream(output, is_result ? STREAM_OUT : STREAM_ERR, line, strlen(line));
    free(line);
    json_decref(data);
}

static void write_status(struct output *output, const char *text)
{
    char *line = xasprintf("\r\033[K%s", text ? text : "");

    write_stream(output, STREAM_ERR, line, strlen(line));
    free(line);
}

static bool is_never_congested(struct output *output)
{
    (void)output;
    return false;
}

static int exit_status_of(const struct outcome *outcome)
{
    switch (outcome->failure) {
    case FAILURE_NONE:
        return EXIT_SUCCESS;
    case FAILURE_USAGE:
        return EXIT_USAGE;
    case FAILURE_TIMEOUT:
        return EXIT_TIMEOUT;
    case FAILURE_INTERRUPT:
        return EXIT_INTERRUPTED;
    default:
        return outcome->exit_status ? outcome->exit_status : EXIT_FAILURE;
    }
}

static int run_file(struct loop *loop, struct notebook *notebook, const struct strv *words)
{
    struct terminal terminal = {{.stream = write_stream,
                                 .display = write_display,
                                 .congested = is_never_congested,
                                 .input = INPUT_INHERITED,
                                 .status = isatty(STDERR_FILENO) ? write_status : NULL},
                                loop};
    struct outcome outcome = {0};
    struct buf shown = BUF_INIT;

    notebook_run_file(notebook, words, &terminal.output, &outcome);
    if (outcome.failure)
        outcome_show(&outcome, &shown);
    fputs(buf_text(&shown), stderr);

    int status = exit_status_of(&outcome);
    buf_release(&shown);
    outcome_release(&outcome);
    return status;
}

static int examine(struct loop *loop, struct notebook *notebook, const struct strv *words)
{
    struct buf report = BUF_INIT;

    if (words->count)
        return command_fail(EXIT_USAGE, "doctor takes no arguments");

    int problems = notebook_describe_machine(notebook, &report);
    /* The trial may take a while, or hang. */
    file_write_all(STDOUT_FILENO, buf_text(&report), report.length);
    buf_truncate(&report, 0);
    if (!loop_interrupted(loop) && !trial_run(notebook, &report))
        problems++;
    if (!loop_interrupted(loop))
        fputs(buf_text(&report), stdout);
    buf_release(&report);
    if (loop_interrupted(loop))
        return EXIT_INTERRUPTED;
    return problems ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int act_as_nvcc(struct loop *loop, struct notebook *notebook, const struct strv *words)
{
    (void)loop;
    return nvcc_shim(notebook, words);
}

static int act_as_nvidia_smi(struct loop *loop, struct notebook *notebook, const struct strv *words)
{
    (void)loop;
    return nvidia_smi_shim(notebook, words);
}

static int act_as_nvprof(struct loop *loop, struct notebook *notebook, const struct strv *words)
{
    (void)loop;
    return nvprof_shim(notebook, words);
}

int command_nvcc(const struct strv *words)
{
    return with_notebook(act_as_nvcc, words);
}

int command_nvidia_smi(const struct strv *words)
{
    return with_notebook(act_as_nvidia_smi, words);
}

int command_nvprof(const struct strv *words)
{
    return with_notebook(act_as_nvprof, words);
}

static int prebuild(struct loop *loop, struct notebook *notebook, const struct strv *words)
{
    struct buf cell = BUF_INIT;
    bool ok = words->count == 2 && file_read(words->items[0], &cell) &&
              prebuild_cell(notebook, buf_text(&cell), text_equal(words->items[1], "asked"));

    (void)loop;
    buf_release(&cell);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

int command_prebuild(const struct strv *words)
{
    return with_notebook(prebuild, words);
}

static int build_variant(struct loop *loop, struct notebook *notebook, const struct strv *words)
{
    (void)loop;
    return words->count == 1 && variant_build(notebook, words->items[0]) ? EXIT_SUCCESS
                                                                         : EXIT_FAILURE;
}

int command_build_variant(const struct strv *words)
{
    return with_notebook(build_variant, words);
}

int command_kernel(const struct strv *words)
{
    return with_notebook(serve, words);
}

int command_run(const struct strv *words)
{
    return with_notebook(run_file, words);
}

int command_doctor(const struct strv *words)
{
    return with_notebook(examine, words);
}
