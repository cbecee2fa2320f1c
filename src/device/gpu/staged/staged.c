/*
 * Two chains run at once: cudafe++ and the host compiler, and cicc, ptxas and fatbinary. The host
 * compiler needs the second chain's files only at the end of its input, and waits for them there.
 */
#include "device/gpu/staged/staged.h"

#include "base/files.h"
#include "cache/reuse.h"
#include "compile/dependencies.h"
#include "device/gpu/nvcc.h"
#include "device/gpu/staged/loadable.h"
#include "device/gpu/staged/preprocess.h"
#include "device/gpu/staged/warm_pool.h"
#include "source/cell/cell_name.h"
#include "toolchain/linker.h"

#include <stdlib.h>
#include <string.h>

enum { OLDEST_KNOWN_TOOLKIT = 12000, FIRST_UNKNOWN_TOOLKIT = 14000 };

enum progress { WAITING, RUNNING, DONE, FAILED };

struct staged {
    struct build_job job;
    const char *source;
    struct attempt *attempt;
    enum progress progress[STAGE_COMPILE + 1];
    bool uses_precompiled;
};

static const char *only_source(const struct build_spec *spec)
{
    const char *source = NULL;

    for (size_t i = 0; i < spec->flags.count; i++) {
        if (spec->flags.items[i].kind != FLAG_INPUT)
            continue;
        if (source || !build_is_cuda_source(&spec->flags, spec->flags.items[i].value))
            return NULL;
        source = spec->flags.items[i].value;
    }
    return source;
}

static bool is_recognised(const struct machine *machine, const struct build_spec *spec)
{
    return !reuse_is_off() && dependencies_are_known(&spec->flags) &&
           (spec->product != BUILD_SHARED_LIBRARY || spec->is_for_python) &&
           machine->toolkit.version >= OLDEST_KNOWN_TOOLKIT &&
           machine->toolkit.version < FIRST_UNKNOWN_TOOLKIT &&
           !strstr(machine->compiler.version, "clang") && file_is_folder("/proc/self/fd");
}

