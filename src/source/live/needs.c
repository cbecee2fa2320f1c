/* The first of a live cell's two selections: all that it can reach, wherever that is loaded. */
#include "source/live/needs.h"

#include "base/alloc.h"
#include "base/text.h"
#include "source/cxx/lambdas.h"
#include "source/live/old_code.h"

#include <stdlib.h>
#include <string.h>

static const struct item *real_item(const struct live_module *module, size_t position)
{
    return module->prints.lineup->entries[position].item;
}

static size_t position_of(const struct live_module *module, const struct variable *variable)
{
    return (size_t)(variable - module->contents->variables.items);
}

struct set needs_spelled_by(const struct live_module *module, const struct item *item)
{
    struct set names = {0};

    set_add_all(&names, &item->names.uses);
    SET_FOREACH(&names, name) {
        struct positions macros = multimap_find(&module->prints.reach.by_macro, name);

        for (size_t i = 0; i < macros.count; i++)
            if (real_item(module, macros.items[i])->kind == ITEM_MACRO)
                set_add_all(&names, &real_item(module, macros.items[i])->names.uses);
    }
    return names;
}

static bool has_title(const struct set *titles, const struct variable *variable)
{
    char *title = variable_title(variable);
    bool has = titles && set_has(titles, title);

    free(title);
    return has;
}

static const struct variable *made_by(const struct live_module *module, const struct item *item,
                                      const char *name)
{
    const struct variable *variable =
        form_is_global(item)
            ? variables_find_of_item(&module->contents->variables, item->serial, name)
            : NULL;

    return live_module_can_bind(module, variable) && !has_title(module->remakes, variable)
               ? variable
               : NULL;
}

const struct variable *needs_global(const struct live_module *module, size_t position,
                                    const char *name)
{
    const struct item *item = real_item(module, position);
    struct positions named = multimap_find(&module->prints.reach.by_name, name);
    const struct variable *variable = made_by(module, item, name);

    for (size_t i = 0; item->kind == ITEM_VARIABLE && item->is_declaration && i < named.count; i++)
        if (!variable && text_equal(real_item(module, named.items[i])->qualifier, item->qualifier))
            variable = made_by(module, real_item(module, named.items[i]), name);
    return variable;
}

bool needs_references(const struct live_module *module, size_t position)
{
    const struct item *item = real_item(module, position);

    SET_FOREACH(&item->defines, name)
        if (item->kind != ITEM_VARIABLE || !needs_global(module, position, name))
            return false;
    return item->defines.members;
}

const struct variable *needs_borrowed(const struct live_module *module, const char *name)
{
    const struct variable *local = variables_find_local(&module->contents->variables, name);
    struct positions named = multimap_find(&module->prints.reach.by_name, name);

    for (size_t i = 0; i < named.count; i++)
        if (!*real_item(module, named.items[i])->qualifier)
            return NULL;
    return live_module_can_bind(module, local) ? local : NULL;
}

bool needs_repeating(const struct live_module *module, const struct variable *variable)
{
    return !variable_has_spelled_type(variable) || has_title(&module->cautions.repeated, variable);
}

const struct set *needs_of_type(const struct live_module *module, const struct variable *variable)
{
    return needs_repeating(module, variable) ? &variable->declaration_uses : &variable->uses;
}

static void add_once(struct positions *positions, size_t position)
{
    for (size_t i = 0; i < positions->count; i++)
        if (positions->items[i] == position)
            return;
    *APPEND(positions->items, positions->count) = position;
}

static bool has_device_lambda(const struct item *item)
{
    struct syntax syntax = syntax_of(tokens_read(item->text, strlen(item->text)));
    bool has = lambdas_need_function(&syntax, 0, syntax.tokens.count);

    syntax_release(&syntax);
    return has;
}

/* A device lambda can capture only a local, and a cell that is one declaration makes a global. */
static const struct variable *global_to_capture(const struct live_module *module, const char *name)
{
    struct positions named = multimap_find(&module->prints.reach.by_name, name);

    for (size_t i = 0; i < named.count; i++)
        if (!*real_item(module, named.items[i])->qualifier &&
            needs_references(module, named.items[i]))
            return needs_global(module, named.items[i], name);
    return NULL;
}

/* What the cell declares hides an earlier variable from there on, or throughout if it is lifted. */
static void find_locals(struct live_module *module, const struct items *cell)
{
    struct set declared = {0};

    for (const struct item *item = cell->items; item && item < cell->items + cell->count; item++)
        if (item->place == PLACE_FILE && !*item->qualifier && item->kind >= ITEM_MACRO)
            set_add_all(&declared, &item->defines);
    for (const struct item *item = cell->items; item && item < cell->items + cell->count; item++) {
        if (item->place == PLACE_FILE || item->place == PLACE_BOTH)
            continue;

        struct set names = needs_spelled_by(module, item);
        bool captures = strstr(item->text, "__device__") && has_device_lambda(item);

        set_add_all(&declared, &item->defines);
        set_remove_all(&names, &declared);
        SET_FOREACH(&names, name) {
            const struct variable *local = variables_find_local(&module->contents->variables, name);

            if (!local && captures)
                local = global_to_capture(module, name);
            if (live_module_can_bind(module, local))
                add_once(&module->locals, position_of(module, local));
        }
        set_release(&names);
    }
    set_release(&declared);
}

