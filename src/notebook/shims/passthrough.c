/* Runs a program under a reaper, and copies its output. */
#include "notebook/shims/passthrough.h"

#include "base/files.h"
#include "process/job.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_SIGNALLED = 128 };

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
