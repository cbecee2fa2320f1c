/* Writes the realms of a test one after another, as items. What they hold is lending.c's choice. */
#include "source/compose/graded/merger.h"

#include "base/text.h"
#include "source/compose/graded/lending.h"
#include "source/compose/graded/renaming.h"
#include "source/compose/libraries.h"

#include <stdlib.h>

/* In the order of the file. Code cannot use an operator that is declared below it. */
enum rank { RANK_HAS_OWN_OPERATORS, RANK_NAMED, RANK_ONLY_ATTACHED, RANK_COUNT };

struct merging {
    struct merger *merger;
    struct realms realms;
    struct realm *test;
    struct set contested;     /* the names that mean different things to different realms */
    struct set header_macros; /* so far; they stay, since a header may not be read twice */
    struct set test_words;    /* all that the test spells, and the macros that it has been given */
    json_t *written;          /* from the identity of each item so far to its position */
};

static const struct item *kept_at(const struct realm *realm, size_t position)
{
    return realm->parts[position].is_kept ? &realm->items->items[position] : NULL;
}

static bool is_using_directive(const struct item *item)
{
    return item && item->kind == ITEM_USING && text_has_word(item->text, "using") &&
           !set_next(&item->defines, NULL);
}

static bool uses_namespace(const struct realm *realm)
{
    for (size_t i = 0; i < realm->items->count; i++) {
        const struct item *item = kept_at(realm, i);

        if (is_using_directive(item))
            return true;
        for (size_t j = 0; item && j < item->included.parts.count; j++)
            if (is_using_directive(&item->included.parts.items[j]))
                return true;
    }
    return false;
}

/* With a mark, it would no longer stand beside the library's functions of its name. */
static bool overloads_library(const struct realm *realm, const char *name)
{
    struct positions named = multimap_find(&realm->by_name, name);

    return (libraries_is_quiet(name) || libraries_call_unseen(name) ||
            text_starts(name, "atomic")) &&
           !text_is_among(name, "rand malloc calloc realloc free") &&
           (!named.count || realm->items->items[named.items[0]].kind == ITEM_FUNCTION);
}

static void list_spelled(const struct realm *realm, struct set *words)
{
    for (size_t i = 0; i < realm->items->count; i++) {
        if (!kept_at(realm, i))
            continue;
        realm_list_names(kept_at(realm, i), words);
        set_add_all(words, &kept_at(realm, i)->provides);
        SET_FOREACH(&kept_at(realm, i)->names.uses, use)
            set_add(words, names_plain(use));
    }
}

static void find_contested(struct merging *merging)
{
    json_t *first = json_object();
    struct set unbound = {0}, bound = {0};
    bool is_any_open = false;

    for (const struct realm *realm = merging->realms.items; realm < merging->test; realm++)
        is_any_open |= uses_namespace(realm);
    for (struct realm *realm = merging->realms.items; realm <= merging->test; realm++) {
        /* Any of its names could be in the namespace that another realm has opened. */
        bool is_exposed = is_any_open && (realm == merging->test || !uses_namespace(realm));
        struct set words = {0};

        list_spelled(realm, &words);
        SET_FOREACH(&words, name) {
            if (lending_home_of(&merging->realms, realm, name) != realm)
                continue;

            const char *meaning = realm_meaning_of(realm, name);
            if (!*meaning) {
                set_add(&unbound, name);
                continue;
            }
            if (!overloads_library(realm, name))
                set_add(is_exposed ? &merging->contested : &bound, name);
            if (json_object_get(first, name) &&
                (realm == merging->test || !text_equal(json_get_text(first, name, ""), meaning)))
                set_add(&merging->contested, name);
            json_object_set_new_nocheck(first, name, json_string(meaning));
        }
        set_release(&words);
    }
    SET_FOREACH(&bound, name)
        if (set_has(&unbound, name))
            set_add(&merging->contested, name);
    set_release(&bound);
    set_release(&unbound);
    json_decref(first);
}