static bool starts_with_one_of(const char *text, const char *const *prefixes)
{
    while (*prefixes && !text_starts(text, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

/* A precompiled header forgets what its pragmas have set. False if we cannot set that again. */
static bool repeat_pragmas(const char *text, const char *end, struct buf *out)
{
    static const char LINE[] = "\n#pragma ";
    static const char *const lasting[] = {"GCC diagnostic ", "GCC visibility ", "pack", NULL};
    static const char *const passing[] = {
        "unroll", "GCC unroll", "GCC system_header", "nv_", "hd_warning_disable", "diag_", NULL};

    for (const char *at = text; (at = strstr(at, LINE)) && at < end; at++) {
        if (starts_with_one_of(at + strlen(LINE), lasting))
            buf_add(out, at, 1 + strcspn(at + 1, "\n"));
        else if (!starts_with_one_of(at + strlen(LINE), passing))
            return false;
    }
    buf_addc(out, '\n');
    return true;
}

/* Returns where the text goes on after what a precompiled header stands in for. */
static const char *use_precompiled(struct staged *staged, const char *text, struct buf *out)
{
    struct header_set *header_set = staged->attempt->header_set;
    const char *end = header_set->facts ? strstr(text, " \"" CELL_NAME_PREFIX) : NULL;

    while (end && end > text && end[-1] != '\n')
        end--;

    struct buf pragmas = BUF_INIT;
    char *header = end && repeat_pragmas(text, end, &pragmas)
                       ? header_set_precompiled(header_set, text, (size_t)(end - text))
                       : NULL;

    staged->uses_precompiled = header != NULL;
    if (header)
        buf_addf(out, "#include \"%s\"%s", header, pragmas.data);
    buf_release(&pragmas);
    free(header);
    return staged->uses_precompiled ? end : text;
}

static bool start_compiler(struct staged *staged)
{
    static const char STUB_LINE[] = "\n#include \"" PLAN_STUB "\"";
    struct tool *tool = attempt_prepare(staged->attempt, STAGE_COMPILE);
    char **input = plan_word(&tool->argv, "/" PLAN_HOST_CODE);
    char *path = path_join(staged->attempt->folder, "unit.gated.cpp");
    struct buf code = BUF_INIT, gated = BUF_INIT;
    const char *start =
        file_read(*input, &code) ? use_precompiled(staged, buf_text(&code), &gated) : "";
    const char *stub = strstr(start, STUB_LINE);

    if (stub) {
        tool->gated = staged->progress[STAGE_PACK] != DONE;
        buf_add(&gated, start, (size_t)(stub - start));
        buf_adds(&gated, tool->gated ? "\n#include \"/proc/self/fd/0\"" : "");
        buf_add(&gated, stub, code.length - (size_t)(stub - code.data));
    }

    bool ok = stub && file_write(path, gated.data, gated.length);
    xreplace(input, path);
    if (ok)
        tool_start(staged->attempt->loop, tool);
    buf_release(&gated);
    buf_release(&code);
    free(path);
    return ok;
}

static void start_after(struct staged *staged, enum stage stage, enum stage before)
{
    if (staged->progress[stage] != WAITING || staged->progress[before] != DONE)
        return;
    staged->progress[stage] = RUNNING;
    if (!staged->attempt->header_set->plan.commands[stage].count)
        staged->progress[stage] = DONE;
    else if (stage != STAGE_COMPILE)
        tool_start(staged->attempt->loop, attempt_prepare(staged->attempt, stage));
    else if (!start_compiler(staged))
        staged->progress[stage] = FAILED;
}

static bool note_ends(struct staged *staged)
{
    bool any = false;

    for (int side = 0; side < SIDE_COUNT; side++) {
        enum progress *progress = &staged->progress[STAGE_TRANSLATE(side)];

        if (*progress == RUNNING && attempt_has_succeeded_early(staged->attempt, side)) {
            *progress = DONE;
            any = true;
        }
    }
    for (int stage = 0; stage <= STAGE_COMPILE; stage++) {
        struct tool *tool = &staged->attempt->tools[stage];

        if (staged->progress[stage] == RUNNING && !tool_is_running(tool)) {
            staged->progress[stage] = tool_wait(tool) == TOOL_OK ? DONE : FAILED;
            any = true;
        }
    }
    return any;
}

static void advance(void *context)
{
    struct staged *staged = context;

    while (note_ends(staged)) {
        start_after(staged, STAGE_ASSEMBLE, STAGE_TRANSLATE_DEVICE);
        start_after(staged, STAGE_PACK, STAGE_ASSEMBLE);
        start_after(staged, STAGE_COMPILE, STAGE_TRANSLATE_HOST);
        if (staged->progress[STAGE_PACK] == DONE)
            tool_open_gate(&staged->attempt->tools[STAGE_COMPILE]);
    }
}

struct staged *staged_start(const struct build_job *job)
{
    const char *source = only_source(job->spec);
    struct attempt *attempt =
        source && is_recognised(job->machine, job->spec) ? preprocess_source(job, source) : NULL;

    if (!attempt)
        return NULL;

    struct staged *staged = xcalloc(1, sizeof *staged);
    *staged = (struct staged){*job, source, .attempt = attempt};
    attempt->wake.callback = advance;
    attempt->wake.context = staged;
    for (int side = SIDE_COUNT; side-- > 0;) {
        staged->progress[STAGE_PREPROCESS(side)] = DONE;
        staged->progress[STAGE_TRANSLATE(side)] = RUNNING;
        attempt_translate(attempt, side);
    }
    advance(staged);
    return staged;
}

/* Waits for each stage in nvcc's order. Returns the one that nvcc would have stopped at. */
static enum stage await_stages(struct staged *staged)
{
    enum stage stage = 0;

    while (stage < STAGE_COMPILE + 1 && staged->progress[stage] != FAILED &&
           !loop_interrupted(staged->attempt->loop)) {
        if (staged->progress[stage] == DONE)
            stage++;
        else
            loop_step(staged->attempt->loop, -1);
    }
    return stage;
}

/* The header has lost the pragmas that went with its own lines, so what is said may differ. */
static bool compile_again_if_it_spoke(struct staged *staged, bool succeeded)
{
    struct attempt *attempt = staged->attempt;

    if (!staged->uses_precompiled || (succeeded && !attempt->tools[STAGE_COMPILE].output.length))
        return succeeded;
    return tool_run(attempt->loop, attempt_prepare(attempt, STAGE_COMPILE)) == TOOL_OK;
}

static bool runs_quietly(struct attempt *attempt, struct tool *tool)
{
    return tool_run(attempt->loop, tool) == TOOL_OK && !tool->output.length;
}

/* For code that is not relocatable, these stages make an object with nothing in it. */
static bool link_device_code(struct attempt *attempt)
{
    bool ok = true;

    for (enum stage stage = STAGE_DEVICE_LINK; ok && stage < STAGE_LINK; stage++) {
        struct tool *tool = attempt_prepare(attempt, stage);

        if (stage == STAGE_DEVICE_LINK_COMPILE)
            strv_push(&tool->argv, "-fPIC");
        ok = runs_quietly(attempt, tool);
    }
    return ok;
}

static bool link_program(struct staged *staged, const char *object, bool *is_loadable)
{
    const struct build_spec *spec = staged->job.spec;
    struct attempt *attempt = staged->attempt;
    struct tool *linker = attempt_prepare(attempt, STAGE_LINK);
    struct strv planned = linker->argv;
    bool is_relocatable = plan_word(&attempt->tools[STAGE_TRANSLATE_DEVICE].argv, "--device-c");
    struct buf unused = BUF_INIT;
    bool ok = !is_relocatable || link_device_code(attempt);

    *is_loadable = spec->may_be_loadable && loadable_is_safe(object, &spec->flags);
    xreplace(plan_word(&planned, "/" PLAN_PROGRAM), spec->output);
    if (!is_relocatable)
        plan_drop_word(&planned, "_dlink.o");
    if (spec->product == BUILD_LIVE_MODULE && plan_word(&planned, "-lcudart_static"))
        plan_drop_word(&planned, "-lcudart_static");
    linker->argv = STRV_INIT;
    for (size_t i = 0; ok && i < planned.count; i++) {
        if (text_equal(planned.items[i], "-Wl,--start-group"))
            ok = nvcc_link_words(staged->job.workspace, staged->job.machine, spec, *is_loadable,
                                 &linker->argv, &unused) == TOOL_OK;
        strv_push(&linker->argv, planned.items[i]);
    }
    if (ok)
        linker_choose(staged->job.workspace, linker);
    /* Without -Bsymbolic, a global named error or step would be taken for libc's. */
    if (*is_loadable)
        strv_push(&linker->argv, "-Wl,-Bsymbolic,-z,defs");
    if (*is_loadable || spec->product != BUILD_PROGRAM) {
        strv_push(&linker->argv, "-shared");
        /* These take a third of the link, and the program never leaves the notebook. */
        strv_push_all(&linker->argv, "-fno-use-linker-plugin", "-Wl,--build-id=none", NULL);
    }
    ok = ok && runs_quietly(attempt, linker);
    buf_release(&unused);
    strv_release(&planned);
    return ok;
}

static bool deliver(struct staged *staged, bool *is_loadable)
{
    char *object = path_join(staged->attempt->folder, PLAN_OBJECT);
    bool ok = staged->job.spec->product == BUILD_OBJECT
                  ? file_copy(object, staged->job.spec->output)
                  : link_program(staged, object, is_loadable);

    free(object);
    return ok;
}

/* A tool that crashed or lacked a file has found nothing wrong with the code. */
static bool blames_the_code(const struct tool *tool)
{
    const char *output = buf_text(&tool->output);

    return (strstr(output, "detected in the compilation of") || text_starts(output, "ptxas ")) &&
           !strcasestr(output, "catastrophic") && !strcasestr(output, "internal error") &&
           !strstr(output, " died: ");
}

static void gather_messages(const struct staged *staged, enum stage last, struct buf *messages)
{
    const struct header_set *header_set = staged->attempt->header_set;
    const char *const folders[] = {header_set->folder, staged->attempt->folder};

    buf_adds(messages, buf_text(&header_set->plan.warnings));
    for (enum stage stage = 0; stage <= last; stage++)
        buf_adds(messages, buf_text(&staged->attempt->tools[stage].output));
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        char *stand_in = path_join(folders[i], PLAN_SOURCE);

        buf_replace(messages, stand_in, staged->source);
        free(stand_in);
    }
}

static bool conclude(struct staged *staged, struct build_result *result)
{
    enum stage stopped = await_stages(staged);
    bool is_loadable = false;

    if (loop_interrupted(staged->attempt->loop))
        return false;
    if (stopped < STAGE_COMPILE) {
        if (!blames_the_code(&staged->attempt->tools[stopped]))
            return false;
    } else if (!compile_again_if_it_spoke(staged, stopped > STAGE_COMPILE) ||
               !deliver(staged, &is_loadable)) {
        return false;
    }
    result->status = stopped < STAGE_COMPILE ? TOOL_FAILED : TOOL_OK;
    result->is_loadable = is_loadable;
    gather_messages(staged, stopped < STAGE_COMPILE ? stopped : STAGE_COMPILE, &result->messages);
    return true;
}

bool staged_finish(struct staged *staged, struct build_result *result)
{
    if (!staged)
        return false;

    struct header_set *header_set = staged->attempt->header_set;
    bool concluded = conclude(staged, result);
    /* Its files may be what failed, once a cleaner of old temporary files has been by. */
    bool is_suspect = !concluded && !loop_interrupted(staged->attempt->loop) &&
                      staged->progress[STAGE_PACK] != DONE;

    attempt_free(staged->attempt);
    if (!header_set->facts)
        header_set_free(header_set);
    else if (is_suspect)
        warm_pool_discard(staged->job.warm_pool, header_set);
    free(staged);
    return concluded;
}
