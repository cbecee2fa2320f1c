/* Chooses the steps, and has the process set the kept data aside while they run. */
#include "notebook/live/replay.h"

#include "base/alloc.h"
#include "base/json.h"
#include "notebook/live/losses.h"
#include "notebook/live/process.h"
#include "notebook/live/snippet.h"
#include "notebook/state/state.h"

#include <stdlib.h>

static bool has_identity(const json_t *identities, const struct variable *variable)
{
    for (size_t i = 0; i < json_array_size(identities); i++)
        if (json_integer_value(json_array_get(identities, i)) == variable->identity)
            return true;
    return false;
}

static bool touches_lost(const struct live *live, const struct live_step *step)
{
    for (size_t i = 0; i < live->contents.variables.count; i++)
        if (live->contents.variables.items[i].is_lost &&
            has_identity(step->touched, &live->contents.variables.items[i]))
            return true;
    return false;
}

static void list_remakes(struct live *live, const struct live_step *step, struct set *titles)
{
    for (size_t i = 0; i < live->contents.variables.count; i++) {
        struct variable *variable = &live->contents.variables.items[i];
        char *title = variable_title(variable);

        if (variable->is_lost && variable->place == VARIABLE_GLOBAL &&
            has_identity(step->made, variable))
            set_add(titles, title);
        /* The next module that names it brings its initial value. */
        if (variable->place == VARIABLE_DEVICE && has_identity(step->made, variable))
            variable->is_lost = false;
        free(title);
    }
}

static bool run_step(struct cell *cell, const struct live_step *step)
{
    struct options options = {
        .flags = step->flags, .arguments = step->arguments, .runs_here = true};
    struct cell_name own = cell->name;
    struct set remakes = {0};
    struct cell_build build;
    bool ok = true;

    if (step->repeats > 1)
        cell_say(cell, "Replaying %s, %zu times", step->cell.text, step->repeats);
    else
        cell_say(cell, "Replaying %s", step->cell.text);
    list_remakes(&cell->notebook->live, step, &remakes);
    cell->name = step->cell;
    for (size_t i = 0; ok && i < step->repeats; i++) {
        if (!(ok = cell_build_begin(&build, cell, &options)))
            break;
        ok = snippet_replay(&build, step, i > 0, &remakes);
        cell_build_end(&build);
    }
    cell->name = own;
    set_release(&remakes);
    return ok;
}

static bool ask_process(struct cell *cell, const char *task)
{
    json_t *news = process_do(cell, task, &STRV_INIT);
    const char *refusal = json_get_text(losses_find_news(news, JC_EVENT_SERVED), "refused", NULL);
    bool ok = !refusal || cell_usage_error(cell, "Nothing is replayed, because %s.", refusal);

    losses_settle(cell, news);
    json_decref(news);
    return ok;
}

/* Even after an interrupt. */
static void put_back(struct cell *cell)
{
    struct loop *loop = cell->notebook->workspace.loop;
    bool was_interrupted = loop_interrupted(loop);

    loop_set_interrupted(loop, false);
    ask_process(cell, "release");
    loop_set_interrupted(loop, was_interrupted);
}

bool replay_lost(struct cell *cell)
{
    struct live *live = &cell->notebook->live;
    struct buf lost = BUF_INIT, left = BUF_INIT;
    bool *is_needed = xcalloc(live->step_count + 1, sizeof *is_needed), ok = true;

    losses_settle(cell, NULL);
    for (size_t i = 0; i < live->step_count; i++)
        is_needed[i] = touches_lost(live, &live->steps[i]);
    if (!losses_list(&live->contents.variables, true, &lost)) {
        cell_say(cell, "Nothing is lost, so nothing is replayed.");
    } else if ((ok = ask_process(cell, "hold"))) {
        for (size_t i = 0; ok && i < live->step_count; i++)
            ok = !is_needed[i] || run_step(cell, &live->steps[i]);
        put_back(cell);
        if (ok && losses_list(&live->contents.variables, true, &left))
            ok = cell_usage_error(cell, "%s could not be rebuilt. Run the cell again that made it.",
                                  left.data);
        else if (ok)
            cell_say(cell, "Rebuilt %s.", lost.data);
        if (ok && live->lacks_early_steps)
            cell_note(cell,
                      "the earliest runs are no longer on record, so what they stored is missing.");
    }
    buf_release(&left);
    buf_release(&lost);
    free(is_needed);
    return ok;
}
