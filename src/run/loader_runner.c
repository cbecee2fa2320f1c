/* Starts the loader, and lets it through its gate. */
#include "run/loader_runner.h"

#include "base/files.h"
#include "process/job.h"
#include "run/program.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct loader_runner {
    struct runner runner;
    struct loop *loop;
    char *loader;
    bool wants_context;
    struct program *program; /* it waits for a byte in the gate; or NULL */
    int gate;
};

/* Open for writing as well, so that neither side's open() waits and no byte is lost. */
static bool make_gate(struct loader_runner *self, const char *path, struct error *err)
{
    file_close(&self->gate);
    unlink(path);
    if (mkfifo(path, 0600) == 0)
        self->gate = open(path, O_RDWR | O_CLOEXEC);
    return self->gate >= 0 || error_set_errno(err, "cannot make a pipe in the temporary folder");
}

static void start(struct loader_runner *self, const struct run_plan *plan, struct error *err)
{
    if (self->program)
        return;

    struct run_plan loading = run_plan_copy(plan);
    char *gate = path_join(plan->folder, "gate");
    strv_push_all(&loading.prefix, self->loader, gate, self->wants_context ? "context" : "none",
                  NULL);
    if (make_gate(self, gate, err))
        self->program = program_start(self->loop, &loading, PROGRAM_HOSTS_RUNS, err);
    free(gate);
    run_plan_release(&loading);
}

/* If it fails, the run tries again, and has somewhere to say why. */
static void warm(struct runner *runner, const struct run_plan *plan)
{
    struct error unused;

    start((struct loader_runner *)runner, plan, &unused);
}

static void run(struct runner *runner, const struct run_plan *plan, struct ending *ending)
{
    struct loader_runner *self = (struct loader_runner *)runner;

    *ending = (struct ending){.kind = ENDING_NOT_STARTED};
    start(self, plan, &ending->error);
    if (!self->program)
        return;
    /* Whoever ran last may still be giving back the GPU's memory, which this one may want. */
    job_await_stragglers(self->loop);
    if (!loop_interrupted(self->loop))
        file_write_all(self->gate, "", 1);
    program_supervise(self->program, plan, ending);
    /* The driver takes a while to tear the context down, and nobody need wait. */
    program_free(self->program);
    self->program = NULL;
}

static void close_runner(struct runner *runner)
{
    struct loader_runner *self = (struct loader_runner *)runner;

    program_free(self->program);
    file_close(&self->gate);
    free(self->loader);
    free(self);
}

struct runner *loader_runner_new(struct loop *loop, const char *loader, bool wants_context)
{
    struct loader_runner *self = xcalloc(1, sizeof *self);

    *self = (struct loader_runner){
        {warm, run, close_runner}, loop, xstrdup(loader), wants_context, .gate = -1};
    return &self->runner;
}
