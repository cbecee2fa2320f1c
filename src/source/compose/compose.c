/* Lays out the file: libraries, definitions, and a main around a snippet's statements. */
#include "source/compose/compose.h"

#include "base/text.h"
#include "source/compose/libraries.h"
#include "source/compose/writer.h"

#include <stdlib.h>

struct saved_macro {
    const char *name;
    const struct item *step;
    bool is_pushed; /* or else it comes back by taking that step again */
};

struct layout {
    const struct selection *selection;
    const struct lineup *lineup;
    struct writer writer;
    bool *is_written;
    /* Macros that change between statements, as they were at the first. */
    struct saved_macro *saved;
    size_t saved_count;
    struct set saved_names;
    struct set takers;  /* the cell's macros that are in force from another cell's place on */
    struct set in_main; /* remembered variables that only a function can hold */
    bool has_own_assert;
};

static const struct item *kept_at(const struct layout *layout, size_t position)
{
    return selection_keeps(layout->selection, position) ? layout->lineup->entries[position].item
                                                        : NULL;
}

static bool is_setting(const struct item *item)
{
    SET_FOREACH(&item->names.macros, name)
        if (libraries_is_setting(name, item->takes_arguments) && !text_ends(name, "_H") &&
            !text_ends(name, "_H_") && !text_ends(name, "_H__"))
            return true;
    return item->kind == ITEM_PRAGMA && !strstr(item->text, "diag");
}

static bool is_plain_library_include(const struct item *item)
{
    return item->kind == ITEM_INCLUDE && !item->guard && !*item->scope && !item->is_opaque &&
           !item->included.paths.count && !item_has_unknown_header(item);
}

static void add_implied_by(struct layout *layout, const struct item *item, struct set *done)
{
    SET_FOREACH(&item->names.uses, name) {
        struct strv headers = STRV_INIT;

        if (set_add(done, name) && set_has(&layout->selection->uses, name))
            libraries_list_headers_for(name, &layout->selection->uses, &headers);
        for (size_t i = 0; i < headers.count; i++)
            writer_add_implied(&layout->writer, headers.items[i], item);
        strv_release(&headers);
    }
}

/* Each stands at the line that calls for it, in case it cannot be found. */
static void add_implied_includes(struct layout *layout)
{
    const struct items *cell = layout->lineup->cell;
    struct set done = {0};

    for (size_t i = 0; i < layout->lineup->count; i++) {
        const struct item *item = kept_at(layout, i);

        if (item && item->kind > ITEM_USING && !item->owner)
            set_add_all(&done, &item->defines);
        if (item)
            SET_FOREACH(&item->provides, name)
                if (!item->contained || !text_is_among(name, item->contained))
                    set_add(&done, name);
    }
    for (size_t i = 0; i < cell->count; i++)
        add_implied_by(layout, &cell->items[i], &done);
    for (size_t i = 0; i < layout->lineup->count; i++)
        if (kept_at(layout, i))
            add_implied_by(layout, kept_at(layout, i), &done);
    set_release(&done);
}

static bool includes_assert(const struct item *item)
{
    return set_has(&item->names.includes, "<assert.h") ||
           set_has(&item->names.includes, "<cassert");
}

/*
 * Library headers go first, where a build can have them ready, as far as nothing above them could
 * change them. Returns whether something could.
 */
static bool add_leading_includes(struct layout *layout)
{
    bool has_setting = false, is_stopped = false;

    for (size_t i = 0; i < layout->lineup->count; i++) {
        const struct item *item = kept_at(layout, i);

        if (!item)
            continue;
        has_setting |= is_setting(item);
        is_stopped |= has_setting || item_has_unknown_header(item);
        if (!is_stopped && is_plain_library_include(item)) {
            writer_add(&layout->writer, item, false);
            layout->is_written[i] = true;
        }
    }
    return has_setting;
}

static void add_always_included(struct layout *layout)
{
    struct strv headers = STRV_INIT;

    libraries_list_always_included(&headers);
    for (size_t i = 0; i < headers.count; i++)
        buf_addf(&layout->writer.text, "#include <%s>\n", headers.items[i]);
    strv_release(&headers);
}

static bool is_pop(const struct item *item)
{
    return item->kind == ITEM_MACRO && item->is_declaration &&
           text_has_word(item->text, "pop_macro");
}

/* The user's pop would take what we pushed. */
static bool is_popped_late(const struct items *cell, const char *name)
{
    for (const struct item *item = cell->items; item < cell->items + cell->count; item++)
        if (item->place == PLACE_BOTH && is_pop(item) && set_has(&item->defines, name))
            return true;
    return false;
}

