/* Asks a launcher's node what it has. Leaves running there to run/launcher_runner.c. */
#include "notebook/state/site.h"

#include "base/files.h"
#include "base/installed.h"
#include "report/failure/job_verdict.h"
#include "run/launcher_runner.h"
#include "source/cell/words.h"

#include <stdlib.h>

/* Keeps what the probe prints, and lets the wait in the queue show. */
struct hearing {
    struct output output;
    struct output *client;
    struct buf said;
};

static void on_stream(struct output *output, enum stream stream, const char *bytes, size_t length)
{
    (void)stream;
    buf_add(&((struct hearing *)output)->said, bytes, length);
}

/* The cell's own run will have the same notes. */
static void on_display(struct output *output, json_t *data, bool is_result)
{
    (void)output, (void)is_result;
    json_decref(data);
}

static bool is_congested(struct output *output)
{
    (void)output;
    return false;
}

static void on_status(struct output *output, const char *text)
{
    struct output *client = ((struct hearing *)output)->client;

    if (client->status)
        client->status(client, text);
}

/* A new string, or NULL if the cell has failed. */
static json_t *ask_node(struct cell *cell, const struct strv *launcher)
{
    const struct workspace *workspace = &cell->notebook->workspace;
    struct hearing hearing = {{on_stream, on_display, is_congested, .status = on_status},
                              .client = &cell->output};
    struct ending ending = {.kind = ENDING_NOT_STARTED};
    char *folder = scratch_subfolder(workspace->scratch, &ending.error);
    struct run_plan plan = {.folder = folder, .output = &hearing.output, .only_first_rank = true};
    struct runner *runner = launcher_runner_new(workspace, launcher);
    struct remarks unused = {0};

    strv_take(&plan.argv, installed_path("gpu-probe"));
    if (folder) {
        runner->run(runner, &plan, &ending);
        folder_remove(folder);
    }
    job_verdict_reach(&ending, &(struct verdict_rules){0}, cell->outcome, &unused);

    json_t *answer = cell->outcome->failure ? NULL : json_text(buf_text(&hearing.said));
    remarks_release(&unused);
    runner->close(runner);
    run_plan_release(&plan);
    event_log_release(&ending.log);
    buf_release(&hearing.said);
    free(folder);
    return answer;
}

static bool read_node(struct site *site, struct cell *cell)
{
    json_t **nodes = &cell->notebook->nodes;
    struct buf command = BUF_INIT;

    words_join(&command, &site->launcher);
    if (!*nodes)
        *nodes = json_object();
    if (!json_object_get(*nodes, command.data)) {
        json_object_set_new_nocheck(*nodes, command.data, ask_node(cell, &site->launcher));
        /* A forgotten --gres must not pass unseen. */
        cell->notebook->told_of_device = false;
    }

    const char *answer = json_get_text(*nodes, command.data, NULL);
    if (answer)
        gpus_read(answer, &site->node.gpus);
    buf_release(&command);
    return answer != NULL;
}

static const struct machine *find_machine(struct site *site, struct cell *cell,
                                          const char *launcher, bool needs_gpus)
{
    struct notebook *notebook = cell->notebook;
    struct error err;

    *site = (struct site){0};
    if (!cell_probe_machine(cell))
        return NULL;
    if (!settings_launcher(&notebook->settings, launcher, &site->launcher, &err)) {
        cell_usage_error(cell, "%s", err.message);
        return NULL;
    }
    if (!site->launcher.count)
        return &notebook->machine;
    site->node = notebook->machine;
    site->node.gpus = (struct gpus){0};
    site->node.runs_elsewhere = true;
    return !needs_gpus || read_node(site, cell) ? &site->node : NULL;
}

const struct machine *site_probe(struct site *site, struct cell *cell, const char *launcher)
{
    return find_machine(site, cell, launcher, true);
}

bool site_choose(struct site *site, struct cell *cell, const char *launcher, const char *device,
                 struct target *target)
{
    const struct settings *settings = &cell->notebook->settings;
    struct device_request request = settings_device(settings);
    struct error err;

    if (device && !device_request_parse(device, &request, &err)) {
        *site = (struct site){0};
        return cell_usage_error(cell, "%s", err.message);
    }

    const struct machine *machine = find_machine(site, cell, launcher, request.kind != DEVICE_CPU);
    return machine && (settings_target(settings, machine, device, target, &err) ||
                       cell_usage_error(cell, "%s", err.message));
}

void site_release(struct site *site)
{
    strv_release(&site->launcher);
    gpus_release(&site->node.gpus);
}
