/* Adds the new variables, drops those that they or a changed type end, and keeps the cell for a
 * replay. */
#include "notebook/live/commit.h"

#include "base/alloc.h"
#include "base/json.h"
#include "base/text.h"
#include "events/event.h"
#include "notebook/live/values.h"
#include "notebook/state/state.h"
#include "source/live/made.h"
#include "source/live/old_code.h"

#include <stdlib.h>
#include <string.h>

static struct live *live_of(const struct live_run *run)
{
    return &run_cell(run)->notebook->live;
}

static void read_event(const json_t *event, struct variable *variable)
{
    const json_t *extents = json_object_get(event, "extents");
    struct buf text = BUF_INIT;

    variable_set_type(variable, json_get_text(event, "type", ""));
    buf_adds(&text, "");
    for (size_t i = 0; i < json_array_size(extents); i++)
        buf_addf(&text, "[%lld]", (long long)json_integer_value(json_array_get(extents, i)));
    free(variable->extents);
    variable->extents = buf_detach(&text);
    variable->size = (size_t)json_get_integer(event, "size", 0);
    variable->is_reference = json_get_bool(event, "reference", false);
    variable->is_handle |= strstr(variable->type, "mutex") != NULL;
    variable->is_plain = json_get_bool(event, "plain", false);
}

static void read_news(struct live_run *run)
{
    struct variables *made = &run->module.made;

    for (size_t i = 0; i < json_array_size(run->news); i++) {
        const json_t *event = json_array_get(run->news, i);
        size_t slot = (size_t)json_get_integer(event, "slot", -1);

        if (event_is(event, JC_EVENT_VARIABLE) && slot < made->count && !made->items[slot].stamp)
            read_event(event, &made->items[slot]);
    }
    for (size_t slot = 0; slot < made->count; slot++)
        made->items[slot].identity = made->items[slot].number = run->first_number + (long)slot;
    made_complete(&run->module);
}

/* A number, or a handle of the runtime, changes only where the text shows it. */
static bool may_have_changed(const struct live_run *run, const struct variable *variable)
{
    bool is_simple = variable->is_plain && !*variable->extents && !variable->is_reference &&
                     (!variable->uses.members ? !strchr(variable->type, '*')
                                              : text_starts(variable->type, "CU"));

    if (!is_simple || set_has(&run->stores.stored, variable->name))
        return true;
    for (size_t i = 0; i < run->composed.lineup.count; i++) {
        const struct item *item = run->composed.lineup.entries[i].item;

        if (selection_keeps(&run->composed.selection, i) && item->kind >= ITEM_MACRO &&
            !set_has(&item->defines, variable->name) &&
            (set_has(&item->names.uses, variable->name) ||
             (item->signature && strchr(item->signature, '&') &&
              set_has(&run->stores.handed, variable->name))))
            return true;
    }
    return false;
}

static void record_step(struct live_run *run)
{
    const struct options *options = run->composed.build->options;
    const struct variables *variables = &live_of(run)->contents.variables;
    struct live_step step = {run_cell(run)->name,
                             xstrdup(run->composed.code.at),
                             run->composed.code.line,
                             .origin = run->origin,
                             .repeats = 1,
                             .values = values_read(&run->module, run->news),
                             .made = json_array(),
                             .touched = json_array()};

    flags_extend(&step.flags, &options->flags);
    strv_extend(&step.arguments, &options->arguments);
    for (size_t i = 0; i < run->module.made.count; i++)
        json_array_append_new(step.made, json_integer(run->module.made.items[i].identity));
    json_array_extend(step.touched, step.made);
    for (size_t i = 0; i < run->module.used.count; i++) {
        const struct variable *variable =
            live_module_variable(&run->module, run->module.used.items[i]);

        if (may_have_changed(run, variable))
            json_array_append_new(step.touched, json_integer(variable->identity));
    }
    for (size_t i = 0; run->composed.lineup.role == ROLE_SNIPPET && i < variables->count; i++)
        if (variables->items[i].stamp &&
            set_has(&run->composed.selection.uses, variables->items[i].name))
            json_array_append_new(step.touched, json_integer(variables->items[i].identity));
    live_add_step(live_of(run), &step);
}

