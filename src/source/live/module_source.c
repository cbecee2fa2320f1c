/* The second of a live cell's two selections: what has to be built, and how each item is written.
 */
#include "source/live/module_source.h"

#include "base/alloc.h"
#include "base/text.h"
#include "source/live/binding.h"
#include "source/live/cell_aliases.h"
#include "source/live/needs.h"
#include "source/live/stamps.h"

#include <stdlib.h>
#include <string.h>

enum treatment { WRITTEN, LINKED, BOUND, OMITTED };

struct writing {
    struct live_module *module;
    const struct selection *needed;
    struct stand_ins built;
    struct selection selection;
    enum treatment *treatments;
    struct set seen_through; /* the names that are references only because they are bound */
    struct set declared;     /* the references at file scope so far, each after its scope */
};

static const struct item *real_item(const struct writing *writing, size_t position)
{
    return writing->module->prints.lineup->entries[position].item;
}

static bool is_loaded(struct writing *writing, size_t position)
{
    struct live_module *module = writing->module;
    char *key = form_key(real_item(writing, position));
    struct hash print = fingerprints_of_code(&module->prints, position, true);
    bool is =
        !module->cautions.links_nothing && !writing->built.lineup.entries[position].is_own &&
        text_equal(json_string_value(json_object_get(module->contents->homes, key)), print.hex);

    if (!is)
        json_object_set_new_nocheck(module->homes, key, json_string(print.hex));
    free(key);
    return is;
}

static void link_to(struct writing *writing, size_t position)
{
    const struct item *item = real_item(writing, position);
    char *prototype = form_prototype(item, &writing->module->prints.forms[position]);
    struct syntax syntax = syntax_of(tokens_read(prototype, strlen(prototype)));

    names_collect(&syntax, 0, syntax.tokens.count, stand_ins_simplify(&writing->built, position));
    stand_ins_take_names(&writing->built, position);
    syntax_release(&syntax);
    stand_ins_set_text(&writing->built, stand_ins_copy(&writing->built, position), prototype);
    strv_pushf(&writing->module->request, "link=%s",
               item->owner ? item->owner : set_next(&item->defines, NULL));
    writing->module->links_any = true;
}

static void omit(struct writing *writing, size_t position)
{
    struct item *item = stand_ins_copy(&writing->built, position);

    *item = (struct item){ITEM_USING, .cell = item->cell, .text = "", .scope = item->scope,
                          .qualifier = ""};
    writing->treatments[position] = OMITTED;
}

/* Returns whether it has to be built even if only linked functions name it. */
static bool treat(struct writing *writing, size_t position)
{
    struct live_module *module = writing->module;
    const struct item *item = real_item(writing, position);

    if (!selection_keeps(writing->needed, position)) {
        omit(writing, position);
        return false;
    }
    if (needs_references(module, position)) {
        writing->treatments[position] = BOUND;
        return false;
    }
    if (!module->prints.forms[position].can_link)
        return form_is_global(item);
    if (!fingerprints_allow_linking(&module->prints, position)) {
        char *key = form_key(item);

        /* The copy here takes the place of the one that was loaded. */
        json_object_set_new_nocheck(module->homes, key, json_null());
        free(key);
    } else if (is_loaded(writing, position)) {
        writing->treatments[position] = LINKED;
        link_to(writing, position);
    }
    return writing->treatments[position] == WRITTEN;
}

/* Such as <vector>; not <cmath>, whose names are outside std too. */
static bool is_standard_header(const struct item *item)
{
    const char *header = item->kind == ITEM_INCLUDE ? set_next(&item->defines, NULL) : NULL;

    return header && !item->included.paths.count && !strpbrk(header, "./") &&
           !item_has_unknown_header(item) &&
           (*header != 'c' || text_is_among(header, "chrono complex condition_variable"));
}

/* They take longer to read than a kernel takes to build. */
static void omit_idle_headers(struct writing *writing)
{
    const struct lineup *lineup = &writing->built.lineup;

    if (writing->module->cautions.keeps_headers || set_has(&writing->selection.words, "std"))
        return;
    for (size_t i = 0; i < lineup->count; i++)
        if (selection_keeps(&writing->selection, i) &&
            item_has_unknown_header(lineup->entries[i].item))
            return;
    for (size_t i = 0; i < lineup->count; i++) {
        if (!lineup->entries[i].is_own && is_standard_header(lineup->entries[i].item)) {
            writing->selection.needs[i] = NEED_NONE;
            writing->module->lacks_headers = true;
        }
    }
}

