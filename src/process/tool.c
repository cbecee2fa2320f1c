/* A helper program whose output is collected rather than shown. */
#include "process/tool.h"

#include "base/files.h"

#include <sched.h>
#include <string.h>
#include <sys/wait.h>

/* More than this from a compiler is a runaway, and nobody reads it. */
enum { OUTPUT_LIMIT = 32 << 20 };

static void collect(void *context, enum stream stream, const char *bytes, size_t length)
{
    struct tool *tool = context;

    (void)stream;
    if (tool->output.length < OUTPUT_LIMIT)
        buf_add(&tool->output, bytes, length);
}

void tool_start(struct loop *loop, struct tool *tool)
{
    struct job_spec spec = {.argv = &tool->argv,
                            .env = &tool->env,
                            .folder = tool->folder,
                            .input = tool->gated ? JOB_INPUT_PIPE : JOB_INPUT_NONE,
                            .merge_streams = true,
                            .background = tool->background,
                            .wake = tool->wake,
                            .on_output = collect,
                            .context = tool};
    struct error err;

    /* Messages are parsed, so they must not be translated. */
    strv_push_unique(&tool->env, "LC_ALL=C");
    tool->loop = loop;
    tool->job = job_start(loop, &spec, &err);
    if (!tool->job)
        buf_addf(&tool->output, "%s\n", err.message);
}

bool tool_is_running(const struct tool *tool)
{
    return tool->job && !job_finished(tool->job);
}

void tool_open_gate(struct tool *tool)
{
    if (tool->job)
        job_close_input(tool->job);
}

static enum tool_result judge(struct tool *tool)
{
    struct error err;

    if (!tool->job)
        return TOOL_FAILED;
    if (!job_started(tool->job, &err)) {
        buf_addf(&tool->output, "%s\n", err.message);
        return TOOL_FAILED;
    }
    int status = job_status(tool->job);
    /* VS Code interrupts each descendant itself, perhaps before it tells us. */
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT)
        return TOOL_INTERRUPTED;
    if (WIFSIGNALED(status))
        buf_addf(&tool->output, "%s died: %s\n", path_name(tool->argv.items[0]),
                 strsignal(WTERMSIG(status)));
    return status == 0 ? TOOL_OK : TOOL_FAILED;
}

enum tool_result tool_wait(struct tool *tool)
{
    while (tool_is_running(tool) && !loop_interrupted(tool->loop))
        loop_step(tool->loop, -1);

    enum tool_result result = loop_interrupted(tool->loop) ? TOOL_INTERRUPTED : judge(tool);
    job_free(tool->job);
    tool->job = NULL;
    return result;
}

enum tool_result tool_run(struct loop *loop, struct tool *tool)
{
    tool_start(loop, tool);
    return tool_wait(tool);
}

size_t tool_core_count(void)
{
    cpu_set_t allowed;

    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

enum tool_result tool_run_all(struct loop *loop, struct tool *tools, size_t count)
{
    enum tool_result worst = TOOL_OK;
    size_t cores = tool_core_count(), started = 0, judged = 0;

    while (judged < started || (started < count && worst == TOOL_OK)) {
        size_t running = 0;

        for (size_t i = judged; i < started; i++)
            running += tool_is_running(&tools[i]);
        if (judged < started && (!tool_is_running(&tools[judged]) || loop_interrupted(loop))) {
            enum tool_result result = tool_wait(&tools[judged++]);

            worst = result > worst ? result : worst;
        } else if (started < count && running < cores && worst == TOOL_OK) {
            tool_start(loop, &tools[started++]);
        } else {
            loop_step(loop, -1);
        }
    }
    return worst;
}

void tool_release(struct tool *tool)
{
    if (tool->job)
        job_stop(tool->job);
    tool_abandon(tool);
}

void tool_abandon(struct tool *tool)
{
    job_abandon(tool->job);
    strv_release(&tool->argv);
    strv_release(&tool->env);
    buf_release(&tool->output);
    *tool = (struct tool){0};
}
