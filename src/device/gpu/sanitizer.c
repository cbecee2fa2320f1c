/* Runs compute-sanitizer, once for each of its tools that is wanted. */
#include "device/gpu/sanitizer.h"

#include "base/files.h"
#include "compile/nvcc_command.h"
#include "events/ranks.h"
#include "process/tool.h"
#include "report/failure/sanitizer_log.h"
#include "toolchain/nvidia_tools.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const char SANITIZER[] = "compute-sanitizer";

enum { PRINT_LIMIT = 1000 };

/* The tool takes minutes over a million bad accesses, so a full log gets only this much longer. */
static const double GRACE_SECONDS = 3, LOOK_SECONDS = 0.5;

enum progress { USED_CUDA, NEVER_USED_CUDA, DIED_BEFORE_CUDA };

struct pass {
    struct checked_run *run;
    char *log_path;
    struct watch timer;
    double full_since;
    bool should_stop;
};

void sanitizer_add_flags(const struct target *target, const struct flags *given,
                         struct flags *added)
{
    if (target->archs.gpu)
        nvcc_command_add_line_info(given, added);
}

bool sanitizer_can_check(const struct target *target, bool is_profiled_too, struct error *why_not)
{
    if (!target->archs.gpu)
        return true;
    if (is_profiled_too)
        return error_set(why_not, "On a GPU, --check cannot go with --profile or --timeit: the "
                                  "driver serves one tool at a time.");
    return nvidia_tools_require(&target->machine->toolkit, SANITIZER, "On a GPU, --check",
                                "--device cpu --check", why_not);
}

static void skip_annotation(void *context, json_t *frame)
{
    (void)context, (void)frame;
}

static struct sanitizer_log read_log(const struct pass *pass, const char *path,
                                     place_annotator *annotate)
{
    struct buf text = BUF_INIT;

    file_read(path, &text);
    struct sanitizer_log log = sanitizer_log_read(buf_text(&text), annotate, pass->run->context);
    buf_release(&text);
    return log;
}

static void look_at_log(void *context)
{
    struct pass *pass = context;
    char *pattern = xasprintf("%s*", path_name(pass->log_path));
    struct strv logs = STRV_INIT;

    /* Under a launcher, each rank has one. */
    folder_glob(pass->run->plan->folder, pattern, &logs);
    for (size_t i = 0; i < logs.count && pass->full_since == 0; i++) {
        struct sanitizer_log log = read_log(pass, logs.items[i], skip_annotation);

        pass->full_since = log.printed >= PRINT_LIMIT ? loop_now() : 0;
        sanitizer_log_release(&log);
    }
    strv_release(&logs);
    free(pattern);
    pass->should_stop = pass->full_since > 0 && loop_now() - pass->full_since >= GRACE_SECONDS;
    pass->timer.deadline = loop_now() + LOOK_SECONDS;
}

/* It is asked, as it may belong to another toolkit than nvcc. That takes a hundredth of a second.
 */
static bool has_option(struct loop *loop, const char *program, const char *option)
{
    struct tool help = {0};

    strv_push_all(&help.argv, program, "--help", NULL);
    tool_run(loop, &help);

    bool is_listed = strstr(buf_text(&help.output), option) != NULL;
    tool_release(&help);
    return is_listed;
}

static void add_command(const struct target *target, const struct pass *pass, const char *tool,
                        struct strv *argv)
{
    char *program = nvidia_tools_find(&target->machine->toolkit, SANITIZER);

    strv_push(argv, program ? program : SANITIZER);
    /* Failed calls are the watcher's to report. As on the CPU device, the program goes on. */
    strv_push_all(argv, "--tool", tool, "--log-file", pass->log_path, "--report-api-errors", "no",
                  "--destroy-on-device-error", "kernel", "--require-cuda-init", "no",
                  "--target-processes", "application-only", NULL);
    /* One that lacks the option, as up to CUDA 12.6, gives whole paths anyway. */
    if (program && has_option(pass->run->loop, program, "--strip-paths"))
        strv_push_all(argv, "--strip-paths", "no", NULL);
    strv_push(argv, "--print-limit");
    strv_pushf(argv, "%d", PRINT_LIMIT);
    /* Without a gap, an overrun lands in the next allocation and looks fine. */
    if (text_equal(tool, "memcheck"))
        strv_push_all(argv, "--padding", "256", NULL);
    free(program);
}