/* As renaming_apply() takes them. The test shares nothing, even where its text is the same. */
static json_t *marks_for(const struct merging *merging, struct realm *realm)
{
    json_t *marks = json_object();

    SET_FOREACH(&merging->contested, name) {
        struct realm *home = lending_home_of(&merging->realms, realm, name);
        const char *meaning = realm_meaning_of(home, name);

        if (*meaning)
            json_object_set_new_nocheck(
                marks, name, json_string(home == merging->test ? hash_of("", 0).hex : meaning));
    }
    return marks;
}

static struct item *add_blank(struct merging *merging, enum item_kind kind, const struct item *near,
                              bool is_wanted)
{
    struct merger *merger = merging->merger;
    size_t count = merger->items.count;

    *APPEND(merger->is_wanted, count) = is_wanted;
    return items_add_blank(&merger->items, kind, near->cell, near->line);
}

static struct item *add_copy(struct merging *merging, const struct realm *realm,
                             const struct item *item, const json_t *marks, bool is_wanted)
{
    struct item *copy = add_blank(merging, item->kind, item, is_wanted);

    item_release(copy);
    *copy = item_copy(item);
    renaming_apply(copy, marks, realm->items);
    return copy;
}

/* Takes over the text. */
static void add_step(struct merging *merging, const struct item *near, const char *macro,
                     char *text)
{
    struct item *step = add_blank(merging, ITEM_MACRO, near, true);

    free(step->text);
    step->text = text;
    step->is_declaration = true;
    set_add(&step->defines, macro);
}

static void push_macro(struct merging *merging, const struct item *near, const char *name)
{
    add_step(merging, near, name, xasprintf("#pragma push_macro(\"%s\")", name));
}

/* Releases the set. */
static void pop_macros(struct merging *merging, const struct item *near, struct set *names)
{
    SET_FOREACH(names, name)
        add_step(merging, near, name, xasprintf("#pragma pop_macro(\"%s\")", name));
    set_release(names);
}

/* A header's text is not ours to change, so macros mark the names in it. */
static void mark_in_header(struct merging *merging, const struct item *include, const json_t *marks,
                           struct set *pushed)
{
    SET_FOREACH(&include->names.uses, name) {
        struct buf text = BUF_INIT;

        if (!json_object_get(marks, name) || !set_add(pushed, name))
            continue;
        buf_addf(&text, "#define %s %s", name, name);
        renaming_add_mark(&text, json_get_text(marks, name, ""));
        push_macro(merging, include, name);
        add_step(merging, include, name, buf_detach(&text));
    }
}

/* Whether an earlier realm has had the very same. */
static bool is_shared(struct merging *merging, const struct realm *realm, size_t position)
{
    const struct item *item = kept_at(realm, position);

    if (item->is_declaration || (item->kind <= ITEM_MACRO && !item->included.paths.count))
        return false;

    struct hash identity = realm_identity_of(realm, position);
    const json_t *earlier = json_object_get(merging->written, identity.hex);
    if (earlier)
        merging->merger->is_wanted[json_integer_value(earlier)] |= realm->parts[position].is_sure;
    else
        json_object_set_new(merging->written, identity.hex,
                            json_integer((json_int_t)merging->merger->items.count));
    return earlier;
}

static bool is_free_function(const struct item *item)
{
    return item->kind >= ITEM_FUNCTION && !*item->scope && !item->owner && !item->is_guide;
}

static enum rank rank_of(const struct realm *realm, bool is_named)
{
    bool has_code = false, has_rival = false;

    for (size_t i = 0; i < realm->items->count; i++) {
        const struct item *item = &realm->items->items[i];

        is_named |= realm->parts[i].is_sure;
        has_code |= realm->parts[i].is_sure && is_free_function(item);
        has_rival |= realm->parts[i].rival && item->kind == ITEM_OPERATOR && is_free_function(item);
    }
    return has_code && has_rival ? RANK_HAS_OWN_OPERATORS
           : is_named            ? RANK_NAMED
                                 : RANK_ONLY_ATTACHED;
}

