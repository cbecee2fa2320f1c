/* Runs helpers/launch/relay, which looks like any other program from here. */
#include "run/launcher_runner.h"

#include "base/installed.h"
#include "events/ranks.h"
#include "run/displays.h"
#include "run/process_runner.h"

#include <stdlib.h>

struct launcher_runner {
    struct runner runner;
    struct runner *local;
    const struct workspace *workspace;
    const struct strv *launcher;
};

static void add_counted(struct strv *argv, const struct strv *words)
{
    strv_pushf(argv, "%zu", words->count);
    strv_extend(argv, words);
}

/* For those who do not tell ranks apart, the first that failed stands for all. */
static void sum_up(struct ending *ending)
{
    json_t *ends = event_log_find(&ending->log, JC_EVENT_RANK_ENDED);

    for (size_t i = 0; i < json_array_size(ends) && ending->kind == ENDING_EXITED && !ending->value;
         i++)
        ranks_read_end(json_array_get(ends, i), ending);
    json_decref(ends);
}

static void run(struct runner *runner, const struct run_plan *plan, struct ending *ending)
{
    struct launcher_runner *launching = (struct launcher_runner *)runner;
    struct run_plan relayed = *plan;
    struct strv env = STRV_INIT;

    relayed.prefix = relayed.argv = relayed.env = STRV_INIT;
    relayed.is_relay = true;
    displays_add_environment(plan->output, &env);
    strv_extend(&env, &plan->env);
    strv_take(&relayed.argv, installed_path("relay"));
    strv_push_all(&relayed.argv, launching->workspace->scratch, launching->workspace->cache,
                  plan->only_first_rank ? "first" : "all", NULL);
    add_counted(&relayed.argv, launching->launcher);
    add_counted(&relayed.argv, &env);
    add_counted(&relayed.argv, &plan->prefix);
    add_counted(&relayed.argv, &plan->argv);
    launching->local->run(launching->local, &relayed, ending);
    sum_up(ending);
    run_plan_release(&relayed);
    strv_release(&env);
}

static void close_runner(struct runner *runner)
{
    struct runner *local = ((struct launcher_runner *)runner)->local;

    local->close(local);
    free(runner);
}

struct runner *launcher_runner_new(const struct workspace *workspace, const struct strv *launcher)
{
    struct launcher_runner *launching = xcalloc(1, sizeof *launching);

    *launching = (struct launcher_runner){{.run = run, .close = close_runner},
                                          process_runner_new(workspace->loop),
                                          workspace,
                                          launcher};
    return &launching->runner;
}