static void fail_to_check(struct checked_run *run, const char *cause)
{
    error_set(&run->problem,
              "compute-sanitizer could not check this program: %.1800s\n--device cpu --check does "
              "not need it.",
              cause);
}

/* Corrects the ending, and appends the findings. */
static enum progress take_log(const struct pass *pass, const char *path, struct ending *ending,
                              json_t *findings)
{
    struct sanitizer_log log = read_log(pass, path, pass->run->annotate);
    struct output *client = pass->run->replay->client;

    /* Its status must not pass for the program's. */
    if (ending->kind == ENDING_EXITED && ending->value && !file_exists(path))
        log.problem = xasprintf("it exited with status %d before starting it, and its own words "
                                "are above.",
                                ending->value);
    /* The tool exits with the number of the signal that its program died of. */
    if (log.program_died && ending->kind == ENDING_EXITED && ending->value > 0 &&
        ending->value < NSIG)
        ending->kind = ENDING_SIGNALLED;
    if (log.problem)
        fail_to_check(pass->run, log.problem);
    if (!pass->should_stop && log.total > (long long)log.printed && log.printed >= PRINT_LIMIT)
        output_note(client, "the report counts the first %zu of %lld findings.", log.printed,
                    log.total);
    json_array_extend(findings, log.findings);

    enum progress progress = !log.never_used_cuda ? USED_CUDA
                             : log.program_died   ? DIED_BEFORE_CUDA
                                                  : NEVER_USED_CUDA;
    sanitizer_log_release(&log);
    return progress;
}

static enum progress take_log_of_rank(const struct pass *pass, json_t *end, json_t *findings)
{
    json_t *rank = json_object_get(end, "rank");
    char *path = ranks_path_of_file(pass->log_path, (size_t)json_integer_value(rank));
    size_t earlier = json_array_size(findings);
    struct ending ending;

    ranks_read_end(end, &ending);

    enum progress progress = take_log(pass, path, &ending, findings);
    if (ending.kind == ENDING_SIGNALLED)
        json_object_set_new(end, "signal", json_integer(ending.value));
    for (size_t i = earlier; i < json_array_size(findings); i++)
        json_object_set(json_array_get(findings, i), "rank", rank);
    free(path);
    return progress;
}

static enum progress take_logs(const struct pass *pass, struct ending *ending)
{
    json_t *ends = event_log_find(&ending->log, JC_EVENT_RANK_ENDED), *findings = json_array();
    enum progress progress =
        json_array_size(ends) ? DIED_BEFORE_CUDA : take_log(pass, pass->log_path, ending, findings);

    for (size_t i = 0; i < json_array_size(ends); i++) {
        enum progress own = take_log_of_rank(pass, json_array_get(ends, i), findings);

        progress = own < progress ? own : progress;
    }
    for (size_t i = 0; i < json_array_size(findings); i++)
        event_log_add(&ending->log, json_array_get(findings, i));
    if (pass->should_stop)
        output_note(pass->run->replay->client,
                    "the check stopped the program after its first %d findings.", PRINT_LIMIT);
    json_decref(findings);
    json_decref(ends);
    return progress;
}

