/* Brings up what an item needs from further down. */
#include "source/compose/order.h"

#include "base/alloc.h"
#include "base/multimap.h"
#include "source/compose/slots.h"

#include <stdlib.h>

struct seat {
    struct entry entry;
    size_t position;
    bool is_dependent; /* on the item that is being seated, so it cannot go before that */
    bool is_brought;
};

struct seating {
    const struct lineup *lineup;
    struct seat *seats;     /* they never move */
    struct seat **sequence; /* by position */
    size_t count;
    struct multimap by_name;
    struct positions macros;
    /* The last remembered one, and the last ambient one of those own that have had their turn. */
    const struct seat *last_old, *last_ambient;
};

/* What one item is to find above it. */
struct wish {
    struct seat *seat;
    bool wants_overloads;  /* even where one of the name already stands above */
    bool wants_everything; /* that does not depend on it */
    bool has_any;
};

static bool overlaps_uses(const struct item *item, const struct set *names)
{
    return set_overlaps(&item->names.uses, names);
}

static void add_names_of(const struct item *item, struct set *names)
{
    if (item->kind != ITEM_INCLUDE)
        set_add_all(names, &item->defines);
    set_add_all(names, &item->provides);
    set_add_all(names, &item->names.macros);
}

static bool is_above_in_cell(const struct seat *other, const struct seat *seat)
{
    return other->entry.is_own && seat->entry.is_own && other->entry.number < seat->entry.number;
}

static bool wants_remembered(const struct wish *wish, const struct item *other, const char *name,
                             bool stands_above)
{
    const struct entry *entry = &wish->seat->entry;

    if (set_has(&entry->item->borrows, name))
        return !stands_above;
    /* One that is remembered asks only on a second try, for what one file would not give it. */
    if (!entry->is_own)
        return other->is_specialisation
                   ? !entry->item->is_template && !entry->item->is_specialisation
                   : entry->item->is_template && !stands_above;
    if (stands_above)
        return wish->wants_overloads && other->kind != ITEM_MACRO;
    /* Running a cell again is how it comes to see a macro that was defined after it. */
    return entry->is_changed || wish->wants_overloads || set_has(&entry->item->names.tests, name);
}

static void wish_for_name(const struct seating *seating, struct wish *wish, const char *name,
                          struct set *names, struct strv *waiting)
{
    struct positions named = multimap_find(&seating->by_name, name);
    const struct seat *seat = wish->seat;
    bool stands_above = false;

    for (size_t i = 0; i < named.count; i++) {
        const struct seat *other = &seating->seats[named.items[i]];
        const struct item *item = other->entry.item;

        stands_above |= is_above_in_cell(other, seat) || other->position < seat->position;
        if (item->kind == ITEM_MACRO)
            SET_FOREACH(&item->names.uses, use)
                if (set_add(names, names_plain(use)))
                    strv_push(waiting, names_plain(use));
    }
    /* Its own name stands for its overloads, and for the primary template of a specialisation. */
    stands_above |=
        set_has(&seat->entry.item->defines, name) && !seat->entry.item->is_specialisation;
    for (size_t i = 0; i < named.count; i++) {
        struct seat *other = &seating->seats[named.items[i]];
        bool is_remembered = !other->entry.is_own || !seat->entry.is_own;

        if (other->position > seat->position &&
            (is_remembered ? wants_remembered(wish, other->entry.item, name, stands_above)
                           : is_above_in_cell(other, seat)))
            other->is_brought = wish->has_any = true;
    }
}

static void wish_for_names(const struct seating *seating, struct wish *wish)
{
    const struct item *item = wish->seat->entry.item;
    struct strv waiting = STRV_INIT;
    struct set names = {0};

    SET_FOREACH(&item->names.uses, use)
        if (set_add(&names, names_plain(use)))
            strv_push(&waiting, names_plain(use));
    if (item->kind == ITEM_MACRO)
        SET_FOREACH(&item->defines, name)
            if (set_add(&names, name))
                strv_push(&waiting, name);
    for (size_t i = 0; i < waiting.count; i++)
        wish_for_name(seating, wish, waiting.items[i], &names, &waiting);
    set_release(&names);
    strv_release(&waiting);
}

/* The names that mean something else, or nothing, above the seat: its own, and macros over them. */
static void list_blocked(const struct seating *seating, const struct seat *seat,
                         struct set *blocked)
{
    struct set declared = {0};

