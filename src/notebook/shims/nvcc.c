/* Builds as a cell would, or hands the command to the real nvcc. */
#include "notebook/shims/nvcc.h"

#include "base/files.h"
#include "compile/samples.h"
#include "device/compilation.h"
#include "events/send.h"
#include "notebook/shims/nvidia_smi.h"
#include "notebook/shims/passthrough.h"
#include "process/stdin_probe.h"
#include "report/failure/diagnostics.h"
#include "source/cell/file_kind.h"
#include "source/cell/mistakes.h"
#include "toolchain/flag_check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* With any of these, nvcc makes nothing that can be run or linked. */
#define PART_OF_A_BUILD "cuda cubin fatbin ptx optix-ir ltoir E M MM"
static const char NOTHING_TO_RUN[] =
    PART_OF_A_BUILD " dryrun clean h V code-ls arch-ls fdevice-syntax-only";
static const char CMAKE_PROBES[] = "__cmake_determine_cuda CMakeCUDACompilerId.cu";
static const char NVCC_FAILED[] = "nvcc failed; its messages are above.";

/* A longer text goes to stderr, since the log might have no room for it. */
enum { LONGEST_FAILURE = EVENT_LOG_BYTES_OF_A_KIND / 4 };

struct command {
    struct notebook *notebook;
    struct flags flags;
    struct target target;
    struct error handed_over; /* why the real nvcc has to build it; empty if nothing is lost */
};

/* Fails the cell, whatever the rest of the shell line makes of our exit status. */
static int fail(const char *text)
{
    struct error unused;

    if (strlen(text) < LONGEST_FAILURE &&
        event_send(event_with_text(JC_EVENT_BUILD_FAILED, text), &unused))
        return EXIT_FAILURE;
    fprintf(stderr, "%s\n", text);
    if (!event_send(event_with_text(JC_EVENT_BUILD_FAILED, NVCC_FAILED), &unused) &&
        getenv(JC_SOCKET_VARIABLE))
        fputs(JC_LINE_PREFIX JC_UNREPORTED_LINE "\n", stderr);
    return EXIT_FAILURE;
}

static void announce_device(const struct command *command, const char *opening)
{
    char *announcement = target_announcement(&command->target);

    if (announcement)
        event_send_note("%s %s", opening, announcement);
    free(announcement);
}

static void announce_handing_over(const struct command *command)
{
    const struct device *device = command->target.device;

    if (device->builds_with_nvcc)
        event_send_note("the real nvcc built this by itself, so CUDA errors that the program does "
                        "not check may go unreported. The reason: %s",
                        command->handed_over.message);
    else
        event_send_note("the real nvcc built this by itself, for a GPU, so its kernels cannot run "
                        "on %s. The reason: %s",
                        device->title, command->handed_over.message);
}

static bool has_flag_among(const struct flags *flags, const char *names)
{
    for (size_t i = 0; i < flags->count; i++)
        if (flags->items[i].name && text_is_among(flags->items[i].name, names))
            return true;
    return false;
}

static int run_real_nvcc(const struct command *command, const struct strv *words)
{
    struct strv argv = STRV_INIT;

    strv_push(&argv, command->notebook->machine.toolkit.nvcc);
    strv_extend(&argv, words);
    if (has_flag_among(&command->flags, PART_OF_A_BUILD))
        samples_offer_last(&argv);

    int status = passthrough_run(command->notebook, &argv, NULL);
    strv_release(&argv);
    return status;
}

static bool has_input_named(const struct flags *flags, const char *names)
{
    for (size_t i = 0; i < flags->count; i++)
        if (flags->items[i].kind == FLAG_INPUT &&
            text_is_among(path_name(flags->items[i].value), names))
            return true;
    return false;
}

/* CMake reads the toolkit's layout from what nvcc -v prints, and means some of these to fail. */
static int answer_cmake(const struct command *command, const struct strv *words)
{
    const struct device *device = command->target.device;
    int status = run_real_nvcc(command, words);

    if (status == 0 && device->builds_with_nvcc)
        event_send_note("CMake links without nvcc, so CUDA errors that its programs do not check "
                        "will go unreported.");
    else if (status == 0)
        event_send_note("CMake links without nvcc, so it cannot build for %s. Use !nvcc or a "
                        "makefile, or %%device gpu to build for a GPU.",
                        device->title);
    return status;
}

static int hand_to_real_nvcc(struct command *command, const struct strv *words)
{
    const struct toolkit *toolkit = &command->notebook->machine.toolkit;
    bool is_question = flags_find(&command->flags, "V") || flags_find(&command->flags, "h");

    if (!toolkit->nvcc && is_question)
        return nvidia_smi_describe_fallback(command->notebook,
                                            "There is no CUDA toolkit here, so no nvcc.");
    if (!toolkit->nvcc && command->handed_over.message[0])
        return fail(command->handed_over.message);
    if (!toolkit->nvcc)
        return fail(
            "This nvcc command needs the CUDA toolkit, which is not installed. Without it, "
            "!nvcc builds only programs, objects and shared libraries, for the CPU device.");

    int status = run_real_nvcc(command, words);
    if (status != 0)
        fail(NVCC_FAILED);
    else if (command->handed_over.message[0])
        announce_handing_over(command);
    else if (is_question && command->target.reason.message[0])
        announce_device(command, "cells and !nvcc build for");
    return status;
}

