/* Says what the names of one realm mean. Knows no other realm. */
#include "source/compose/graded/realm.h"

#include "base/text.h"

#include <stdlib.h>

struct walk {
    const struct realm *realm;
    bool *is_seen;
    struct positions found;
    size_t *limits; /* for each that was found, the position from which macros cannot reach it */
};

static char *outermost_scope(const struct item *item)
{
    return xstrndup(item->qualifier, strcspn(item->qualifier, ":"));
}

bool realm_is_in_namespace(const struct item *item)
{
    char *outer = outermost_scope(item);
    bool is =
        *outer && text_has_word(item->scope, outer) && !text_is_among(outer, "std thrust cub cuda");

    free(outer);
    return is;
}

bool realm_is_attached(const struct item *item)
{
    return item->kind > ITEM_MACRO && !realm_is_in_namespace(item) &&
           (item->kind == ITEM_OPERATOR || *item->qualifier || item->is_specialisation ||
            item->is_guide);
}

void realm_list_names(const struct item *item, struct set *names)
{
    if (realm_is_in_namespace(item))
        set_add_bytes(names, item->qualifier, strcspn(item->qualifier, ":"));
    else if (item->kind > ITEM_MACRO && !realm_is_attached(item))
        set_add_all(names, &item->defines);
}

void realm_list_subjects(const struct item *item, struct set *words)
{
    if (*item->qualifier)
        set_add_bytes(words, item->qualifier, strcspn(item->qualifier, ":"));
    else if (item->kind != ITEM_OPERATOR)
        set_add_all(words, &item->defines);
    if (!item->owner)
        set_add_all(words, &item->operands);
}

void realm_add_shape(const struct item *item, struct buf *out)
{
    const char *name = set_next(&item->defines, NULL);
    struct buf signature = BUF_INIT;

    buf_adds(&signature, item->signature ? item->signature : "");
    /* These two would be ambiguous: operator+(V, V) and operator+(const V &, const V &). */
    if (item->kind == ITEM_OPERATOR && !item->owner) {
        buf_replace(&signature, " const ", " ");
        buf_replace(&signature, " & ,", " ,");
        buf_replace(&signature, " & )", " )");
    }
    buf_addf(out, "%s%s %s", item->qualifier, name ? name : "", signature.data);
    buf_release(&signature);
}

void realm_begin(struct realm *realm, const struct items *items)
{
    *realm = (struct realm){.items = items,
                            .parts = xcalloc(items->count + 1, sizeof(struct part)),
                            .is_wanted = xcalloc(items->count + 1, sizeof(bool)),
                            .meanings = json_object()};
}

/* A program's own class has that program's members, whatever another of the same text has. */
static void join_to_subjects(struct realm *realm, size_t position, const struct set *disputed)
{
    const struct item *item = &realm->items->items[position];
    struct buf shape = BUF_INIT;
    struct set subjects = {0};

    realm_add_shape(item, &shape);
    if (item->kind != ITEM_OPERATOR || item->owner || set_has(disputed, shape.data))
        realm_list_subjects(item, &subjects);
    SET_FOREACH(&subjects, subject) {
        struct positions named = multimap_find(&realm->by_name, subject);

        if (named.count && realm->items->items[named.items[0]].is_of_program)
            multimap_add(&realm->by_name, subject, position);
    }
    set_release(&subjects);
    buf_release(&shape);
}

void realm_index(struct realm *realm, const struct set *disputed)
{
    for (size_t i = 0; i < realm->items->count; i++) {
        const struct item *item = &realm->items->items[i];
        struct set names = {0};

        if (item->place == PLACE_MAIN || realm->parts[i].is_draft)
            continue;
        realm_list_names(item, &names);
        set_add_all(&names, &item->provides);
        SET_FOREACH(&names, name)
            multimap_add(&realm->by_name, name, i);
        if (realm_is_in_namespace(item))
            SET_FOREACH(&item->defines, name)
                multimap_add(&realm->by_inner_name, item->owner ? item->owner : name, i);
        SET_FOREACH(item->kind == ITEM_MACRO ? &item->defines : &item->names.macros, name)
            multimap_add(&realm->by_macro, name, i);
        set_release(&names);
    }
    for (size_t i = 0; i < realm->items->count; i++)
        if (realm_is_attached(&realm->items->items[i]))
            join_to_subjects(realm, i, disputed);
}

static struct walk walk_begin(const struct realm *realm)
{
    return (struct walk){.realm = realm,
                         .is_seen = xcalloc(realm->items->count + 1, sizeof(bool)),
                         .limits = xcalloc(realm->items->count + 1, sizeof(size_t))};
}

static void visit(struct walk *walk, size_t position, size_t limit)
{
    if (walk->is_seen[position])
        return;
    walk->is_seen[position] = true;
    walk->limits[position] = limit;
    *APPEND(walk->found.items, walk->found.count) = position;
}

/* Of a namespace that realms share, only the members that are named count. */
static bool counts_for(const struct realm *realm, size_t position, const char *name)
{
    return !realm_is_in_namespace(&realm->items->items[position]) ||
           set_has(&realm->own_namespaces, name);
}

