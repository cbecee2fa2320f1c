/* Writes items one after another. */
#include "source/compose/writer.h"

#include "base/text.h"
#include "source/compose/libraries.h"
#include "source/compose/replacing.h"
#include "source/cxx/keywords.h"

#include <stdlib.h>

enum { LONGEST_CHAIN = 32 };

static size_t number_in(const json_t *numbers, const char *key)
{
    return (size_t)json_integer_value(json_object_get(numbers, key));
}

static void set_number(json_t **numbers, const char *key, size_t number)
{
    if (!*numbers)
        *numbers = json_object();
    json_object_set_new_nocheck(*numbers, key, json_integer((json_int_t)number));
}

const struct item *writer_step_of(const struct writer *writer, const char *macro)
{
    size_t number = number_in(writer->last_step, macro);

    return number ? writer->steps[number - 1] : NULL;
}

void writer_note_step(struct writer *writer, const char *macro, const struct item *step)
{
    writer->steps = xgrow(writer->steps, writer->step_count, sizeof(struct item *));
    writer->steps[writer->step_count++] = step;
    set_number(&writer->last_step, macro, writer->step_count);
    if (step && !step->is_declaration)
        set_add(&writer->macros, macro);
    else
        set_remove(&writer->macros, macro);
}

/* The macro of that name, if it is defined and comes from another cell than the item. */
static const struct item *foreign_macro(const struct writer *writer, const char *name,
                                        const struct item *item)
{
    const struct item *macro = set_has(&writer->macros, name) ? writer_step_of(writer, name) : NULL;

    return macro && !text_equal(macro->cell.text, item->cell.text) ? macro : NULL;
}

/* As it is once the macro that it starts with has been expanded too. */
static enum macro_form final_form(const struct writer *writer, const struct item *macro)
{
    enum macro_form form = macro->macro_form;

    for (int i = 0; i < LONGEST_CHAIN && form >= MACRO_PATH; i++) {
        const char *first = set_next(&macro->names.uses, NULL);

        if (text_equal(first, macro->guard))
            first = set_next(&macro->names.uses, first);
        if (!first || !set_has(&writer->macros, first))
            break;
        macro = writer_step_of(writer, first);
        form = macro->macro_form < form ? macro->macro_form : form;
    }
    return form;
}

/* Those of the `names` that the item has its own use for, which the macro could only break. */
static void list_clashes(const struct writer *writer, const struct item *item,
                         const struct set *names, enum macro_form harmless, struct set *clashes)
{
    SET_FOREACH(names, name) {
        const struct item *macro = foreign_macro(writer, name, item);

        if (macro && !set_has(&item->names.uses, name) && macro->macro_form != MACRO_EMPTY &&
            final_form(writer, macro) < harmless)
            set_add(clashes, name);
    }
}

/* The words of the user's headers, and those that the macros among them bring in. */
static void list_spelled(const struct writer *writer, const struct item *item, struct set *words)
{
    set_add_all(words, &item->names.uses);
    set_add_all(words, &item->names.locals);
    set_add_all(words, &item->names.members);
    SET_FOREACH(words, word)
        if (set_has(&writer->macros, word))
            set_add_all(words, &writer_step_of(writer, word)->names.uses);
}

/* A library has short names of its own, such as N, and takes no notice of any but its settings. */
static void list_needless(const struct writer *writer, const struct item *include,
                          struct set *clashes)
{
    bool is_unknown = item_has_unknown_header(include), has_library = is_unknown;
    struct set wanted = {0};

    SET_FOREACH(&include->names.includes, name)
        has_library |= !set_has(&include->included.found, name);
    if (!has_library || include->names.pastes)
        return;
    list_spelled(writer, include, &wanted);
    SET_FOREACH(&writer->macros, name) {
        const struct item *macro = writer_step_of(writer, name);

        if (libraries_is_setting(name, macro->takes_arguments) ||
            (is_unknown &&
             (libraries_may_set_unknown_header(name) || !foreign_macro(writer, name, include)))) {
            set_add(&wanted, name);
            set_add_all(&wanted, &macro->names.uses);
        }
    }
    SET_FOREACH(&writer->macros, name)
        if (!set_has(&wanted, name) && !writer_step_of(writer, name)->is_branch &&
            !(include->included.paths.count && text_is_among(name, KEYWORDS_ALL)))
            set_add(clashes, name);
    set_release(&wanted);
}

static void hide(struct writer *writer, const struct set *macros)
{
    SET_FOREACH(macros, name)
        buf_addf(&writer->text, "#pragma push_macro(\"%s\")\n#undef %s\n", name, name);
}

/* Releases the set. */
static void unhide(struct writer *writer, struct set *macros)
{
    SET_FOREACH(macros, name)
        buf_addf(&writer->text, "#pragma pop_macro(\"%s\")\n", name);
    set_release(macros);
}