static bool is_replaced(const struct live_run *run, const struct variable *variable)
{
    const struct items *cell = &run->composed.items;

    if (variable->place != VARIABLE_LOCAL) {
        for (size_t i = 0; i < run->composed.lineup.count; i++)
            if (run->composed.lineup.entries[i].item->serial == variable->item_serial)
                return false;
        return true;
    }
    for (const struct item *item = cell->items; item && item < cell->items + cell->count; item++)
        if (item->place != PLACE_MAIN && item->kind >= ITEM_MACRO && !*item->qualifier &&
            !item->is_declaration && set_has(&item->defines, variable->name))
            return true;
    for (size_t i = 0; i < run->module.made.count; i++)
        if (run->module.made.items[i].type && run->module.made.items[i].place == VARIABLE_LOCAL &&
            text_equal(run->module.made.items[i].name, variable->name))
            return true;
    return false;
}

static void drop_changed(struct live_run *run, struct variable *variable, const char *change)
{
    char *why =
        xasprintf("%s%s of %s:%d is dropped, because its type depends on %s, which has changed. %s",
                  variable->qualifier, variable->name, variable->cell.text, variable->line, change,
                  variable->place == VARIABLE_LOCAL ? "Run its cell again."
                                                    : "It starts from its initial value again.");

    cell_note(run_cell(run), "%s", why);
    live_drop_variable(live_of(run), variable, why);
    free(why);
}

static void drop_old(struct live_run *run)
{
    struct live *live = live_of(run);

    for (size_t i = run->module.change_count; i-- > 0;) {
        struct variable *variable = &live->contents.variables.items[i];

        if (is_replaced(run, variable))
            live_drop_variable(live, variable, NULL);
        else if (run->module.changes[i])
            drop_changed(run, variable, run->module.changes[i]);
    }
}

static bool was_made_by(const struct live_step *step, const struct variable *variable)
{
    for (size_t i = 0; i < json_array_size(step->made); i++)
        if (json_integer_value(json_array_get(step->made, i)) == variable->identity)
            return true;
    return false;
}

/* Of a replayed cell's variables, only those count that take the place of its lost ones. */
static void add(struct live_run *run, struct variable *made)
{
    struct variables *variables = &live_of(run)->contents.variables;
    struct variable *present = variables_find_of_item(variables, made->item_serial, made->name);

    if (run->replayed && present && present->is_lost && was_made_by(run->replayed, present)) {
        made->identity = present->identity;
        variable_release(present);
        *present = *made;
        *made = (struct variable){0};
    } else if (!run->replayed || (!present && made->place != VARIABLE_LOCAL)) {
        json_object_del(live_of(run)->farewells, made->name);
        variables_take(variables, made);
    }
}

void commit_variables(struct live_run *run)
{
    struct live_module *module = &run->module;
    struct live *live = live_of(run);

    read_news(run);
    for (size_t i = 0; i < module->made.count; i++)
        old_code_note(module, &run->composed.selection, &module->made.items[i], &run->stores);
    for (size_t i = 0; i < module->used.count; i++)
        old_code_note(module, &run->composed.selection,
                      &live->contents.variables.items[module->used.items[i]], &run->stores);
    if (!run->replayed && run->news)
        record_step(run);
    if (!run->replayed)
        drop_old(run);
    for (size_t i = 0; i < module->made.count; i++)
        if (module->made.items[i].type || (module->made.items[i].stamp && run->news))
            add(run, &module->made.items[i]);
    commit_nothing(run, "did not come to it");
    SET_FOREACH(&module->cautions.unkept, title)
        cell_note(run_cell(run),
                  "%s ends with this cell, since later ones cannot refer to a name of its kind.",
                  title);
}

void commit_nothing(struct live_run *run, const char *why)
{
    struct live *live = live_of(run);

    if (!live->farewells)
        live->farewells = json_object();
    for (size_t i = 0; i < run->module.made.count; i++) {
        const struct variable *made = &run->module.made.items[i];

        /* It has been taken. */
        if (!made->name)
            continue;

        struct buf text = BUF_INIT;

        buf_addf(&text, "%s of %s:%d was not kept, because that cell %s.", made->name,
                 made->cell.text, made->line, why);
        /* The cell's label is forgotten before this is shown. */
        labels_apply(&run->composed.build->cell->notebook->labels, &text);
        json_object_set_new_nocheck(live->farewells, made->name, json_text(buf_text(&text)));
        buf_release(&text);
    }
}
