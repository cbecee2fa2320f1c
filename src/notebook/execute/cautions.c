/* Each caution can be learnt only once, so the tries come to an end. */
#include "notebook/execute/cautions.h"

#include "base/alloc.h"
#include "report/failure/diagnostics.h"
#include "source/live/binding.h"
#include "source/live/needs.h"

#include <stdlib.h>
#include <string.h>

/* Only the compiler can tell a snippet's variable from a library's function of the same name. */
static bool learn_borrows(const struct live_module *module, struct items *cell,
                          const char *messages)
{
    bool learnt = false;

    for (struct item *item = cell->items; item < cell->items + cell->count; item++) {
        if (item->place != PLACE_FILE || !form_can_name_variables(item) ||
            item->kind == ITEM_KERNEL)
            continue;

        struct set names = needs_spelled_by(module, item);
        SET_FOREACH(&names, name)
            if (needs_borrowed(module, name) && diagnostics_say_undefined(messages, name))
                learnt |= set_add(&item->borrows, name);
        set_release(&names);
    }
    return learnt;
}

static bool mentions(const char *messages, const char *format, size_t slot)
{
    char *file = xasprintf(format, slot);
    bool does = strstr(messages, file);

    free(file);
    return does;
}

static bool add_title(struct set *titles, const struct variable *variable)
{
    char *title = variable_title(variable);
    bool is_new = set_add(titles, title);

    free(title);
    return is_new;
}

static bool learn_of_variables(struct live_module *module, const char *messages)
{
    bool learnt = false;

    for (size_t slot = 0; slot < module->bound.count; slot++) {
        const struct variable *variable = live_module_variable(module, module->bound.items[slot]);

        if (mentions(messages, BINDING_BIND_FILE, slot) && !needs_repeating(module, variable))
            learnt |= add_title(&module->cautions.repeated, variable);
    }
    if (learnt)
        return true;
    for (size_t slot = 0; slot < module->made.count; slot++)
        if (mentions(messages, BINDING_KEEP_FILE, slot))
            learnt |= add_title(&module->cautions.unkept, &module->made.items[slot]);
    return learnt;
}

static bool learn(bool *caution, bool is_called_for)
{
    bool is_new = is_called_for && !*caution;

    *caution |= is_called_for;
    return is_new;
}

static bool mentions_alias(const struct live_module *module, const char *messages)
{
    for (size_t i = 0; i < module->aliases.count; i++)
        if (strstr(messages, module->aliases.items[i]))
            return true;
    return false;
}

static void blame_binding(const struct live_module *module, struct buf *messages)
{
    for (size_t slot = 0; slot < module->bound.count; slot++) {
        const struct variable *variable = live_module_variable(module, module->bound.items[slot]);

        if (!mentions(buf_text(messages), BINDING_BIND_FILE, slot))
            continue;
        buf_truncate(messages, 0);
        buf_addf(messages,
                 "%s:%d: error: this cell cannot name the type of %s as it was declared "
                 "here, or its size has changed. Declare it again.\n",
                 variable->cell.text, variable->line, variable->name);
        return;
    }
}

bool cautions_learn(struct live_module *module, struct items *cell, struct buf *messages)
{
    struct module_cautions *cautions = &module->cautions;
    const char *text = buf_text(messages);
    bool is_undeclared = strstr(text, "is undefined") || strstr(text, "not declared") ||
                         strstr(text, "incomplete") || strstr(text, "does not name");

    if (learn_borrows(module, cell, text))
        return true;
    if (learn(&cautions->keeps_headers, module->lacks_headers && is_undeclared) ||
        learn(&cautions->links_nothing,
              module->links_any &&
                  (strstr(text, "never defined") || strstr(text, "not defined") ||
                   strstr(text, "Unresolved extern") || strstr(text, "ndefined reference"))))
        return true;
    if (learn(&cautions->names_all_cells, mentions_alias(module, text)) |
        learn_of_variables(module, text))
        return true;
    blame_binding(module, messages);
    return false;
}
