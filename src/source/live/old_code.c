/* A variable is taken to hold any code that the cell which gave it its value could reach. */
#include "source/live/old_code.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static bool is_graph(const struct variable *variable)
{
    return strstr(variable->type, "CUgraph_st") || strstr(variable->type, "CUgraphExec_st");
}

static bool can_hold_code(const struct live_module *module, const struct variable *variable)
{
    return is_graph(variable) || text_has_word(variable->type, "function") ||
           (strstr(variable->type, "(") && variable_has_spelled_type(variable)) ||
           fingerprints_hold_code(&module->prints, variable->layout);
}

static bool gets_new_code(const struct variable *variable, const struct stores *stores)
{
    return set_has(is_graph(variable) ? &stores->stored : &stores->overwritten, variable->name);
}

const struct item *old_code_find(struct live_module *module, const struct variable *variable,
                                 const struct stores *stores)
{
    const struct lineup *lineup = module->prints.lineup;

    for (size_t i = 0; variable->code && !gets_new_code(variable, stores) && i < lineup->count;
         i++) {
        char *key = form_key(lineup->entries[i].item);
        const char *then = json_string_value(json_object_get(variable->code, key));

        free(key);
        if (then && !lineup->entries[i].item->is_declaration &&
            !text_equal(then, fingerprints_of_code(&module->prints, i, false).hex))
            return lineup->entries[i].item;
    }
    return NULL;
}

static bool can_be_held(const struct live_module *module, const struct variable *variable,
                        size_t position)
{
    const struct item *item = module->prints.lineup->entries[position].item;

    if (item->is_declaration)
        return false;
    if (item->kind == ITEM_KERNEL && is_graph(variable))
        return true;
    return !is_graph(variable) && !module->prints.forms[position].can_link &&
           (item->kind >= ITEM_FUNCTION || (item->is_class && strchr(item->text, '(')));
}

void old_code_note(struct live_module *module, const struct selection *selection,
                   struct variable *variable, const struct stores *stores)
{
    if (!variable->type || !can_hold_code(module, variable))
        return;

    bool is_new = !variable->code || gets_new_code(variable, stores);
    if (!is_new && !set_has(&stores->stored, variable->name))
        return;

    json_t *code = is_new ? json_object() : json_incref(variable->code);
    /* As an executable graph has the code of the graph that it was made from. */
    for (size_t i = 0; is_new && i < module->used.count; i++) {
        const struct variable *source = live_module_variable(module, module->used.items[i]);

        if (source->code && is_graph(source) == is_graph(variable) &&
            !gets_new_code(source, stores))
            json_object_update_missing(code, source->code);
    }
    for (size_t i = 0; i < selection->lineup->count; i++) {
        char *key = form_key(module->prints.lineup->entries[i].item);

        if (selection_keeps(selection, i) && can_be_held(module, variable, i) &&
            !json_object_get(code, key))
            json_object_set_new_nocheck(
                code, key, json_string(fingerprints_of_code(&module->prints, i, false).hex));
        free(key);
    }
    json_decref(variable->code);
    variable->code = code;
}
