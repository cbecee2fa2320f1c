/* Runs compute-sanitizer, once for each of its tools that is wanted. */
#include "notebook/modes/check.h"

#include "base/files.h"
#include "device/gpu/profiler.h"
#include "notebook/state/frames.h"
#include "report/failure/sanitizer_log.h"

#include <signal.h>
#include <stdlib.h>

enum { PRINT_LIMIT = 1000 };

/* The tool takes minutes over a million bad accesses, so a full log gets only this much longer. */
static const double GRACE_SECONDS = 3, LOOK_SECONDS = 0.5;

struct pass {
    struct cell *cell;
    char *log_path;
    struct watch timer;
    double full_since;
    bool should_stop;
};

static void skip_annotation(void *context, json_t *frame)
{
    (void)context, (void)frame;
}

static struct sanitizer_log read_log(const struct pass *pass, place_annotator *annotate)
{
    struct buf text = BUF_INIT;

    file_read(pass->log_path, &text);
    struct sanitizer_log log = sanitizer_log_read(buf_text(&text), annotate, pass->cell->notebook);
    buf_release(&text);
    return log;
}

static void look_at_log(void *context)
{
    struct pass *pass = context;

    if (pass->full_since == 0) {
        struct sanitizer_log log = read_log(pass, skip_annotation);

        pass->full_since = log.printed >= PRINT_LIMIT ? loop_now() : 0;
        sanitizer_log_release(&log);
    }
    pass->should_stop = pass->full_since > 0 && loop_now() - pass->full_since >= GRACE_SECONDS;
    pass->timer.deadline = loop_now() + LOOK_SECONDS;
}

static void add_command(const struct cell_build *build, const char *tool, const char *log_path,
                        struct strv *argv)
{
    strv_take(argv,
              nvidia_tools_find(&build->cell->notebook->machine.toolkit, "compute-sanitizer"));
    /* Failed calls are the watcher's to report. As on the CPU device, the program goes on. */
    strv_push_all(argv, "--tool", tool, "--log-file", log_path, "--report-api-errors", "no",
                  "--destroy-on-device-error", "kernel", "--require-cuda-init", "no",
                  "--strip-paths", "no", "--target-processes", "application-only", NULL);
    strv_push(argv, "--print-limit");
    strv_pushf(argv, "%d", PRINT_LIMIT);
    /* Without a gap, an overrun lands in the next allocation and looks fine. */
    if (text_equal(tool, "memcheck"))
        strv_push_all(argv, "--padding", "256", NULL);
}

/* Returns whether the program used CUDA. */
static bool take_log(const struct pass *pass, struct ending *ending)
{
    struct sanitizer_log log = read_log(pass, frames_annotate);

    /* The tool exits with the number of the signal that its program died of. */
    if (log.program_died && ending->kind == ENDING_EXITED && ending->value > 0 &&
        ending->value < NSIG)
        ending->kind = ENDING_SIGNALLED;
    if (log.problem)
        cell_usage_error(pass->cell,
                         "compute-sanitizer could not check this program: %s\n--device cpu "
                         "--check does not need it.",
                         log.problem);
    if (pass->should_stop)
        cell_note(pass->cell, "the check stopped the program after its first %d findings.",
                  PRINT_LIMIT);
    else if (log.total > (long long)log.printed && log.printed >= PRINT_LIMIT)
        cell_note(pass->cell, "the report counts the first %zu of %lld findings.", log.printed,
                  log.total);
    json_array_extend(ending->events, log.findings);

    bool used_cuda = !log.never_used_cuda;
    sanitizer_log_release(&log);
    return used_cuda;
}

static bool run_pass(struct cell_build *build, const char *tool, const struct program_spec *plain,
                     struct ending *ending)
{
    struct loop *loop = build->cell->notebook->workspace.loop;
    struct pass pass = {build->cell, .log_path = path_join(build->folder, tool)};
    struct program_spec spec = *plain;
    struct strv argv = STRV_INIT;

    add_command(build, tool, pass.log_path, &argv);
    strv_extend(&argv, plain->argv);
    spec.argv = &argv;
    spec.should_stop = &pass.should_stop;
    pass.timer = (struct watch){
        .fd = -1, .deadline = loop_now() + LOOK_SECONDS, .callback = look_at_log, .context = &pass};
    loop_add(loop, &pass.timer);
    program_run(loop, &spec, ending);
    loop_remove(loop, &pass.timer);

    bool used_cuda = take_log(&pass, ending);
    strv_release(&argv);
    free(pass.log_path);
    return used_cuda;
}

/* Of the second run only the races are news, and its being cut short. */
static void look_for_races(struct cell_build *build, const struct program_spec *spec,
                           struct ending *ending)
{
    struct ending second;

    run_pass(build, "racecheck", spec, &second);
    for (size_t i = 0; i < json_array_size(second.events); i++)
        if (text_equal(json_get_text(json_array_get(second.events, i), "kind", ""), "race"))
            json_array_append(ending->events, json_array_get(second.events, i));
    if (second.kind == ENDING_INTERRUPTED || second.kind == ENDING_TIMED_OUT)
        ending->kind = second.kind;
    else if (second.kind != ending->kind || second.value != ending->value)
        cell_note(build->cell, "the second run, which looks for races, ended differently from "
                               "the first. --check=racecheck shows that run.");
    json_decref(second.events);
}

static bool has_findings(const struct ending *ending)
{
    for (size_t i = 0; i < json_array_size(ending->events); i++)
        if (text_equal(json_get_text(json_array_get(ending->events, i), "event", ""), "check"))
            return true;
    return false;
}

void sanitizing_run(struct cell_build *build, const struct program_spec *spec,
                    struct replay *replay, struct ending *ending)
{
    const char *tool = build->options->check_tool;

    if (!run_pass(build, tool ? tool : "memcheck", spec, ending)) {
        /* There was nothing to check, and only a run without the tool tells how it ends. */
        if (ending->kind == ENDING_EXITED) {
            json_decref(ending->events);
            replay_rewind(replay);
            program_run(build->cell->notebook->workspace.loop, spec, ending);
        }
        return;
    }
    /* racecheck does not stop bad accesses, so it is only sound on a program that makes none. */
    if (tool || ending->kind != ENDING_EXITED || build->cell->outcome->failure ||
        has_findings(ending))
        return;
    replay_rewind(replay);
    look_for_races(build, spec, ending);
}