/* Nothing in an unnamed namespace has a symbol that the next module could share. */
static void name_scopes(struct stand_ins *built)
{
    for (size_t i = 0; i < built->lineup.count; i++) {
        struct buf scope = BUF_INIT;

        if (!strstr(built->lineup.entries[i].item->scope, "namespace {"))
            continue;
        buf_adds(&scope, built->lineup.entries[i].item->scope);
        buf_replace(&scope, "inline namespace {", "namespace {");
        buf_replace(&scope, "namespace {", "inline namespace __unnamed {");
        stand_ins_copy(built, i)->scope = scope.data;
        strv_take(&built->texts, buf_detach(&scope));
    }
}

static void select_what_to_build(struct writing *writing)
{
    struct live_module *module = writing->module;
    size_t count = writing->built.lineup.count;
    bool *is_wanted = xcalloc(count + 1, sizeof *is_wanted);

    set_add_all(&writing->built.wishes->names.uses, &module->needed.wishes->names.uses);
    set_add_all(&writing->built.opening->defines, &module->needed.opening->defines);
    for (size_t i = 0; i < count; i++) {
        is_wanted[i] = treat(writing, i);
        if (writing->treatments[i] == WRITTEN)
            SET_FOREACH(&real_item(writing, i)->borrows, name)
                if (needs_borrowed(module, name))
                    set_add_all(&writing->built.wishes->names.uses,
                                needs_of_type(module, needs_borrowed(module, name)));
    }
    writing->selection =
        (struct selection){.lineup = &writing->built.lineup,
                           .circumstances = writing->needed->circumstances,
                           .has_unread_code = writing->needed->has_unread_code,
                           .keeps_large_headers = writing->needed->keeps_large_headers,
                           .is_wanted = is_wanted};
    selection_choose(&writing->selection);
    writing->selection.is_wanted = NULL;
    omit_idle_headers(writing);
    free(is_wanted);
}

/* Appends its type's name, and returns its slot. */
static size_t take_slot(struct writing *writing, const struct variable *variable, struct buf *out)
{
    struct live_module *module = writing->module;

    *APPEND(module->bound.items, module->bound.count) =
        (size_t)(variable - module->contents->variables.items);
    binding_add_type(out, variable, module->bound.count - 1, needs_repeating(module, variable));
    if (!variable->is_reference)
        set_add(&writing->seen_through, variable->name);
    return module->bound.count - 1;
}

static void bind_at_file_scope(struct writing *writing, const struct variable *variable,
                               const struct item *item, struct buf *out)
{
    char *key =
        xasprintf("%s%s %s", item->qualifier, variable->name, item->guard ? item->guard : "");

    if (set_add(&writing->declared, key)) {
        binding_add_reference(out, variable, take_slot(writing, variable, out), true);
        strv_pushf(&writing->module->request, "holds=%ld", variable->number);
    }
    free(key);
}

/* What has to stand before the item, for it to mean what it meant inside main. */
static void add_context(const struct writing *writing, const struct item *item,
                        struct variable *variable, struct buf *out)
{
    const struct live_module *module = writing->module;
    const struct items *cell = module->prints.lineup->cell;
    struct set names = needs_spelled_by(module, item);

    set_remove_all(&names, &item->defines);
    set_add_all(&variable->declaration_uses, &names);
    for (size_t i = 0; variable->place == VARIABLE_LOCAL && &cell->items[i] != item; i++) {
        const struct item *earlier = &cell->items[i];

        if (earlier->place == PLACE_MAIN_THEN_FILE ||
            (earlier->place == PLACE_MAIN && earlier->kind != ITEM_VARIABLE &&
             earlier->kind > ITEM_MACRO)) {
            if (!set_overlaps(&earlier->defines, &names))
                continue;
            buf_addf(out, "%s\n", earlier->text);
            set_add_all(&variable->declaration_uses, &earlier->names.uses);
        }
    }
    set_release(&names);
}

static void keep(struct writing *writing, const struct item *item, struct buf *out)
{
    struct live_module *module = writing->module;
    bool is_local = item->place == PLACE_MAIN;

    SET_FOREACH(&item->defines, name) {
        struct variable made = {is_local ? VARIABLE_LOCAL : VARIABLE_GLOBAL,
                                xstrdup(name),
                                xstrdup(item->qualifier),
                                is_local ? 0 : item->serial,
                                item->cell,
                                .line = item->line};
        char *title = variable_title(&made);
        struct buf declaration = BUF_INIT;

        if (!set_has(&module->cautions.unkept, title)) {
            add_context(writing, item, &made, &declaration);
            buf_addf(&declaration, "#line %d \"%s\"\n%s", item->line, item->cell.text,
                     !is_local && item->text_at_file_scope ? item->text_at_file_scope : item->text);
            made.declaration = buf_detach(&declaration);
            binding_add_keep(out, item, &made, module->made.count);
            variables_take(&module->made, &made);
        }
        variable_release(&made);
        free(title);
    }
}