/* Other than for its address or its size, or in a lambda that runs later. */
static bool reads_itself(const struct item *item, const char *name)
{
    struct syntax syntax = syntax_of(tokens_read(item->text, strlen(item->text)));
    size_t mentions = 0;

    for (size_t at = 0; at < syntax.tokens.count; at++) {
        if (lambdas_end(&syntax, at))
            at = lambdas_end(&syntax, at) - 1;
        else if (mentions && syntax_is(&syntax, at, "sizeof decltype"))
            at = syntax_skip(&syntax, at + 1 + syntax_is(&syntax, at + 1, "*")) - 1;
        else if (token_is(syntax_at(&syntax, at), name) && !syntax_is(&syntax, at + 1, "::") &&
                 syntax_at(&syntax, at + 1)->kind != TOKEN_NAME &&
                 !syntax_is(&syntax, at - 1, mentions ? ". -> :: &" : ". -> ::"))
            mentions++;
    }
    syntax_release(&syntax);
    return mentions > 1;
}

const struct item *needs_find_self_reader(const struct live_module *module)
{
    const struct variables *variables = &module->contents->variables;
    const struct items *cell = module->prints.lineup->cell;

    for (const struct item *item = cell->items; item < cell->items + cell->count; item++)
        for (size_t i = 0; item->kind == ITEM_VARIABLE && i < variables->count; i++)
            if (text_equal(set_next(&item->defines, NULL), variables->items[i].name) &&
                reads_itself(item, variables->items[i].name))
                return item;
    return NULL;
}

static void stand_in_for_globals(struct live_module *module, size_t position)
{
    struct names *names = stand_ins_simplify(&module->needed, position);

    SET_FOREACH(&real_item(module, position)->defines, name) {
        set_add(&names->uses, name);
        set_add_all(&names->uses, needs_of_type(module, needs_global(module, position, name)));
    }
    stand_ins_take_names(&module->needed, position);
}

static void find_used(struct live_module *module, const struct selection *selection)
{
    for (size_t i = 0; i < module->locals.count; i++)
        add_once(&module->used, module->locals.items[i]);
    for (size_t i = 0; i < selection->lineup->count; i++) {
        if (!selection_keeps(selection, i))
            continue;
        if (needs_references(module, i))
            SET_FOREACH(&real_item(module, i)->defines, name)
                add_once(&module->used, position_of(module, needs_global(module, i, name)));
        else
            SET_FOREACH(&real_item(module, i)->borrows, name)
                if (needs_borrowed(module, name))
                    add_once(&module->used, position_of(module, needs_borrowed(module, name)));
    }
}

static bool is_remade(const struct live_module *module, const struct item *item)
{
    SET_FOREACH(&item->defines, name) {
        const struct variable *variable =
            variables_find_of_item(&module->contents->variables, item->serial, name);

        if (variable && has_title(module->remakes, variable))
            return true;
    }
    return false;
}

void needs_select(struct live_module *module, const struct lineup *lineup,
                  struct selection *selection)
{
    const struct variables *variables = &module->contents->variables;
    bool *is_wanted = xcalloc(lineup->count + 1, sizeof *is_wanted);

    live_module_clear(module);
    fingerprints_begin(&module->prints, lineup, selection->circumstances, variables);
    module->changes = xcalloc(variables->count + 1, sizeof *module->changes);
    for (; module->change_count < variables->count; module->change_count++)
        xreplace(&module->changes[module->change_count],
                 fingerprints_find_change(&module->prints,
                                          variables->items[module->change_count].layout));
    find_locals(module, lineup->cell);
    stand_ins_begin(&module->needed, lineup, lineup->cell);
    for (size_t i = 0; i < lineup->count; i++) {
        if (needs_references(module, i))
            stand_in_for_globals(module, i);
        is_wanted[i] = module->remakes && is_remade(module, lineup->entries[i].item);
    }
    for (size_t i = 0; i < module->locals.count; i++) {
        const struct variable *local = live_module_variable(module, module->locals.items[i]);

        set_add_all(&module->needed.wishes->names.uses, needs_of_type(module, local));
        set_add(&module->needed.opening->defines, local->name);
    }
    selection->lineup = &module->needed.lineup;
    selection->is_wanted = is_wanted;
    for (bool wants_more = true; wants_more;) {
        selection_release(selection);
        selection_choose(selection);
        find_used(module, selection);
        wants_more = false;
        for (size_t i = 0; i < module->used.count; i++)
            wants_more |= old_code_want(module, live_module_variable(module, module->used.items[i]),
                                        is_wanted);
    }
    selection->is_wanted = NULL;
    free(is_wanted);
}