static void save_macro(struct layout *layout, const struct entry *entry)
{
    const char *name = set_next(&entry->item->defines, NULL);

    if (entry->takes_over)
        set_add(&layout->takers, entry->item->text);
    if (entry->takes_over || !set_add(&layout->saved_names, name))
        return;

    const struct item *step = writer_step_of(&layout->writer, name);
    bool is_pushed =
        !step || text_has_word(step->text, "pragma") || !is_popped_late(layout->lineup->cell, name);
    *APPEND(layout->saved, layout->saved_count) = (struct saved_macro){name, step, is_pushed};
    if (is_pushed)
        buf_addf(&layout->writer.text, "#pragma push_macro(\"%s\")\n", name);
}

/* What it took from the stack has to be there again when it is repeated inside main. */
static void undo_pop(struct layout *layout, const struct item *pop)
{
    for (const struct saved_macro *saved = layout->saved;
         saved < layout->saved + layout->saved_count; saved++)
        if (!saved->is_pushed && set_has(&pop->defines, saved->name))
            buf_addf(&layout->writer.text, "#pragma push_macro(\"%s\")\n", saved->name);
}

/* A using-directive may name a namespace of which nothing is kept. */
static void add_empty_scope(struct layout *layout, const struct item *item, struct set *opened)
{
    struct strv words = STRV_INIT;
    bool is_named = false;

    strv_split(&words, item->scope, " ");
    for (size_t i = 0; i < words.count; i++)
        is_named |= set_has(&layout->selection->words, words.items[i]);
    if (is_named && !item->guard && set_add(opened, item->scope))
        writer_add(&layout->writer,
                   &(struct item){.kind = ITEM_USING,
                                  .cell = item->cell,
                                  .line = item->line,
                                  .last_line = item->line,
                                  .text = "",
                                  .scope = item->scope},
                   false);
    strv_release(&words);
}

static bool waits_for_main(struct layout *layout, const struct entry *entry)
{
    const struct item *item = entry->item;

    if (entry->is_own && item->place == PLACE_MAIN_THEN_FILE)
        return true;
    if (layout->lineup->role == ROLE_PROGRAM || !item_is_variable(item) ||
        !(item->needs_function || set_overlaps(&item->names.uses, &layout->in_main)))
        return false;
    set_add_all(&layout->in_main, &item->defines);
    return true;
}

static void add_at_file_scope(struct layout *layout, size_t position)
{
    const struct entry *entry = &layout->lineup->entries[position];
    const struct item *item = entry->item;
    bool is_late = entry->is_own && item->place == PLACE_BOTH;

    if (is_late && item->kind == ITEM_MACRO)
        save_macro(layout, entry);
    writer_add(&layout->writer, item, false);
    layout->is_written[position] = true;
    if (is_late && is_pop(item))
        undo_pop(layout, item);
    /* The include that the cell may leave out counts as following its NDEBUG. */
    if (item->kind == ITEM_MACRO && set_has(&item->defines, "NDEBUG") && !is_late &&
        !layout->has_own_assert)
        buf_adds(&layout->writer.text, "#include <assert.h>\n");
}

static void add_definitions(struct layout *layout, bool owes_includes)
{
    struct set opened = {0};

    for (size_t i = 0; i < layout->lineup->count; i++) {
        const struct item *item = layout->lineup->entries[i].item;

        if (!selection_keeps(layout->selection, i)) {
            add_empty_scope(layout, item, &opened);
            continue;
        }
        layout->has_own_assert |= includes_assert(item);
        if (layout->is_written[i] || waits_for_main(layout, &layout->lineup->entries[i]))
            continue;
        if (owes_includes &&
            (item->kind > ITEM_MACRO || item->kind == ITEM_USING || item->kind <= ITEM_ASSERTION)) {
            add_implied_includes(layout);
            owes_includes = false;
        }
        if (*item->scope)
            set_add(&opened, item->scope);
        add_at_file_scope(layout, i);
    }
    if (owes_includes)
        add_implied_includes(layout);
    set_release(&opened);
}

/* The statements start under the macros that stood above the first of them. */
static void rewind_macros(struct layout *layout)
{
    const struct items *cell = layout->lineup->cell;
    struct set seen = {0};

    for (size_t i = 0; i < layout->saved_count; i++) {
        const struct saved_macro *saved = &layout->saved[i];

        buf_addf(&layout->writer.text,
                 saved->is_pushed ? "#pragma pop_macro(\"%s\")\n" : "#undef %s\n", saved->name);
        if (!saved->is_pushed)
            writer_add(&layout->writer, saved->step, true);
        writer_note_step(&layout->writer, saved->name, saved->step);
    }
    for (size_t i = cell->count; i-- > 0;) {
        const struct item *item = &cell->items[i];
        const char *name = set_next(&item->defines, NULL);

        if (item->kind != ITEM_MACRO || item->place != PLACE_FILE || item->is_branch ||
            !set_add(&seen, name))
            continue;

        const struct item *step = writer_step_of(&layout->writer, name);
        if (step && !text_equal(step->cell.text, item->cell.text) && !item->guard)
            writer_add(&layout->writer, item, true);
    }
    set_release(&seen);
}

