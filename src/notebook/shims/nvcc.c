/* What nvcc and nvidia-smi do in the notebook's shell. Runs in a process of its own. */
#include "notebook/shims/passthrough.h"

#include "base/files.h"
#include "device/compilation.h"
#include "device/gpu/nvcc.h"
#include "events/listener.h"
#include "notebook/magics/files.h"
#include "notebook/notebook.h"
#include "notebook/state/state.h"
#include "process/stdin_probe.h"
#include "report/failure/diagnostics.h"
#include "source/cell/mistakes.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* With any of these, nvcc makes something other than a program, an object or a library. */
static const char NOT_UNDERSTOOD[] =
    "lib cuda cubin fatbin ptx optix-ir ltoir E r M MM dryrun clean "
    "h V code-ls arch-ls optf fdevice-syntax-only";
static const char CPU_OBJECT_MARK[] = "jupyter-cuda CPU device object";
static const char NVCC_FAILED[] = "nvcc failed; its messages are above.";

enum { EXIT_SIGNALLED = 128 };

struct command {
    struct notebook *notebook;
    struct flags flags;
    struct target target;
};

static void note(const char *text)
{
    fprintf(stderr, "Note: %s\n", text);
}

/* Fails the cell, whatever the rest of the shell line makes of our exit status. */
static int fail(const char *text)
{
    struct error unused;

    if (event_send(json_pack("{ssso}", "event", "build_failed", "text", json_text(text)), &unused))
        return EXIT_FAILURE;
    /* Either there is no notebook, or the text is too long for an event. */
    fprintf(stderr, "%s\n", text);
    event_send(json_pack("{ssss}", "event", "build_failed", "text", NVCC_FAILED), &unused);
    return EXIT_FAILURE;
}

static void pass_through(void *context, enum stream stream, const char *bytes, size_t length)
{
    (void)context;
    file_write_all(stream == STREAM_OUT ? STDOUT_FILENO : STDERR_FILENO, bytes, length);
}

int passthrough_run(struct notebook *notebook, const struct strv *argv, const struct strv *env)
{
    struct loop *loop = notebook->workspace.loop;
    struct job_spec spec = {argv, env, .input = JOB_INPUT_INHERITED, .on_output = pass_through};
    struct error err = {"interrupted"};
    struct job *job = job_start(loop, &spec, &err);
    int status = EXIT_FAILURE;

    while (job && !job_finished(job) && !loop_interrupted(loop))
        loop_step(loop, -1);
    if (!job || !job_finished(job) || !job_started(job, &err))
        fprintf(stderr, "%s: %s\n", program_invocation_short_name, err.message);
    else if (WIFEXITED(job_status(job)))
        status = WEXITSTATUS(job_status(job));
    else
        status = EXIT_SIGNALLED + WTERMSIG(job_status(job));
    job_free(job);
    return status;
}

static int describe_cpu_device(const struct notebook *notebook, const char *missing)
{
    const struct host_compiler *compiler = &notebook->machine.compiler;

    printf(
        "%s\nCells and !nvcc build for the CPU device instead, which runs CUDA on this machine's "
        "%ld CPU core%s and checks it for bugs.\nIt compiles with %s. %%device has the details.\n",
        missing, sysconf(_SC_NPROCESSORS_ONLN), text_plural(sysconf(_SC_NPROCESSORS_ONLN)),
        compiler->path ? compiler->version : "g++, which is not installed yet");
    return EXIT_SUCCESS;
}

static int hand_to_real_nvcc(struct command *command, const struct strv *words)
{
    const struct toolkit *toolkit = &command->notebook->machine.toolkit;
    bool is_question = flags_find(&command->flags, "V") || flags_find(&command->flags, "h");
    struct strv argv = STRV_INIT;

    if (!toolkit->nvcc && is_question)
        return describe_cpu_device(command->notebook, "There is no CUDA toolkit here, so no nvcc.");
    if (!toolkit->nvcc)
        return fail(
            "This nvcc command needs the CUDA toolkit, which is not installed. Without it, "
            "!nvcc builds only programs, objects and shared libraries, for the CPU device.");
    strv_push(&argv, toolkit->nvcc);
    strv_extend(&argv, words);

    int status = passthrough_run(command->notebook, &argv, NULL);
    strv_release(&argv);
    if (status != 0)
        fail(NVCC_FAILED);
    else if (is_question && command->target.cpu && command->target.reason.message[0])
        fprintf(stderr,
                "Note: %s, so cells and !nvcc build for the CPU device, which runs CUDA on "
                "the CPU.\n",
                command->target.reason.message);
    return status;
}

