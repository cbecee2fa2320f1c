/* Keeps the lists of a live notebook in step with one another. */
#include "notebook/state/live.h"

#include "base/alloc.h"
#include "base/json.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 2000 };

static void release_step(struct live_step *step)
{
    free(step->code);
    flags_release(&step->flags);
    strv_release(&step->arguments);
    json_decref(step->values);
    json_decref(step->made);
    json_decref(step->touched);
}

static bool still_matters(const struct live *live, const struct live_step *step)
{
    const struct variables *variables = &live->contents.variables;

    for (size_t i = 0; i < json_array_size(step->touched); i++)
        for (size_t j = 0; j < variables->count; j++)
            if (variables->items[j].identity ==
                json_integer_value(json_array_get(step->touched, i)))
                return true;
    return false;
}

static void prune_steps(struct live *live)
{
    size_t kept = 0;

    for (size_t i = 0; i < live->step_count; i++) {
        if (still_matters(live, &live->steps[i]))
            live->steps[kept++] = live->steps[i];
        else
            release_step(&live->steps[i]);
    }
    live->step_count = kept;
}

void live_add_step(struct live *live, struct live_step *step)
{
    struct live_step *last = live->step_count ? &live->steps[live->step_count - 1] : NULL;

    if (!json_array_size(step->touched)) {
        release_step(step);
        return;
    }
    if (last && text_equal(last->cell.text, step->cell.text) && last->line == step->line &&
        json_equal(last->touched, step->touched)) {
        last->repeats++;
        release_step(step);
        return;
    }
    if (live->steps && live->step_count == MOST_STEPS)
        prune_steps(live);
    if (live->steps && live->step_count == MOST_STEPS) {
        release_step(&live->steps[0]);
        memmove(live->steps, live->steps + 1, --live->step_count * sizeof *step);
        live->lacks_early_steps = true;
    }
    live->steps = xrealloc(live->steps, (live->step_count + 1) * sizeof *step);
    live->steps[live->step_count++] = *step;
}

void live_drop_variable(struct live *live, struct variable *variable, const char *why)
{
    if (!live->farewells)
        live->farewells = json_object();
    if (why)
        json_object_set_new_nocheck(live->farewells, variable->name, json_text(why));
    else
        json_object_del(live->farewells, variable->name);
    variables_remove(&live->contents.variables, variable);
}

void live_drop_orphans(struct live *live, const struct items *remembered)
{
    struct variables *variables = &live->contents.variables;

    for (size_t i = variables->count; i-- > 0;) {
        bool has_item = variables->items[i].place == VARIABLE_LOCAL;

        for (size_t j = 0; j < remembered->count && !has_item; j++)
            has_item = remembered->items[j].serial == variables->items[i].item_serial;
        if (!has_item)
            live_drop_variable(live, &variables->items[i], NULL);
    }
}

void live_close_process(struct live *live)
{
    if (live->runner)
        live->runner->close(live->runner);
    live->runner = NULL;
    live->bytes_held = live->bytes_told_unreached = 0;
    json_object_clear(live->contents.homes);
    for (size_t i = 0; i < live->contents.variables.count; i++)
        live->contents.variables.items[i].is_lost = true;
}

void live_release(struct live *live)
{
    live_close_process(live);
    variables_release(&live->contents.variables);
    json_decref(live->contents.homes);
    for (size_t i = 0; i < live->step_count; i++)
        release_step(&live->steps[i]);
    free(live->steps);
    set_release(&live->cells);
    json_decref(live->farewells);
    *live = (struct live){0};
}
