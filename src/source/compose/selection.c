/* Keeps what a cell names, and then all that could act unnamed. */
#include "source/compose/selection.h"

#include "base/text.h"
#include "source/compose/libraries.h"
#include "source/compose/quiet.h"
#include "source/compose/reach.h"
#include "source/cxx/keywords.h"

#include <stdlib.h>

struct chooser {
    struct selection *selection;
    const struct lineup *lineup;
    struct reach reach;
    struct quiet quiet; /* numbered as the entries are */
    bool *is_taken;
    struct set own_types;

    /* Of what is kept so far. */
    bool pastes, has_unknown_header, keeps_all;
};

static const struct item *item_at(const struct lineup *lineup, size_t position)
{
    return lineup->entries[position].item;
}

static void note_names(struct chooser *chooser, const struct item *item)
{
    struct selection *selection = chooser->selection;
    const struct names *names = &item->names;

    set_add_all(&selection->uses, &names->uses);
    SET_FOREACH(&names->uses, use)
        set_add(&selection->words, names_plain(use));
    set_add_all(&selection->words, &names->locals);
    set_add_all(&selection->words, &names->members);
    chooser->pastes |= names->pastes;
    chooser->keeps_all |= item->included.is_cut_short || set_has(&names->uses, "dlsym");
    chooser->has_unknown_header |= item_has_unknown_header(item);
}

static void take(struct chooser *chooser, struct positions found, enum need need)
{
    for (size_t i = 0; i < found.count; i++) {
        chooser->selection->needs[found.items[i]] = need;
        note_names(chooser, item_at(chooser->lineup, found.items[i]));
    }
}

/* As in -DOPERATION=add. */
static void follow_flags(struct chooser *chooser, struct positions *found)
{
    const char *text = chooser->selection->circumstances;
    struct tokens flags = tokens_read(text, strlen(text));
    struct names names = {0};
    bool is_value = false;

    for (const struct token *token = flags.items; token->kind != TOKEN_END; token++) {
        is_value = token_is(token, "=") || (is_value && token->line == token[-1].line);
        if (is_value && token->kind == TOKEN_NAME)
            set_add_bytes(&names.uses, token->text, token->length);
    }
    reach_follow(&chooser->reach, &names, chooser->is_taken, found);
    names_release(&names);
    tokens_release(&flags);
}

/* A variable of the snippet hides a remembered one from there on. */
static void follow_statements(struct chooser *chooser, struct positions *found)
{
    const struct items *cell = chooser->lineup->cell;
    struct set declared = {0};

    for (const struct item *item = cell->items; item && item < cell->items + cell->count; item++) {
        struct item outward = {.included = item->included};

        if (item->place != PLACE_MAIN)
            continue;
        if (item->kind > ITEM_MACRO || item->kind == ITEM_STATEMENT)
            set_add_all(&declared, &item->defines);
        names_merge(&outward.names, &item->names);
        SET_FOREACH(&item->names.uses, use) {
            if (set_has(&declared, use)) {
                set_remove(&outward.names.uses, use);
                set_add(&outward.names.locals, use);
            }
        }
        reach_follow(&chooser->reach, &outward.names, chooser->is_taken, found);
        note_names(chooser, &outward);
        names_release(&outward.names);
    }
    set_release(&declared);
}

static void take_what_is_named(struct chooser *chooser)
{
    const bool *is_wanted = chooser->selection->is_wanted;
    const struct lineup *lineup = chooser->lineup;
    struct positions found = {0};

    for (size_t i = 0; i < lineup->count; i++) {
        chooser->is_taken[i] = lineup->entries[i].is_own || (is_wanted && is_wanted[i]);
        if (chooser->is_taken[i])
            *APPEND(found.items, found.count) = i;
    }
    follow_flags(chooser, &found);
    follow_statements(chooser, &found);
    reach_close(&chooser->reach, chooser->is_taken, &found);
    take(chooser, found, NEED_SURELY);
    free(found.items);
}

