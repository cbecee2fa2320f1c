/* A variable is taken to hold any code that the cell which gave it its value could reach. */
#include "source/live/old_code.h"

#include "base/alloc.h"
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
           text_has_word(variable->type, "any") ||
           (strstr(variable->type, "(") && variable_has_spelled_type(variable)) ||
           fingerprints_hold_code(&module->prints, variable->layout);
}

static bool gets_new_code(const struct variable *variable, const struct stores *stores)
{
    return set_has(is_graph(variable) ? &stores->stored : &stores->overwritten, variable->name);
}

/* The definition that the key stands for; or the count of entries, if it is gone. */
static size_t find_key(const struct live_module *module, const char *key)
{
    const struct lineup *lineup = module->prints.lineup;

    for (size_t i = 0; i < lineup->count; i++) {
        char *own = form_key(lineup->entries[i].item);
        bool is_it = text_equal(own, key) && !lineup->entries[i].item->is_declaration;

        free(own);
        if (is_it)
            return i;
    }
    return lineup->count;
}

/* A pointer finds a function's new body, so only its head counts. */
static struct hash print_for(struct live_module *module, const struct variable *variable,
                             size_t position)
{
    return module->prints.forms[position].can_link && !is_graph(variable)
               ? fingerprints_of_head(&module->prints, position)
               : fingerprints_of_code(&module->prints, position, false);
}

char *old_code_find(struct live_module *module, const struct variable *variable,
                    const struct stores *stores)
{
    const char *key;
    json_t *then;

    if (gets_new_code(variable, stores))
        return NULL;
    json_object_foreach(variable->code, key, then) {
        size_t position = find_key(module, key);

        if (position == module->prints.lineup->count ||
            !text_equal(json_string_value(then), print_for(module, variable, position).hex))
            return xstrndup(key, strcspn(key, " "));
    }
    return NULL;
}

const struct item *old_code_find_tied(struct live_module *module, const struct variable *variable,
                                      const struct stores *stores)
{
    const char *key;
    json_t *unused;

    if (gets_new_code(variable, stores))
        return NULL;
    for (size_t i = 0;
         text_has_word(variable->type, "function") && i < module->prints.lineup->count; i++) {
        const struct item *item = module->prints.lineup->entries[i].item;

        if (item->kind == ITEM_DEVICE_VARIABLE &&
            set_overlaps(&item->defines, &variable->declaration_uses))
            return item;
    }
    json_object_foreach(is_graph(variable) ? variable->code : NULL, key, unused) {
        size_t position = find_key(module, key);

        if (position < module->prints.lineup->count &&
            fingerprints_reach_device_variable(&module->prints, position))
            return module->prints.lineup->entries[position].item;
    }
    return NULL;
}

bool old_code_want(const struct live_module *module, const struct variable *variable,
                   bool *is_wanted)
{
    bool is_any_new = false;
    const char *key;
    json_t *unused;

    json_object_foreach(is_graph(variable) ? NULL : variable->code, key, unused) {
        size_t position = find_key(module, key);

        if (position < module->prints.lineup->count && module->prints.forms[position].can_link) {
            is_any_new |= !is_wanted[position];
            is_wanted[position] = true;
        }
    }
    return is_any_new;
}

static bool can_be_held(const struct variable *variable, const struct item *item)
{
    if (item->is_declaration)
        return false;
    if (is_graph(variable))
        return item->kind == ITEM_KERNEL;
    return item->kind >= ITEM_FUNCTION ||
           (item->is_class && (strchr(item->text, '(') || text_has_word(variable->type, "any")));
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

        if (selection_keeps(selection, i) &&
            can_be_held(variable, module->prints.lineup->entries[i].item) &&
            !json_object_get(code, key))
            json_object_set_new_nocheck(code, key, json_string(print_for(module, variable, i).hex));
        free(key);
    }
    json_decref(variable->code);
    variable->code = code;
}
