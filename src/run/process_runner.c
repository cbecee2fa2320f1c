/* Runs executables and commands. */
#include "run/process_runner.h"

#include "process/job.h"
#include "run/program.h"

#include <stdlib.h>

struct process_runner {
    struct runner runner;
    struct loop *loop;
};

static void run(struct runner *runner, const struct run_plan *plan, struct ending *ending)
{
    struct loop *loop = ((struct process_runner *)runner)->loop;

    /* Whoever ran last may still be giving back the GPU's memory, which this one may want. */
    job_await_stragglers(loop);
    *ending = (struct ending){.kind = ENDING_NOT_STARTED};

    struct program *program = program_start(loop, plan, PROGRAM_RUNS_ONCE, &ending->error);
    if (program)
        program_supervise(program, plan, ending);
    program_free(program);
}

static void close_runner(struct runner *runner)
{
    free(runner);
}

struct runner *process_runner_new(struct loop *loop)
{
    struct process_runner *process = xcalloc(1, sizeof *process);

    *process = (struct process_runner){{.run = run, .close = close_runner}, loop};
    return &process->runner;
}