static bool is_understood(const struct flags *flags)
{
    size_t inputs = 0;

    for (size_t i = 0; i < flags->count; i++) {
        const struct flag *flag = &flags->items[i];

        if (flag->kind == FLAG_UNKNOWN || (flag->name && text_is_among(flag->name, NOT_UNDERSTOOD)))
            return false;
        inputs += flag->kind == FLAG_INPUT;
    }
    return inputs > 0;
}

static bool holds(const struct buf *contents, const char *mark)
{
    return memmem(buf_text(contents), contents->length, mark, strlen(mark));
}

static bool inputs_suit_device(const struct command *command, struct error *err)
{
    bool ok = true, cpu = command->target.cpu;

    for (size_t i = 0; ok && i < command->flags.count; i++) {
        const struct flag *flag = &command->flags.items[i];
        const char *extension = flag->kind == FLAG_INPUT ? path_extension(flag->value) : "";
        struct buf contents = BUF_INIT;

        if (flag->kind == FLAG_INPUT && !file_exists(flag->value))
            return error_set(err, "%s: No such file or directory", flag->value);
        if (text_is_among(extension, ".o .a .so") && file_read(flag->value, &contents) &&
            (cpu ? holds(&contents, ".nv_fatbin") || holds(&contents, "__nv_relfatbin")
                 : holds(&contents, CPU_OBJECT_MARK)))
            ok = error_set(err,
                           "%s was built for %s, but this build is for %s. Objects of the two "
                           "devices cannot be mixed: build it again.",
                           flag->value, cpu ? "a GPU" : "the CPU device",
                           cpu ? "the CPU device" : "a GPU");
        buf_release(&contents);
    }
    return ok;
}

/* The errors go into the cell's failure; warnings and notes go to stderr at once. */
static int report(const struct command *command, const struct compilation *compilation,
                  enum failure failure)
{
    struct diagnostics_rules rules = {.scratch = command->notebook->scratch.path};
    struct buf messages = BUF_INIT, advice = BUF_INIT;
    int status = EXIT_SUCCESS;

    for (size_t i = 0; i < compilation->notes.count; i++)
        note(compilation->notes.items[i]);
    diagnostics_tidy(buf_text(&compilation->messages), &rules, &messages);
    if (failure)
        diagnostics_advise(buf_text(&messages), &advice);
    for (size_t i = 0; failure && i < compilation->spec.flags.count; i++) {
        const struct flag *flag = &compilation->spec.flags.items[i];
        struct buf source = BUF_INIT, lookalike = BUF_INIT;
        int line = flag->kind == FLAG_INPUT && text_ends(flag->value, ".cu") &&
                           file_read(flag->value, &source)
                       ? mistakes_lookalike(buf_text(&source), &lookalike)
                       : 0;

        if (line)
            buf_addf(&advice, "%s:%d: %s\n", flag->value, line, lookalike.data);
        buf_release(&lookalike);
        buf_release(&source);
    }
    buf_adds(&messages, buf_text(&advice));
    if (failure)
        status = failure == FAILURE_INTERRUPT ? EXIT_FAILURE : fail(messages.data);
    else
        fputs(messages.data, stderr);
    buf_release(&advice);
    buf_release(&messages);
    return status;
}

/* `only_input` leaves out all other inputs, unless it is NULL. */
static int build(const struct command *command, enum build_product product, const char *only_input,
                 const char *output)
{
    struct compilation compilation = {
        .workspace = &command->notebook->workspace,
        .machine = &command->notebook->machine,
        .target = &command->target,
        .spec = {.product = product, .output = output, .announce_input = !stdin_probe_works()}};
    static const char OWN_CONCERN[] = "o odir c dc dw dlink link shared run run-args";

    for (size_t i = 0; i < command->flags.count; i++) {
        struct flag *flag = &command->flags.items[i];

        if (flag->kind == FLAG_INPUT ? !only_input : !text_is_among(flag->name, OWN_CONCERN))
            flags_extend(&compilation.spec.flags, &(struct flags){flag, 1});
    }
    if (only_input)
        flags_add_input(&compilation.spec.flags, only_input);
    if (flags_find(&command->flags, "dc"))
        flags_add(&compilation.spec.flags, "rdc", "true");

    int status = report(command, &compilation, compilation_run(&compilation));
    compilation_release(&compilation);
    return status;
}

static char *output_path(const struct flags *flags, const char *input, const char *usual)
{
    const char *given = flags_value(flags, "o"), *folder = flags_value(flags, "odir");
    const char *name = input ? path_name(input) : "";

    if (given)
        return xstrdup(given);
    return xasprintf("%s/%.*s%s", folder ? folder : ".",
                     (int)(strlen(name) - strlen(path_extension(name))), name, usual);
}