static void add_ours_at(struct layout *layout, const struct item *item, int line, const char *text)
{
    char *marked = xasprintf("#line %d \"%s\"\n%s\n", line, item->cell.text, text);

    writer_add_ours(&layout->writer, marked);
    free(marked);
}

static void add_waiting_variables(struct layout *layout)
{
    for (size_t i = 0; i < layout->lineup->count; i++) {
        const struct item *item = kept_at(layout, i);

        if (item && !layout->is_written[i] &&
            !(layout->lineup->entries[i].is_own && item->place == PLACE_MAIN_THEN_FILE))
            writer_add(&layout->writer, item, true);
    }
}

static void add_statements(struct layout *layout, bool shows_result)
{
    const struct items *cell = layout->lineup->cell;

    rewind_macros(layout);
    for (const struct item *item = cell->items; item < cell->items + cell->count; item++) {
        if (item->place == PLACE_FILE ||
            (item->kind == ITEM_MACRO && set_has(&layout->takers, item->text)))
            continue;
        writer_add(&layout->writer, item, true);
        if (item->kind == ITEM_RESULT)
            add_ours_at(layout, item, item->last_line, shows_result ? ", jc_result_sink();" : ";");
    }
}

static void add_helper(struct layout *layout, const char *text)
{
    char *marked = xasprintf("#line 1 \"" COMPOSE_OUR_FILE "\"\n%s\n", text);

    writer_add_ours(&layout->writer, marked);
    free(marked);
}

static void add_main(struct layout *layout, const struct additions *additions)
{
    const struct items *cell = layout->lineup->cell;
    const struct item *first = cell->items, *last = &cell->items[cell->count - 1];
    const struct set *uses = &layout->selection->uses;
    bool is_snippet = layout->lineup->role == ROLE_SNIPPET;
    bool has_waiting = layout->in_main.members;
    const char *head = set_has(uses, "argc") || set_has(uses, "argv")
                           ? "int main(int argc, char **argv) {"
                           : "int main() {";

    while (first < last && first->place == PLACE_FILE)
        first++;
    if (last->kind == ITEM_RESULT && additions->result_helper)
        add_helper(layout, additions->result_helper);
    /* Or a breakpoint on the first line would also stop before the earlier variables are there. */
    if (additions->is_for_debugger && (has_waiting || additions->ending))
        add_helper(layout, head);
    else
        add_ours_at(layout, first, first->line, head);
    add_waiting_variables(layout);
    if (is_snippet) {
        /* So that a statement can declare one of those names again. */
        buf_adds(&layout->writer.text, has_waiting ? "{\n" : "");
        add_statements(layout, additions->result_helper != NULL);
        if (additions->ending)
            add_ours_at(layout, last, last->last_line, additions->ending);
    }
    add_ours_at(layout, last, last->last_line, is_snippet && has_waiting ? "} }" : "}");
}

char *compose(const struct selection *selection, const struct additions *additions)
{
    const struct lineup *lineup = selection->lineup;
    struct layout layout = {.selection = selection,
                            .lineup = lineup,
                            .is_written = xcalloc(lineup->count + 1, sizeof(bool))};

    if (lineup->cell->count)
        writer_mark_line(&layout.writer, lineup->cell->items, 1);
    add_always_included(&layout);

    bool has_setting = add_leading_includes(&layout);
    if (!has_setting)
        add_implied_includes(&layout);
    if (additions->preamble)
        add_helper(&layout, additions->preamble);
    add_definitions(&layout, has_setting);
    if (lineup->role == ROLE_SNIPPET || (layout.in_main.members && lineup->cell->count))
        add_main(&layout, additions);

    char *source = buf_detach(&layout.writer.text);
    set_release(&layout.in_main);
    set_release(&layout.takers);
    set_release(&layout.saved_names);
    free(layout.saved);
    free(layout.is_written);
    writer_release(&layout.writer);
    return source;
}

char *compose_as_written(struct cursor code, struct cell_name cell)
{
    return xasprintf("#line %d \"%s\"\n%s\n", code.line, cell.text, code.at);
}