/* Whether the user's classes of that name all exist only where they are named, and none is kept. */
static bool is_absent_class(const struct chooser *chooser, const char *name, bool may_convert)
{
    struct positions classes = multimap_find(&chooser->reach.classes, name);

    for (size_t i = 0; i < classes.count; i++)
        if (chooser->is_taken[classes.items[i]] ||
            (may_convert && item_at(chooser->lineup, classes.items[i])->converts))
            return false;
    return classes.count;
}

static bool operands_can_exist(const struct chooser *chooser, const struct item *item)
{
    SET_FOREACH(&item->operands, name)
        if (is_absent_class(chooser, name, item->kind == ITEM_OPERATOR && !item->is_specialisation))
            return false;
    return true;
}

/* Thrust looks for its own algorithms beside a class that is derived from one of its policies. */
static bool has_thrust_operand(const struct chooser *chooser, const struct item *item)
{
    SET_FOREACH(&item->operands, name) {
        struct positions classes = multimap_find(&chooser->reach.classes, name);

        for (size_t i = 0; i < classes.count; i++)
            if (set_has(&item_at(chooser->lineup, classes.items[i])->names.uses, "thrust"))
                return true;
    }
    return false;
}

/* A member that is defined outside its class goes once the class no longer declares it. */
static bool owner_is_kept(const struct chooser *chooser, const struct item *member)
{
    struct positions classes = multimap_find(&chooser->reach.classes, member->owner);
    const char *name = set_next(&member->defines, NULL);

    for (size_t i = 0; name && i < classes.count; i++)
        if (chooser->is_taken[classes.items[i]])
            return member->kind == ITEM_OPERATOR ||
                   item_at(chooser->lineup, classes.items[i])->names.includes.members ||
                   text_has_word(item_at(chooser->lineup, classes.items[i])->text,
                                 name + (*name == '~'));
    return !classes.count && set_has(&chooser->selection->words, member->owner);
}

/* One of a library's templates may be used by the library itself. */
static bool template_is_kept(const struct chooser *chooser, const struct item *item)
{
    struct positions named = multimap_find(&chooser->reach.by_name, set_next(&item->defines, NULL));
    bool is_users = false;

    for (size_t i = 0; i < named.count; i++) {
        if (chooser->is_taken[named.items[i]])
            return true;
        is_users |=
            text_equal(item_at(chooser->lineup, named.items[i])->qualifier, item->qualifier);
    }
    return !is_users;
}

static bool extends_library(const struct item *item)
{
    return text_starts(item->qualifier, "std::") || text_starts(item->qualifier, "thrust::") ||
           text_starts(item->qualifier, "cub::") || text_starts(item->qualifier, "cuda::");
}

/* A type has to be able to change before its old operators and members can. */
static bool serves_own_type(const struct chooser *chooser, const struct item *item)
{
    return chooser->lineup->role == ROLE_DEFINITIONS &&
           (set_overlaps(&item->operands, &chooser->own_types) ||
            (item->owner && set_has(&chooser->own_types, item->owner)));
}

/* A program's globals and directives are there for that program's code. */
static bool is_of_unused_program(const struct chooser *chooser, const struct item *item)
{
    for (size_t i = 0; item->is_of_program && i < chooser->lineup->count; i++) {
        const struct item *other = item_at(chooser->lineup, i);

        if (chooser->is_taken[i] && (other->kind > ITEM_MACRO || other->provides.members) &&
            text_equal(other->cell.text, item->cell.text))
            return false;
    }
    return item->is_of_program;
}

/* Making it does something, which only a program that runs can show. */
static bool acts_at_start(struct chooser *chooser, size_t position)
{
    const struct item *item = item_at(chooser->lineup, position);

    return chooser->lineup->role != ROLE_DEFINITIONS && !item->is_declaration &&
           (item->kind == ITEM_VARIABLE || item->kind == ITEM_CONSTANT || item->starts_itself) &&
           !quiet_holds(&chooser->quiet, position) && !is_of_unused_program(chooser, item);
}

static bool has_idle_large_header(const struct chooser *chooser, const struct item *item)
{
    SET_FOREACH(&item->names.includes, include)
        if (libraries_can_do_without(include + 1, &chooser->selection->words))
            return !chooser->selection->keeps_large_headers;
    return false;
}