static void write_entry(struct writing *writing, size_t position)
{
    struct live_module *module = writing->module;
    const struct item *item = real_item(writing, position);
    struct buf text = BUF_INIT;

    if (writing->treatments[position] == BOUND) {
        SET_FOREACH(&item->defines, name)
            bind_at_file_scope(writing, needs_global(module, position, name), item, &text);
    } else {
        char *own = item->text_at_file_scope
                        ? xstrdup(item->text_at_file_scope)
                        : form_definition(item, &module->prints.forms[position]);

        SET_FOREACH(&item->borrows, name)
            if (needs_borrowed(module, name))
                bind_at_file_scope(writing, needs_borrowed(module, name), item, &text);

        char *adapted = binding_adapt(own, &writing->seen_through, false);
        if (text.length)
            buf_addf(&text, "#line %d \"%s\"\n", item->line, item->cell.text);
        buf_adds(&text, adapted);
        if (form_is_global(item) && item->place == PLACE_FILE)
            keep(writing, item, &text);
        module->is_single_use |= item->kind == ITEM_VARIABLE && !item->is_declaration;
        free(adapted);
        free(own);
    }
    stand_ins_set_text(&writing->built, stand_ins_copy(&writing->built, position),
                       buf_detach(&text));
}

/* The statements get a block of their own, in which they can declare any name again. */
static void write_opening(struct writing *writing)
{
    struct live_module *module = writing->module;
    struct buf text = BUF_INIT;
    size_t first = module->bound.count;

    for (size_t i = 0; i < module->locals.count; i++)
        take_slot(writing, live_module_variable(module, module->locals.items[i]), &text);
    for (size_t slot = first; slot < module->bound.count; slot++)
        binding_add_reference(&text, live_module_variable(module, module->bound.items[slot]), slot,
                              false);
    buf_adds(&text, "\n#ifdef _GLIBCXX_IOSTREAM\nstd::cin.clear();\n#endif\n{");
    stand_ins_set_text(&writing->built, writing->built.opening, buf_detach(&text));
}

static void write_statement(struct writing *writing, const struct item *item, struct item *copy)
{
    char *adapted = binding_adapt(item->text, &writing->seen_through, true);
    struct buf text = BUF_INIT;

    buf_adds(&text, adapted);
    set_remove_all(&writing->seen_through, &item->defines);
    if (item->place == PLACE_MAIN && !item->is_declaration &&
        (item_is_variable(item) || item->kind == ITEM_STATEMENT))
        keep(writing, item, &text);
    writing->module->is_single_use |= text_has_word(item->text, "static");
    stand_ins_set_text(&writing->built, copy, buf_detach(&text));
    free(adapted);
}

static void write_items(struct writing *writing)
{
    const struct items *cell = writing->module->prints.lineup->cell;
    struct item *copies = writing->built.opening + 1;

    for (size_t i = 0; i < writing->built.lineup.count; i++)
        if (selection_keeps(&writing->selection, i) &&
            form_can_name_variables(real_item(writing, i)) &&
            (writing->treatments[i] == WRITTEN || writing->treatments[i] == BOUND))
            write_entry(writing, i);
    if (writing->built.lineup.role != ROLE_SNIPPET)
        return;
    write_opening(writing);
    for (size_t i = 0; i < cell->count; i++)
        if (cell->items[i].place == PLACE_MAIN || cell->items[i].place == PLACE_MAIN_THEN_FILE)
            write_statement(writing, &cell->items[i], &copies[i]);
}

char *module_source_write(struct live_module *module, const struct selection *selection,
                          const struct additions *additions)
{
    struct writing writing = {
        module, selection,
        .treatments = xcalloc(selection->lineup->count + 1, sizeof *writing.treatments)};
    struct additions with_ending = *additions;

    module->homes = json_object();
    stand_ins_begin(&writing.built, selection->lineup, module->prints.lineup->cell);
    name_scopes(&writing.built);
    select_what_to_build(&writing);
    write_items(&writing);
    stamps_add(module, &writing.selection);
    with_ending.ending = "jc_live_rest(0); }";

    char *source = compose(&writing.selection, &with_ending);
    if (!module->cautions.names_all_cells)
        source = cell_aliases_put_in(source, &writing.selection, &module->aliases);
    set_release(&writing.declared);
    set_release(&writing.seen_through);
    selection_release(&writing.selection);
    stand_ins_end(&writing.built);
    free(writing.treatments);
    return source;
}