static enum progress run_pass(const struct target *target, struct checked_run *run,
                              const char *tool, struct ending *ending)
{
    struct pass pass = {run, .log_path = path_join(run->plan->folder, tool)};
    struct run_plan plan = run_plan_copy(run->plan);

    add_command(target, &pass, tool, &plan.prefix);
    strv_push(&plan.env, JC_PADDED_VARIABLE "=1");
    plan.should_stop = &pass.should_stop;
    pass.timer = (struct watch){
        .fd = -1, .deadline = loop_now() + LOOK_SECONDS, .callback = look_at_log, .context = &pass};
    loop_add(run->loop, &pass.timer);
    run->runner->run(run->runner, &plan, ending);
    loop_remove(run->loop, &pass.timer);

    enum progress progress = take_logs(&pass, ending);
    run_plan_release(&plan);
    free(pass.log_path);
    return progress;
}

/* A further, unseen run with another tool. */
struct search {
    const char *tool, *sought;
    bool (*is_news)(const json_t *finding);
};

static bool is_race(const json_t *finding)
{
    return text_equal(json_get_text(finding, "kind", ""), "race");
}

/* Copies and libraries read padding and unused tails as a matter of course. */
static bool is_own_unwritten_read(const json_t *finding)
{
    return text_equal(json_get_text(finding, "kind", ""), "never_written") &&
           json_object_get(finding, "thread") && place_of(finding);
}

/* Of such a run only some findings are news, and its being cut short. */
static void look_for(struct search search, const struct target *target, struct checked_run *run,
                     struct ending *ending)
{
    struct ending second;

    replay_rewind(run->replay);
    run_pass(target, run, search.tool, &second);

    json_t *findings = event_log_find(&second.log, JC_EVENT_CHECK);
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (search.is_news(json_array_get(findings, i)))
            event_log_add(&ending->log, json_array_get(findings, i));
    if (second.kind == ENDING_INTERRUPTED || second.kind == ENDING_TIMED_OUT)
        ending->kind = second.kind;
    else if (second.kind != ending->kind || second.value != ending->value)
        output_note(run->replay->client,
                    "the run that looks for %s ended differently from the first. --check=%s shows "
                    "that run.",
                    search.sought, search.tool);
    json_decref(findings);
    event_log_release(&second.log);
}

/* These tools do not stop bad accesses, so they are only sound on a program that makes none. */
void sanitizer_run_further(const struct target *target, struct checked_run *run,
                           bool seeks_unwritten, struct ending *ending)
{
    if (ending->kind != ENDING_EXITED || event_log_has(&ending->log, JC_EVENT_CHECK))
        return;
    look_for((struct search){"racecheck", "races", is_race}, target, run, ending);
    if (seeks_unwritten && ending->kind == ENDING_EXITED && !run->problem.message[0])
        look_for((struct search){"initcheck", "unwritten memory", is_own_unwritten_read}, target,
                 run, ending);
}

/* There was nothing to check, and only a run without the tool tells how the program ends. */
static void learn_ending(struct checked_run *run, enum progress progress, struct ending *ending)
{
    event_log_release(&ending->log);
    replay_rewind(run->replay);
    run->runner->run(run->runner, run->plan, ending);
    if (progress == DIED_BEFORE_CUDA && ending->kind == ENDING_EXITED)
        fail_to_check(run, "the program died under it before any CUDA call, and does not die "
                           "without it. The tool may not fit this driver or system.");
}

void sanitizer_run(const struct target *target, struct checked_run *run, struct ending *ending)
{
    if (!target->archs.gpu) {
        output_note(run->plan->output,
                    "there is no GPU to check on. --device cpu --check needs none.");
        run->runner->run(run->runner, run->plan, ending);
        return;
    }

    enum progress progress = run_pass(target, run, run->tool ? run->tool : "memcheck", ending);
    if (progress != USED_CUDA) {
        if (ending->kind == ENDING_EXITED)
            learn_ending(run, progress, ending);
        return;
    }
    run->leaves_gaps = !run->tool && !run->problem.message[0] &&
                       !event_log_has(&ending->log, JC_EVENT_LAUNCHER_FAILED) &&
                       (ending->kind == ENDING_EXITED || ending->kind == ENDING_SIGNALLED);
}