/* Whether one of the user's headers holds anything that acts without being named. */
static bool has_ambient_part(const struct item *item)
{
    const struct items *parts = &item->included.parts;

    for (const struct item *part = parts->items; part && part < parts->items + parts->count; part++)
        if ((part->kind != ITEM_INCLUDE && item_is_ambient(part)) || part->kind <= ITEM_RESULT ||
            part->kind == ITEM_VARIABLE || part->starts_itself || part->owner ||
            (part->kind == ITEM_FUNCTION && libraries_call_unseen(set_next(&part->defines, NULL))))
            return true;
    return item->included.is_cut_short;
}

static bool could_be_pasted(const struct chooser *chooser, const struct item *item)
{
    SET_FOREACH(&item->defines, name)
        if (reach_can_paste(name, &chooser->selection->words))
            return true;
    return false;
}

static bool macro_may_matter(const struct chooser *chooser, const struct item *macro)
{
    const char *name = set_next(&macro->defines, NULL);

    return name && !macro->is_branch &&
           (libraries_is_setting(name, macro->takes_arguments) ||
            text_is_among(name, KEYWORDS_ALL) ||
            (chooser->has_unknown_header && libraries_may_set_unknown_header(name)));
}

/* A macro above it may rename it to something that the cell spells. */
static bool has_macro_for_name(const struct chooser *chooser, size_t position)
{
    const struct item *item = item_at(chooser->lineup, position);

    SET_FOREACH(&item->defines, name) {
        struct positions macros = multimap_find(&chooser->reach.by_macro, name);

        for (size_t i = 0; i < macros.count && macros.items[i] < position; i++)
            if (item_at(chooser->lineup, macros.items[i])->macro_form >= MACRO_PATH)
                return true;
    }
    return false;
}

static bool may_matter(struct chooser *chooser, size_t position)
{
    const struct item *item = item_at(chooser->lineup, position);
    const char *name = set_next(&item->defines, NULL);

    if (!*item->text || serves_own_type(chooser, item) ||
        (item->kind <= ITEM_USING && is_of_unused_program(chooser, item)))
        return false;
    if (chooser->keeps_all ||
        (chooser->pastes && item->kind > ITEM_USING && could_be_pasted(chooser, item)))
        return true;
    if (item->kind == ITEM_INCLUDE)
        return !has_idle_large_header(chooser, item) || has_ambient_part(item);
    if (item->kind == ITEM_MACRO)
        return macro_may_matter(chooser, item);
    if (!name || item->is_opaque || has_macro_for_name(chooser, position) ||
        acts_at_start(chooser, position))
        return true;
    if (item->owner && !extends_library(item) && !owner_is_kept(chooser, item))
        return false;
    if (item->is_specialisation || item->is_guide)
        return template_is_kept(chooser, item) && operands_can_exist(chooser, item);
    if (item->owner)
        return true;
    if (item->kind == ITEM_OPERATOR || extends_library(item))
        return operands_can_exist(chooser, item);
    return item->kind == ITEM_FUNCTION && operands_can_exist(chooser, item) &&
           (libraries_call_unseen(name) || chooser->has_unknown_header ||
            has_thrust_operand(chooser, item));
}

/* Of the entry, of all that it names, and of the directives above it. */
static struct hash circumstances_of(const struct selection *selection, const struct reach *reach,
                                    size_t position)
{
    const struct lineup *lineup = selection->lineup;
    bool *seen = xcalloc(lineup->count, sizeof *seen);
    struct positions found = {0};
    struct buf text = BUF_INIT;

    seen[position] = true;
    *APPEND(found.items, found.count) = position;
    reach_close(reach, seen, &found);
    buf_adds(&text, selection->circumstances);
    for (size_t i = 0; i < lineup->count; i++) {
        const struct item *item = item_at(lineup, i);

        if (seen[i] || (i < position && (item_is_ambient(item) || item->kind == ITEM_MACRO)))
            buf_addf(&text, "\n%s%s", item->text, item->included.contents.hex);
    }

    struct hash hash = hash_of(buf_text(&text), text.length);
    buf_release(&text);
    free(found.items);
    free(seen);
    return hash;
}