static int build_objects(const struct command *command)
{
    int status = EXIT_SUCCESS;

    for (size_t i = 0, built = 0; i < command->flags.count && status == EXIT_SUCCESS; i++) {
        const struct flag *flag = &command->flags.items[i];

        if (flag->kind != FLAG_INPUT)
            continue;
        if (built++ && flags_find(&command->flags, "o"))
            return fail("With -c, -o can name the object of only one source.");

        char *output = output_path(&command->flags, flag->value, ".o");
        status = build(command, BUILD_OBJECT, flag->value, output);
        free(output);
    }
    return status;
}

/* The CPU device links its device code with the rest, so the object of -dlink is an empty one. */
static int build_empty_device_link(const struct command *command)
{
    char *source = path_join(command->notebook->scratch.path, "empty.cpp");
    char *output = output_path(&command->flags, NULL, "a_dlink.o");

    file_write(source, "", 0);
    int status = build(command, BUILD_OBJECT, source, output);
    free(output);
    free(source);
    return status;
}

static int build_linked(const struct command *command)
{
    const char *arguments = flags_value(&command->flags, "run-args");
    bool is_library = flags_find(&command->flags, "shared");
    struct strv argv = STRV_INIT;
    char *output = output_path(&command->flags, NULL, "a.out");
    int status = build(command, is_library ? BUILD_SHARED_LIBRARY : BUILD_PROGRAM, NULL, output);

    if (status == EXIT_SUCCESS && flags_find(&command->flags, "run")) {
        strv_take(&argv, path_join(".", output));
        strv_split(&argv, arguments ? arguments : "", ",");
        status = passthrough_run(command->notebook, &argv, NULL);
    }
    strv_release(&argv);
    free(output);
    return status;
}

static int build_all(const struct command *command)
{
    const struct flags *flags = &command->flags;
    const char *reason = command->target.reason.message;
    struct error err;

    if (!inputs_suit_device(command, &err))
        return fail(err.message);
    if (command->target.cpu)
        fprintf(stderr,
                "Note: building for the CPU device%s%s. Its timings say nothing about a GPU.\n",
                *reason ? ", because " : "", reason);
    if (flags_find(flags, "dlink"))
        return build_empty_device_link(command);
    if (flags_find(flags, "c") || flags_find(flags, "dc") || flags_find(flags, "dw"))
        return build_objects(command);
    return build_linked(command);
}

/* `nvcc x.cu -o x.cu` and `nvcc -o x.cu x` are slips that the real nvcc pays for with the source.
 */
static bool would_destroy_source(const struct flags *flags, struct error *err)
{
    const char *output = flags_value(flags, "o");
    char *written = output ? realpath(output, NULL) : NULL;
    bool destroys = written && is_understood(flags) && file_kind_is_code(output);

    for (size_t i = 0; written && i < flags->count; i++) {
        char *read =
            flags->items[i].kind == FLAG_INPUT ? realpath(flags->items[i].value, NULL) : NULL;

        destroys |= text_equal(read, written) && !text_starts(read, "/dev/");
        free(read);
    }
    if (destroys)
        error_set(err, "-o %.200s would overwrite that source. Name another file for the output.",
                  output);
    free(written);
    return destroys;
}

int notebook_act_as_nvcc(struct notebook *notebook, const struct strv *words)
{
    struct command command = {.notebook = notebook};
    const struct machine *machine = &notebook->machine;
    struct error err;
    int status;

    if (!machine_probe(&notebook->machine, &notebook->workspace))
        return EXIT_FAILURE;
    if (!settings_target(&notebook->settings, machine, NULL, &command.target, &err))
        return fail(err.message);

    bool is_valid = flags_parse(&command.flags, words, &err) &&
                    nvcc_check_flags(machine, &command.flags, &STRV_INIT, &err);
    if ((!is_valid && !machine->toolkit.nvcc) || would_destroy_source(&command.flags, &err))
        status = fail(err.message);
    else if (!is_valid || !is_understood(&command.flags) ||
             (flags_find(&command.flags, "dlink") && !command.target.cpu))
        status = hand_to_real_nvcc(&command, words);
    else
        status = build_all(&command);
    flags_release(&command.flags);
    return status;
}

int notebook_act_as_nvidia_smi(struct notebook *notebook, const struct strv *words)
{
    struct buf description = BUF_INIT;

    (void)words;
    if (!machine_probe(&notebook->machine, &notebook->workspace))
        return EXIT_FAILURE;
    if (!notebook->machine.gpus.count)
        return describe_cpu_device(notebook, "There is no GPU here, and no nvidia-smi.");
    machine_describe(&notebook->machine, &description);
    printf("nvidia-smi is not installed. This is what the driver says:\n%s", description.data);
    buf_release(&description);
    return EXIT_SUCCESS;
}
