/* Reaches nvcc's verdict while another build runs, and throws its object away. */
#include "device/nvcc_check.h"

#include "base/files.h"
#include "compile/nvcc_command.h"
#include "device/gpu/staged/staged.h"

#include <stdlib.h>
#include <unistd.h>

struct opinion {
    struct build_job job;
    struct staged *staged;
    struct tool nvcc;
};

static bool start_plain_nvcc(struct opinion *opinion)
{
    return nvcc_command_start_compiling(opinion->job.workspace, opinion->job.machine,
                                        opinion->job.spec, &opinion->nvcc);
}

static bool ask(struct opinion *opinion)
{
    const struct machine *machine = opinion->job.machine;
    struct buf problem = BUF_INIT;
    bool can = machine->toolkit.nvcc && !machine_compiler_problem(machine, &problem);

    buf_release(&problem);
    opinion->staged = can ? staged_start(&opinion->job) : NULL;
    return opinion->staged || (can && start_plain_nvcc(opinion));
}

static void hear(struct opinion *opinion, struct build_result *verdict)
{
    if (staged_finish(opinion->staged, verdict))
        return;
    if (opinion->staged)
        start_plain_nvcc(opinion);
    verdict->status = tool_wait(&opinion->nvcc);
    buf_adds(&verdict->messages, buf_text(&opinion->nvcc.output));
}

void nvcc_check_beside(const struct device *device, const struct build_job *job,
                       struct build_result *result)
{
    struct build_spec spec = *job->spec;
    struct opinion opinion = {.job = *job};
    struct build_result verdict = {0};
    char *object = path_join(spec.folder, "checked.o");

    spec.product = BUILD_OBJECT;
    spec.output = object;
    opinion.job.spec = &spec;

    bool was_asked = ask(&opinion);
    device->build(job, result);
    if (was_asked) {
        hear(&opinion, &verdict);
        if (verdict.status != TOOL_OK || result->status == TOOL_OK) {
            buf_truncate(&result->messages, 0);
            buf_adds(&result->messages, buf_text(&verdict.messages));
        }
        if (verdict.status != TOOL_OK && build_output_is_file(job->spec))
            unlink(job->spec->output);
        result->status = verdict.status > result->status ? verdict.status : result->status;
    }
    buf_release(&verdict.messages);
    tool_release(&opinion.nvcc);
    free(object);
}