static void visit_name(struct walk *walk, const char *name)
{
    struct positions named = multimap_find(&walk->realm->by_name, name);
    struct positions inner = multimap_find(&walk->realm->by_inner_name, name);

    for (size_t i = 0; i < named.count; i++)
        if (counts_for(walk->realm, named.items[i], name))
            visit(walk, named.items[i], named.items[i]);
    for (size_t i = 0; i < inner.count; i++)
        visit(walk, inner.items[i], inner.items[i]);
}

static void visit_macros(struct walk *walk, const struct set *words, size_t limit)
{
    SET_FOREACH(words, word) {
        struct positions macros = multimap_find(&walk->realm->by_macro, word);

        for (size_t i = 0; i < macros.count && macros.items[i] < limit; i++)
            visit(walk, macros.items[i], limit);
    }
}

/* Blanks and comments do not count. Two programs do not share a variable that can change. */
static void add_spelling(const struct item *item, struct buf *out)
{
    struct tokens tokens = tokens_read(item->text, strlen(item->text));

    buf_addf(out, "\n%s%s", item->scope, item->included.contents.hex);
    for (const struct token *token = tokens.items; token->kind != TOKEN_END; token++)
        buf_addf(out, " %.*s", (int)token->length, token->text);
    if (item->is_of_program && item_is_variable(item) && item->kind != ITEM_CONSTANT)
        buf_adds(out, item->cell.text);
    tokens_release(&tokens);
}

static struct hash walk_finish(struct walk *walk)
{
    struct buf text = BUF_INIT;

    for (size_t i = 0; i < walk->found.count; i++) {
        const struct item *item = &walk->realm->items->items[walk->found.items[i]];
        size_t limit = walk->limits[walk->found.items[i]];
        struct set names = {0};

        add_spelling(item, &text);
        realm_list_names(item, &names);
        set_add_all(&names, &item->names.uses);
        SET_FOREACH(&names, name)
            visit_name(walk, names_plain(name));
        visit_macros(walk, &item->names.uses, limit);
        set_release(&names);
    }

    struct hash hash = hash_of(buf_text(&text), text.length);
    buf_release(&text);
    free(walk->found.items);
    free(walk->limits);
    free(walk->is_seen);
    return hash;
}

/* It is not if a header or ## spells it, or if its body is in another file. */
static bool can_be_marked(const struct realm *realm, const char *name)
{
    struct positions named = multimap_find(&realm->by_name, name);
    bool is_defined = false;

    for (size_t i = 0; i < named.count; i++) {
        const struct item *item = &realm->items->items[named.items[i]];

        if (set_has(&item->provides, name) ||
            !(text_has_word(item->text, name) || text_has_word(item->scope, name)))
            return false;
        is_defined |= !item->is_declaration && counts_for(realm, named.items[i], name);
    }
    return is_defined && !text_equal(name, "main");
}

const char *realm_meaning_of(struct realm *realm, const char *name)
{
    if (!json_object_get(realm->meanings, name) && can_be_marked(realm, name)) {
        struct walk walk = walk_begin(realm);

        visit_name(&walk, name);
        json_object_set_new_nocheck(realm->meanings, name, json_string(walk_finish(&walk).hex));
    }
    return json_get_text(realm->meanings, name, "");
}

struct hash realm_identity_of(const struct realm *realm, size_t position)
{
    struct walk walk = walk_begin(realm);

    visit(&walk, position, position);
    return walk_finish(&walk);
}

void realm_follow_macro(const struct realm *realm, const char *name, bool *is_seen)
{
    struct positions macros = multimap_find(&realm->by_macro, name);

    for (size_t i = 0; i < macros.count; i++) {
        if (is_seen[macros.items[i]])
            continue;
        is_seen[macros.items[i]] = true;
        SET_FOREACH(&realm->items->items[macros.items[i]].names.uses, use)
            realm_follow_macro(realm, use, is_seen);
    }
}

void realm_select(struct realm *realm, const struct selection *like, enum cell_role role)
{
    struct lineup lineup = {.cell = &(struct items){0}, .role = role};
    struct selection selection = {&lineup, like->circumstances, like->has_unread_code,
                                  .keeps_large_headers = true};
    bool *is_wanted = xcalloc(realm->items->count + 1, sizeof(bool));

    for (size_t i = 0; i < realm->items->count; i++) {
        if (realm->parts[i].is_draft)
            continue;
        is_wanted[lineup.count] = realm->is_wanted[i];
        *APPEND(lineup.entries, lineup.count) =
            (struct entry){.item = &realm->items->items[i], .number = i};
    }
    selection.is_wanted = is_wanted;
    selection_choose(&selection);
    for (size_t i = 0; i < lineup.count; i++) {
        struct part *part = &realm->parts[lineup.entries[i].number];

        part->is_kept |= selection_keeps(&selection, i);
        part->is_sure |= role != ROLE_DEFINITIONS && selection.needs[i] == NEED_SURELY;
    }
    selection_release(&selection);
    free(lineup.entries);
    free(is_wanted);
}

void realm_release(struct realm *realm)
{
    free(realm->parts);
    free(realm->is_wanted);
    multimap_release(&realm->by_name);
    multimap_release(&realm->by_inner_name);
    multimap_release(&realm->by_macro);
    set_release(&realm->own_namespaces);
    json_decref(realm->meanings);
    set_release(&realm->lent);
    set_release(&realm->lent_macros);
}