/* An operator has no name to mark. It stays in a namespace, with the functions that may use it. */
static void enclose(struct merging *merging, const struct realm *realm, size_t position)
{
    struct items *items = &merging->merger->items;
    struct item *copy = &items->items[items->count - 1];
    struct buf space = BUF_INIT;

    renaming_add_mark(&space, realm->items->items[realm->items->count - 1].cell.text +
                                  strlen(CELL_NAME_PREFIX));
    free(copy->scope);
    copy->scope = xasprintf("namespace %s { ", space.data);
    if (copy->kind != ITEM_OPERATOR) {
        struct item *using = add_blank(merging, ITEM_USING, kept_at(realm, position), false);

        copy = using - 1;
        free(using->text);
        using->text = xasprintf("using %s::%s;", space.data, set_next(&copy->defines, NULL));
        xreplace(&using->guard, copy->guard);
        set_add_all(&using->defines, &copy->defines);
    }
    buf_release(&space);
}

static void add_item(struct merging *merging, const struct realm *realm, size_t position,
                     const json_t *marks, bool has_own_operators)
{
    const struct item *item = &realm->items->items[position];
    const struct part *part = &realm->parts[position];
    bool is_enclosed =
        has_own_operators && is_free_function(item) && (item->kind != ITEM_OPERATOR || part->rival);
    struct set pushed = {0};

    if (!part->is_kept && *item->scope && !item->guard) {
        struct item *empty = add_blank(merging, ITEM_USING, item, false);

        xreplace(&empty->scope, item->scope);
        renaming_apply(empty, marks, realm->items);
    }
    if (!part->is_kept || (part->rival && !is_enclosed))
        return;
    if (item->kind == ITEM_INCLUDE)
        mark_in_header(merging, item, marks, &pushed);
    if (!is_shared(merging, realm, position)) {
        add_copy(merging, realm, item, marks, part->is_sure);
        if (is_enclosed)
            enclose(merging, realm, position);
    }
    pop_macros(merging, item, &pushed);
}

static void list_macros(const struct realm *realm, struct set *of_cells, struct set *of_headers)
{
    for (size_t i = 0; i < realm->items->count; i++) {
        const struct item *item = kept_at(realm, i);

        if (!item)
            continue;
        SET_FOREACH(item->kind == ITEM_MACRO ? &item->defines : &item->names.macros, name)
            if (!item->contained || !text_is_among(name, item->contained))
                set_add(item->kind == ITEM_INCLUDE ? of_headers : of_cells, name);
    }
}

static void add_realm(struct merging *merging, struct realm *realm, bool has_own_operators)
{
    const struct item *near = realm->items->items;
    struct set pushed = {0}, included = {0};
    json_t *marks = marks_for(merging, realm);
    bool is_used = false;

    for (size_t i = 0; i < realm->items->count; i++)
        is_used |= realm->parts[i].is_kept || (realm == merging->realms.items && *near[i].scope);
    list_macros(realm, &pushed, &included);
    if (is_used)
        set_add_all(&pushed, &merging->header_macros);
    set_remove_all(&pushed, &included);
    SET_FOREACH(&pushed, name) {
        push_macro(merging, near, name);
        if (set_has(&merging->header_macros, name))
            add_step(merging, near, name, xasprintf("#undef %s", name));
    }
    for (size_t i = 0; is_used && i < realm->items->count; i++)
        add_item(merging, realm, i, marks, has_own_operators);
    pop_macros(merging, near, &pushed);
    set_add_all(&merging->header_macros, &included);
    set_release(&included);
    json_decref(marks);
}

/* They are defined again, with the macros that they are made of marked where the test has others.
 */
static void add_lent_macros(struct merging *merging, struct realm *realm)
{
    bool *is_needed = xcalloc(realm->items->count + 1, sizeof(bool));
    json_t *marks = marks_for(merging, realm);
    struct set needed = {0};

    SET_FOREACH(&realm->lent_macros, name)
        realm_follow_macro(realm, name, is_needed);
    for (size_t i = 0; i < realm->items->count; i++) {
        const struct item *item = &realm->items->items[i];

        is_needed[i] &= item->kind == ITEM_MACRO;
        if (!is_needed[i] || item->is_branch)
            continue;
        SET_FOREACH(&item->defines, name)
            if (set_add(&needed, name) && !set_has(&realm->lent_macros, name) &&
                !set_add(&merging->test_words, name))
                json_object_set_new_nocheck(marks, name,
                                            json_string(realm_identity_of(realm, i).hex));
    }
    for (size_t i = 0; i < realm->items->count; i++)
        if (is_needed[i])
            add_copy(merging, realm, &realm->items->items[i], marks, true);
    set_release(&needed);
    json_decref(marks);
    free(is_needed);
}