static bool makes_code(const struct flags *flags)
{
    for (size_t i = 0; i < flags->count; i++)
        if (flags->items[i].kind == FLAG_INPUT)
            return !has_flag_among(flags, NOTHING_TO_RUN);
    return false;
}

static bool has_cuda_source(const struct flags *flags)
{
    for (size_t i = 0; i < flags->count; i++)
        if (flags->items[i].kind == FLAG_INPUT &&
            build_is_cuda_source(flags, flags->items[i].value))
            return true;
    return false;
}

/* For a valid command that makes code. A GPU's objects are watched by whatever links them. */
static bool is_ours_to_build(struct command *command)
{
    const struct flags *flags = &command->flags;
    bool with_nvcc = command->target.device->builds_with_nvcc;

    if (flags_find(flags, "lib") || flags_find(flags, "r")) {
        if (!with_nvcc && has_cuda_source(flags))
            error_set(&command->handed_over, "-%s was given sources. Compile them with -c first.",
                      flags_find(flags, "lib") ? "lib" : "r");
        return false;
    }
    if (flags_find(flags, "dlink") && with_nvcc)
        return false;
    for (size_t i = 0; i < flags->count; i++) {
        const struct flag *flag = &flags->items[i];

        if (flag->kind == FLAG_INPUT && text_equal(flag->value, "-"))
            return error_set(&command->handed_over,
                             "The source came from stdin. Put it in a file.");
        if (flag->kind == FLAG_UNKNOWN && !flags_forward_unknown(flags))
            return error_set(&command->handed_over,
                             "jupyter-cuda does not know %.100s. Leave it out.", flag->value);
    }
    return true;
}

/* The device, other than `own`, that an object or a library was built for; or NULL. */
static const struct device *other_device_of(const char *path, const struct device *own)
{
    const struct device *found = NULL;
    struct buf contents = BUF_INIT;

    if (text_is_among(path_extension(path), ".o .a .so"))
        file_read(path, &contents);
    for (const struct device *const *device = device_table; *device; device++)
        for (const char *const *mark = (*device)->object_marks; *device != own && *mark; mark++)
            if (memmem(buf_text(&contents), contents.length, *mark, strlen(*mark)))
                found = *device;
    buf_release(&contents);
    return found;
}

static bool inputs_suit_device(const struct command *command, struct error *err)
{
    const struct device *own = command->target.device;

    for (size_t i = 0; i < command->flags.count; i++) {
        const struct flag *flag = &command->flags.items[i];

        if (flag->kind != FLAG_INPUT)
            continue;
        if (!file_exists(flag->value))
            return error_set(err, "%s: No such file or directory", flag->value);

        const struct device *other = other_device_of(flag->value, own);
        if (other)
            return error_set(err,
                             "%s was built for %s, but this build is for %s. Objects of the two "
                             "devices cannot be mixed: build it again.",
                             flag->value, other->title, own->title);
    }
    return true;
}

/* The errors go into the cell's failure; warnings and notes are shown at once. */
static int report(const struct command *command, const struct compilation *compilation,
                  enum failure failure)
{
    struct diagnostics_rules rules = {.scratch = command->notebook->scratch.path};
    struct buf messages = BUF_INIT, advice = BUF_INIT;
    int status = EXIT_SUCCESS;

    for (size_t i = 0; i < compilation->notes.count; i++)
        event_send_note("%s", compilation->notes.items[i]);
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
        .target = &command->target,
        .spec = {.product = product, .output = output, .announce_input = !stdin_probe_works()}};
    static const char OWN_CONCERN[] = "o odir c dc dw dlink link shared run run-args";

    for (size_t i = 0; i < command->flags.count; i++) {
        struct flag *flag = &command->flags.items[i];

        if (flag->kind == FLAG_INPUT ? !only_input
                                     : !flag->name || !text_is_among(flag->name, OWN_CONCERN))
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

/* Without nvcc, device code is linked with the rest, so the object of -dlink is an empty one. */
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
    struct error err;

    if (!inputs_suit_device(command, &err))
        return fail(err.message);

    announce_device(command, "building for");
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
    bool destroys = written && makes_code(flags) && file_kind_is_code(output);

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

int nvcc_shim(struct notebook *notebook, const struct strv *words)
{
    struct command command = {.notebook = notebook};
    const struct machine *machine = &notebook->machine;
    struct error err;
    int status;

    if (!machine_probe(&notebook->machine, &notebook->workspace))
        return EXIT_FAILURE;
    if (!settings_target(&notebook->settings, machine, NULL, &command.target, &err))
        return fail(err.message);

    bool is_parsed = flags_parse(&command.flags, words, &err);
    bool is_valid = is_parsed && flag_check(&machine->toolkit, &command.flags, &STRV_INIT, &err);
    bool is_build = !is_parsed || makes_code(&command.flags);

    /* The real nvcc has the last word on what we would refuse. */
    if (is_build && !is_valid)
        command.handed_over = err;
    if ((!is_valid && !machine->toolkit.nvcc) || would_destroy_source(&command.flags, &err))
        status = fail(err.message);
    else if (machine->toolkit.nvcc && has_input_named(&command.flags, CMAKE_PROBES))
        status = answer_cmake(&command, words);
    else if (is_valid && is_build && is_ours_to_build(&command))
        status = build_all(&command);
    else
        status = hand_to_real_nvcc(&command, words);
    flags_release(&command.flags);
    return status;
}