    add_names_of(seat->entry.item, blocked);
    SET_FOREACH(blocked, name) {
        struct positions named = multimap_find(&seating->by_name, name);

        for (size_t i = 0; i < named.count && seat->entry.item->kind >= ITEM_FUNCTION; i++) {
            const struct seat *other = &seating->seats[named.items[i]];

            if (other->entry.item->is_declaration && other->entry.item->kind >= ITEM_FUNCTION &&
                (other->position < seat->position || is_above_in_cell(other, seat)))
                set_add(&declared, name);
        }
    }
    set_remove_all(blocked, &declared);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < seating->macros.count; i++) {
            const struct seat *macro = &seating->seats[seating->macros.items[i]];

            if (macro->position < seat->position && overlaps_uses(macro->entry.item, blocked))
                SET_FOREACH(&macro->entry.item->defines, name)
                    grew |= set_add(blocked, name);
        }
    }
    set_release(&declared);
}

/* Whether it would change what a dependent one means, by coming to stand above that. */
static bool would_disturb(const struct seat *other, const struct wish *wish, const struct set *held,
                          bool holds_variable)
{
    const struct item *item = other->entry.item;

    if (item->kind == ITEM_MACRO)
        return !other->entry.is_own && !other->is_brought && set_overlaps(&item->defines, held);
    return wish->wants_everything && !other->is_brought &&
           (set_overlaps(&item->defines, held) || (holds_variable && item->kind == ITEM_VARIABLE));
}

static void mark_dependents(const struct seating *seating, const struct wish *wish)
{
    const struct seat *seat = wish->seat;
    struct set blocked = {0}, held = {0};
    bool holds_variable = false;

    list_blocked(seating, seat, &blocked);
    for (size_t at = seat->position + 1; at < seating->count; at++) {
        struct seat *other = seating->sequence[at];
        const struct item *item = other->entry.item;
        /* It was written above the seat, so it cannot need that; nor does a macro, until used. */
        bool is_free = is_above_in_cell(other, seat)
                           ? item->kind == ITEM_MACRO || item->is_declaration ||
                                 set_overlaps(&item->defines, &seat->entry.item->defines)
                           : item->kind == ITEM_MACRO && other->is_brought;

        other->is_dependent = is_above_in_cell(seat, other) ||
                              (!is_free && overlaps_uses(item, &blocked)) ||
                              would_disturb(other, wish, &held, holds_variable);
        if (!other->is_dependent)
            continue;
        add_names_of(item, &blocked);
        set_add_all(&held, &item->names.uses);
        holds_variable |= item->kind == ITEM_VARIABLE;
    }
    set_release(&held);
    set_release(&blocked);
}

/* From the bottom up: one that is brought along brings what it had above it. */
static void mark_brought(const struct seating *seating, const struct wish *wish)
{
    const struct seat *seat = wish->seat;
    struct set wanted = {0}, stepped = {0}, names = {0};
    bool has_begun = false;

    for (size_t at = seating->count; at-- > seat->position + 1;) {
        struct seat *other = seating->sequence[at];
        const struct item *item = other->entry.item;

        set_release(&names);
        add_names_of(item, &names);
        other->is_brought |=
            wish->wants_everything || set_overlaps(&names, &wanted) ||
            overlaps_uses(item, &stepped) ||
            (item_is_ambient(item) && (has_begun || is_above_in_cell(other, seat))) ||
            (item->kind == ITEM_VARIABLE && seat->entry.item->kind == ITEM_VARIABLE &&
             is_above_in_cell(other, seat));
        other->is_brought &= !other->is_dependent;
        if (!other->is_brought)
            continue;
        has_begun |= item->kind > ITEM_MACRO;
        SET_FOREACH(&item->names.uses, use)
            set_add(&wanted, names_plain(use));
        if (item->kind == ITEM_MACRO)
            set_add_all(&wanted, &item->defines);
        /* Code that was written under a macro has to stay above its #undef. */
        if (item->kind == ITEM_MACRO && item->is_declaration)
            set_add_all(&stepped, &item->defines);
    }
    set_release(&names);
    set_release(&stepped);
    set_release(&wanted);
}