/* A macro of the student's headers is there for the test only if it asks for that. */
static void hide_header_macros(struct merging *merging)
{
    struct set unused = {0}, included = {0};

    list_macros(merging->test, &unused, &included);
    for (const struct realm *realm = merging->realms.items; realm < merging->test; realm++)
        set_add_all(&included, &realm->lent_macros);
    SET_FOREACH(&merging->header_macros, name)
        if (set_has(&merging->test_words, name) && !set_has(&included, name))
            add_step(merging, merging->test->items->items, name, xasprintf("#undef %s", name));
    set_release(&included);
    set_release(&unused);
}

static void mark_test(struct merging *merging, struct items *test)
{
    json_t *marks = marks_for(merging, merging->test);
    struct items around = {0};

    /* As they are before any is marked, and with the student's enums and base classes. */
    for (const struct realm *realm = merging->realms.items; realm <= merging->test; realm++)
        for (size_t i = 0; json_object_size(marks) && i < realm->items->count; i++)
            if (kept_at(realm, i))
                *APPEND(around.items, around.count) = item_copy(kept_at(realm, i));
    for (size_t i = 0; i < test->count; i++)
        renaming_apply(&test->items[i], marks, &around);
    items_release(&around);
    json_decref(marks);
}

void merger_make(struct merger *merger, struct items *test, const struct items *definitions,
                 const struct programs *programs, const struct selection *like)
{
    size_t count = programs->count + 2;
    struct realm *realms = xcalloc(count, sizeof *realms);
    struct merging merging = {
        merger, {realms, count}, &realms[count - 1], .written = json_object()};

    for (size_t i = 0; i < count; i++)
        realm_begin(&realms[i], !i ? definitions : i + 1 < count ? &programs->items[i - 1] : test);
    lending_decide(&merging.realms, like, &merger->notes);
    find_contested(&merging);
    for (enum rank rank = 0; rank < RANK_COUNT; rank++)
        for (struct realm *realm = realms; realm < merging.test; realm++)
            if (rank_of(realm, realm == realms) == rank)
                add_realm(&merging, realm, rank == RANK_HAS_OWN_OPERATORS);
    for (const struct item *item = test->items; item && item < test->items + test->count; item++) {
        set_add_all(&merging.test_words, &item->defines);
        set_add_all(&merging.test_words, &item->names.uses);
        set_add_all(&merging.test_words, &item->names.locals);
        set_add_all(&merging.test_words, &item->names.members);
    }
    hide_header_macros(&merging);
    for (struct realm *realm = realms; realm < merging.test; realm++)
        add_lent_macros(&merging, realm);
    mark_test(&merging, test);
    merger->is_wanted =
        xrealloc(merger->is_wanted, (merger->items.count + test->count + 1) * sizeof(bool));
    memset(merger->is_wanted + merger->items.count, 0, test->count * sizeof(bool));
    for (size_t i = 0; i < count; i++)
        realm_release(&realms[i]);
    free(realms);
    json_decref(merging.written);
    set_release(&merging.test_words);
    set_release(&merging.header_macros);
    set_release(&merging.contested);
}

void merger_line_up(struct merger *merger, struct lineup *lineup)
{
    for (size_t i = 0; i < merger->items.count; i++)
        *APPEND(lineup->entries, lineup->count) = (struct entry){.item = &merger->items.items[i]};
    for (size_t i = 0; i < lineup->cell->count; i++)
        if (lineup->cell->items[i].place != PLACE_MAIN)
            *APPEND(lineup->entries, lineup->count) =
                (struct entry){.item = &lineup->cell->items[i], .number = i, .is_own = true};
}

void merger_release(struct merger *merger)
{
    items_release(&merger->items);
    free(merger->is_wanted);
    strv_release(&merger->notes);
}