static bool is_broken(const struct chooser *chooser, size_t position)
{
    const struct fault *fault = &item_at(chooser->lineup, position)->fault;

    return fault->error &&
           text_equal(fault->circumstances.hex,
                      circumstances_of(chooser->selection, &chooser->reach, position).hex);
}

/* With all that it names, unless any of that is broken. Returns whether it was taken. */
static bool take_unnamed(struct chooser *chooser, size_t position)
{
    enum need *needs = chooser->selection->needs;
    struct positions found = {0};
    bool is_sound = true;

    chooser->is_taken[position] = true;
    *APPEND(found.items, found.count) = position;
    reach_close(&chooser->reach, chooser->is_taken, &found);
    for (size_t i = 0; i < found.count; i++) {
        if (is_broken(chooser, found.items[i])) {
            needs[position] = needs[found.items[i]] = NEED_BROKEN;
            is_sound = false;
        }
    }
    if (is_sound)
        take(chooser, found, NEED_PERHAPS);
    for (size_t i = 0; !is_sound && i < found.count; i++)
        chooser->is_taken[found.items[i]] = false;
    free(found.items);
    return is_sound;
}

static void survey(struct chooser *chooser)
{
    const struct lineup *lineup = chooser->lineup;

    for (size_t i = 0; i < lineup->count; i++) {
        quiet_add(&chooser->quiet, item_at(lineup, i));
        if (lineup->entries[i].is_own && item_at(lineup, i)->kind == ITEM_TYPE)
            set_add_all(&chooser->own_types, &item_at(lineup, i)->defines);
    }
    quiet_add_headers(&chooser->quiet);
    chooser->keeps_all = chooser->selection->has_unread_code && lineup->role != ROLE_DEFINITIONS;
    /* Such a template acts once anything at all instantiates it. */
    for (size_t i = 0; i < lineup->count; i++)
        chooser->keeps_all |= item_at(lineup, i)->is_template && acts_at_start(chooser, i);
}

void selection_choose(struct selection *selection)
{
    const struct lineup *lineup = selection->lineup;
    struct chooser chooser = {.selection = selection,
                              .lineup = lineup,
                              .is_taken = xcalloc(lineup->count + 1, sizeof(bool))};

    selection->needs = xcalloc(lineup->count + 1, sizeof *selection->needs);
    reach_index(&chooser.reach, lineup);
    survey(&chooser);
    take_what_is_named(&chooser);
    /* To and fro, so that a long chain takes one pass whichever way it runs. */
    for (bool grew = true, backwards = true; grew; backwards = !backwards) {
        grew = false;
        for (size_t i = 0; i < lineup->count; i++) {
            size_t position = backwards ? lineup->count - 1 - i : i;

            if (selection->needs[position] == NEED_NONE && may_matter(&chooser, position))
                grew |= take_unnamed(&chooser, position);
        }
    }
    for (size_t i = 0; i < lineup->count; i++)
        selection->lacks_large_header |=
            selection->needs[i] == NEED_NONE && item_at(lineup, i)->kind == ITEM_INCLUDE;
    set_release(&chooser.own_types);
    free(chooser.is_taken);
    quiet_release(&chooser.quiet);
    reach_release(&chooser.reach);
}

bool selection_keeps(const struct selection *selection, size_t position)
{
    return selection->needs[position] == NEED_PERHAPS || selection->needs[position] == NEED_SURELY;
}

void selection_blame(const struct selection *selection, size_t position, const char *error)
{
    struct fault *fault = &selection->lineup->entries[position].item->fault;
    struct reach reach;

    reach_index(&reach, selection->lineup);
    struct hash circumstances = circumstances_of(selection, &reach, position);
    if (!fault->error || !text_equal(fault->circumstances.hex, circumstances.hex))
        xreplace(&fault->error, error);
    fault->circumstances = circumstances;
    reach_release(&reach);
}

void selection_release(struct selection *selection)
{
    free(selection->needs);
    selection->needs = NULL;
    selection->lacks_large_header = false;
    set_release(&selection->uses);
    set_release(&selection->words);
}