static void move_brought(struct seating *seating, size_t position)
{
    struct seat **staying = xcalloc(seating->count - position, sizeof(struct seat *));
    size_t staying_count = 0;

    for (size_t at = position; at < seating->count; at++) {
        struct seat *seat = seating->sequence[at];

        if (seat->is_brought)
            seating->sequence[seat->position = position++] = seat;
        else
            staying[staying_count++] = seat;
        seat->is_brought = seat->is_dependent = false;
    }
    for (size_t i = 0; i < staying_count; i++)
        seating->sequence[staying[i]->position = position++] = staying[i];
    free(staying);
}

static void find_last(struct seating *seating, const struct seat *seat)
{
    seating->last_old = seating->last_ambient = NULL;
    for (size_t at = 0; at < seating->count; at++) {
        const struct seat *other = seating->sequence[at];

        if (!other->entry.is_own)
            seating->last_old = other;
        else if (is_above_in_cell(other, seat) && item_is_ambient(other->entry.item))
            seating->last_ambient = other;
    }
}

static bool is_below(const struct seat *other, const struct seat *seat)
{
    return other && other->position > seat->position;
}

static void seat_one(struct seating *seating, struct seat *seat)
{
    const struct lineup *lineup = seating->lineup;
    const struct entry *entry = &seat->entry;
    struct wish wish = {.seat = seat};

    /* A snippet comes after all that is remembered, unless it has taken another cell's place. */
    wish.wants_overloads = entry->is_own && ((lineup->is_loose && entry->is_changed) ||
                                             (lineup->role == ROLE_SNIPPET && !entry->takes_over));
    wish.wants_everything = wish.wants_overloads && is_below(seating->last_old, seat) &&
                            entry->item->kind > ITEM_MACRO &&
                            (lineup->is_loose || !item_is_ambient(entry->item));
    wish_for_names(seating, &wish);
    if (wish.has_any || wish.wants_everything ||
        (entry->is_own && is_below(seating->last_ambient, seat))) {
        mark_dependents(seating, &wish);
        mark_brought(seating, &wish);
        move_brought(seating, seat->position);
        find_last(seating, seat);
    }
    if (entry->is_own && item_is_ambient(entry->item) && !is_below(seating->last_ambient, seat))
        seating->last_ambient = seat;
}

static void index_seats(struct seating *seating, struct seat **by_number)
{
    for (size_t i = 0; i < seating->count; i++) {
        struct seat *seat = seating->sequence[i] = &seating->seats[i];
        struct set names = {0};

        *seat = (struct seat){.entry = seating->lineup->entries[i], .position = i};
        add_names_of(seat->entry.item, &names);
        /* A member is found through its class. */
        if (!seat->entry.item->owner)
            SET_FOREACH(&names, name)
                multimap_add(&seating->by_name, name, i);
        set_release(&names);
        if (seat->entry.item->kind == ITEM_MACRO)
            *APPEND(seating->macros.items, seating->macros.count) = i;
        if (seat->entry.is_own)
            by_number[seat->entry.number] = seat;
        else
            seating->last_old = seat;
    }
}

void order_arrange(struct lineup *lineup, struct items *known)
{
    slots_assign(lineup, known);

    struct seat **by_number = xcalloc(lineup->cell->count + 1, sizeof(struct seat *));
    struct seating seating = {.lineup = lineup,
                              .seats = xcalloc(lineup->count + 1, sizeof(struct seat)),
                              .sequence = xcalloc(lineup->count + 1, sizeof(struct seat *)),
                              .count = lineup->count};

    index_seats(&seating, by_number);
    for (size_t i = 0; i < lineup->cell->count; i++)
        if (by_number[i])
            seat_one(&seating, by_number[i]);
    for (size_t i = 0; i < seating.count; i++)
        if (!seating.seats[i].entry.is_own &&
            (lineup->is_loose || seating.seats[i].entry.item->borrows.members))
            seat_one(&seating, &seating.seats[i]);
    for (size_t i = 0; i < seating.count; i++)
        lineup->entries[i] = seating.sequence[i]->entry;
    free(seating.macros.items);
    multimap_release(&seating.by_name);
    free(seating.sequence);
    free(seating.seats);
    free(by_number);
}

void order_release(struct lineup *lineup)
{
    free(lineup->entries);
    free(lineup->replaced);
    lineup->entries = NULL;
    lineup->replaced = NULL;
    lineup->count = lineup->replaced_count = 0;
}