/* A macro from another cell ends where its name gets a new meaning. */
static void undefine_own_names(struct writer *writer, const struct item *item)
{
    if (item->kind < ITEM_MACRO || item->is_declaration || item->is_default || item->is_branch ||
        item->owner)
        return;
    SET_FOREACH(&item->defines, name) {
        const struct item *macro = foreign_macro(writer, name, item);

        if (!macro || (item->kind != ITEM_MACRO && (replacing_is_renamed_by(item, macro) ||
                                                    final_form(writer, macro) == MACRO_NAME)))
            continue;
        buf_addf(&writer->text, "#undef %s\n", name);
        if (!item->guard)
            writer_note_step(writer, name, NULL);
    }
}

void writer_mark_line(struct writer *writer, const struct item *item, int line)
{
    buf_addf(&writer->text, "#line %d \"%s\"\n", line, item->cell.text);
}

/* Two cells may each include a header that has no guard. It counts again if its macros changed. */
static bool is_repeat(struct writer *writer, const struct item *item)
{
    const char *header = set_next(&item->defines, NULL);

    if (item->kind != ITEM_INCLUDE || !header || *item->scope)
        return false;

    size_t then = number_in(writer->included, header);
    bool repeats = then > 0;
    if (item->included.paths.count) {
        SET_FOREACH(&item->names.uses, name)
            repeats &= number_in(writer->last_step, name) < then;
    } else {
        repeats &= then > writer->step_count;
    }
    if (!item->guard)
        set_number(&writer->included, header, writer->step_count + 1);
    return repeats;
}

/* Their macros are put back after the item, and a function of its headers gets another name. */
static void contain(struct writer *writer, const struct item *item, struct set *pushed)
{
    bool has_directives =
        item->kind != ITEM_MACRO && (item->names.macros.members || item->included.paths.count ||
                                     item->is_opaque || item_has_unknown_header(item));
    struct strv words = STRV_INIT;

    strv_split(&words, item->contained && has_directives ? item->contained : "", " ");
    for (size_t i = 0; i < words.count; i++) {
        const char *name = words.items[i];

        if (!set_add(pushed, name))
            continue;
        buf_addf(&writer->text, "#pragma push_macro(\"%s\")\n", name);
        if (set_has(&item->provides, name) && !set_has(&item->names.macros, name))
            buf_addf(&writer->text, "#define %s jc_other_%s_%zu\n", name, name,
                     writer->text.length);
    }
    strv_release(&words);
}

static void add_text(struct writer *writer, const struct item *item, bool is_in_main)
{
    const char *text =
        item->text_at_file_scope && !is_in_main ? item->text_at_file_scope : item->text;
    struct set clashes = {0};

    if (item->kind != ITEM_MACRO) {
        list_clashes(writer, item, &item->names.locals, MACRO_NAME, &clashes);
        list_clashes(writer, item, &item->names.members, MACRO_PATH, &clashes);
    }
    if (item->kind == ITEM_INCLUDE)
        list_needless(writer, item, &clashes);
    hide(writer, &clashes);
    contain(writer, item, &clashes);
    writer_mark_line(writer, item, item->line);
    buf_addf(&writer->text, "%s\n", text);
    unhide(writer, &clashes);
}

void writer_add(struct writer *writer, const struct item *item, bool is_in_main)
{
    const char *scope = is_in_main || item->kind == ITEM_MACRO ? "" : item->scope;

    if (is_repeat(writer, item))
        return;
    if (item->guard)
        buf_addf(&writer->text, "#ifdef %s\n", item->guard);
    undefine_own_names(writer, item);
    if (*scope) {
        writer_mark_line(writer, item, item->line);
        buf_addf(&writer->text, "%s\n", scope);
    }
    add_text(writer, item, is_in_main);
    if (*scope)
        writer_mark_line(writer, item, item->last_line);
    for (const char *open = scope; (open = strchr(open, '{')); open++)
        buf_adds(&writer->text, strchr(open + 1, '{') ? "} " : "}\n");
    if (item->guard)
        buf_adds(&writer->text, "#endif\n");
    if (item->kind == ITEM_MACRO)
        SET_FOREACH(&item->defines, name)
            writer_note_step(writer, name, item);
}

void writer_add_ours(struct writer *writer, const char *text)
{
    struct set clashes = {0};

    SET_FOREACH(&writer->macros, name)
        if (text_has_word(text, name))
            set_add(&clashes, name);
    hide(writer, &clashes);
    buf_adds(&writer->text, text);
    unhide(writer, &clashes);
}

void writer_add_implied(struct writer *writer, const char *header, const struct item *item)
{
    struct item include = {.kind = ITEM_INCLUDE,
                           .cell = item->cell,
                           .line = item->line,
                           .text = xasprintf("#include <%s>", header),
                           .scope = xstrdup("")};
    char *spelled = xasprintf("<%s", header);

    set_add(&include.defines, header);
    set_add(&include.names.includes, spelled);
    writer_add(writer, &include, false);
    free(spelled);
    item_release(&include);
}

void writer_release(struct writer *writer)
{
    buf_release(&writer->text);
    free(writer->steps);
    json_decref(writer->last_step);
    json_decref(writer->included);
    set_release(&writer->macros);
    *writer = (struct writer){0};
}
