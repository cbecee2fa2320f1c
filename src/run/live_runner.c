/* Writes requests for the live process, and gives it its orders. */
#include "run/live_runner.h"

#include "base/alloc.h"
#include "base/files.h"
#include "events/event.h"
#include "process/job.h"
#include "run/displays.h"
#include "run/program.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct live_runner {
    struct runner runner;
    struct loop *loop;
    char *executable, *folder;
    bool wants_context;
    struct program *program; /* NULL until it is started */
    int control;
    struct strv words;
    long serial;
    const struct companion *companion; /* of the latest run */
    json_t *news;
};

/* Open for reading as well, so that neither side's open() waits and no byte is lost. */
static int make_pipe(const char *path)
{
    unlink(path);
    return mkfifo(path, 0600) == 0 ? open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK) : -1;
}

static void start(struct live_runner *self, const struct run_plan *plan, struct error *err)
{
    if (self->program)
        return;

    struct run_plan own = run_plan_copy(plan);
    char *control = path_join(self->folder, "control");

    strv_release(&own.argv);
    strv_push_all(&own.argv, self->executable, self->folder,
                  self->wants_context ? "context" : "none", NULL);
    own.folder = self->folder;
    file_close(&self->control);
    if ((self->control = make_pipe(control)) >= 0)
        self->program = program_start(self->loop, &own, PROGRAM_HOSTS_RUNS, err);
    else
        error_set_errno(err, "cannot make a pipe in the temporary folder");
    free(control);
    run_plan_release(&own);
}

/* If it fails, the run tries again, and has somewhere to say why. */
static void warm(struct runner *runner, const struct run_plan *plan)
{
    struct error unused;

    start((struct live_runner *)runner, plan, &unused);
}

static void add_word(struct buf *request, const char *key, const char *value)
{
    buf_addf(request, "%s%s", key, value);
    buf_addc(request, '\0');
}

static void add_surroundings(const struct run_plan *plan, struct buf *request)
{
    struct strv changes = STRV_INIT, env = STRV_INIT;
    char *here = getcwd(NULL, 0);

    displays_add_environment(plan->output, &changes);
    strv_extend(&changes, &plan->env);
    job_merge_environment(&changes, &env);
    for (size_t i = 0; i < env.count; i++)
        if (strncmp(env.items[i], JC_SOCKET_VARIABLE "=", strlen(JC_SOCKET_VARIABLE "=")) != 0)
            add_word(request, "env=", env.items[i]);
    add_word(request, "folder=", here ? here : ".");
    free(here);
    strv_release(&env);
    strv_release(&changes);
}

static bool write_request(struct live_runner *self, const struct run_plan *plan, struct error *err)
{
    char *path = path_join(self->folder, "request"), *pipe = path_join(self->folder, "input");
    int input = plan->output->input == INPUT_ASKED ? make_pipe(pipe) : -1;
    struct buf request = BUF_INIT;

    program_replace_input(self->program, input);
    add_word(&request, "input=", input >= 0 ? pipe : "/dev/null");
    buf_addf(&request, "serial=%ld%c", ++self->serial, '\0');
    for (size_t i = 0; i < self->words.count; i++)
        add_word(&request, "", self->words.items[i]);
    for (size_t i = 0; i < plan->argv.count; i++)
        add_word(&request, "argument=", plan->argv.items[i]);
    add_surroundings(plan, &request);

    bool ok = file_write(path, request.data, request.length) ||
              error_set_errno(err, "cannot write to the temporary folder");
    buf_release(&request);
    free(pipe);
    free(path);
    return ok;
}

static void ask_to_stop(void *context)
{
    const struct live_runner *self = context;

    file_write_all(self->control, self->companion && self->companion->has_lost_device ? "f" : "s",
                   1);
}

static void collect_news(struct live_runner *self, const struct event_log *log)
{
    for (size_t i = 0; i < json_array_size(log->events); i++) {
        json_t *event = json_array_get(log->events, i);

        if (event_kind(event) >= JC_EVENT_VARIABLE && event_kind(event) <= JC_EVENT_SERVED)
            json_array_append(self->news, event);
    }
}

static void run(struct runner *runner, const struct run_plan *plan, struct ending *ending)
{
    struct live_runner *self = (struct live_runner *)runner;

    *ending = (struct ending){.kind = ENDING_NOT_STARTED};
    start(self, plan, &ending->error);
    if (!self->program || !write_request(self, plan, &ending->error))
        return;
    /* Whoever ran last may still be giving back the GPU's memory, which this one may want. */
    job_await_stragglers(self->loop);
    self->companion = plan->companion;
    program_set_stopper(self->program, ask_to_stop, self);
    file_write_all(self->control, "r", 1);
    program_supervise(self->program, plan, ending);
    collect_news(self, &ending->log);
}

static void close_runner(struct runner *runner)
{
    struct live_runner *self = (struct live_runner *)runner;

    program_free(self->program);
    file_close(&self->control);
    folder_remove(self->folder);
    strv_release(&self->words);
    json_decref(self->news);
    free(self->executable);
    free(self->folder);
    free(self);
}

struct runner *live_runner_new(struct loop *loop, const char *program, char *folder,
                               bool wants_context)
{
    struct live_runner *self = xcalloc(1, sizeof *self);

    *self = (struct live_runner){
        {warm, run, close_runner}, loop, xstrdup(program), folder, wants_context, .control = -1,
        .news = json_array()};
    return &self->runner;
}

void live_runner_ask(struct runner *runner, struct strv *words)
{
    struct live_runner *self = (struct live_runner *)runner;

    strv_release(&self->words);
    self->words = *words;
    *words = STRV_INIT;
}

bool live_runner_has_died(const struct runner *runner)
{
    const struct live_runner *self = (const struct live_runner *)runner;

    return self->program && program_is_gone(self->program);
}

json_t *live_runner_take_news(struct runner *runner)
{
    struct live_runner *self = (struct live_runner *)runner;
    json_t *news = self->news;

    self->news = json_array();
    return news;
}
