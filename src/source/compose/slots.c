/* Puts each of a cell's items in the place of its older form. */
#include "source/compose/slots.h"

#include "base/multimap.h"
#include "base/text.h"
#include "source/compose/replacing.h"

#include <stdint.h>
#include <stdlib.h>

/* The old item at position P has the slot 2P + 1, so that there is one on either side of it. */
static const size_t NO_SLOT = SIZE_MAX;

struct old {
    struct item *item;
    size_t epoch;     /* for a macro, how many #undefs of it come before */
    bool is_previous; /* from the last run of this very cell */
    bool is_claimed, is_replaced;
};

struct slotted {
    struct entry entry;
    size_t slot;
    const struct old *previous; /* its own last form, or NULL */
};

struct matcher {
    struct lineup *lineup;
    struct old *olds;
    size_t count;
    struct multimap by_key;
    struct multimap undefs;          /* the positions of each macro's */
    struct multimap header_defaults; /* of the includes that give each macro a default */
    struct set own_undefs;           /* so far */
};

/* Those that may be forms of one another share a key. */
static void list_keys(const struct item *item, struct strv *keys)
{
    if (item->kind <= ITEM_USING || !set_next(&item->defines, NULL))
        strv_push(keys, item->text);
    else
        SET_FOREACH(&item->defines, name)
            strv_pushf(keys, "%s%s", item->qualifier, name);
}

/* What a previous item had taken over comes back behind it. */
static void add_olds(struct matcher *matcher, struct items *items)
{
    for (struct item *item = items->items; item && item < items->items + items->count; item++) {
        const char *name = item->kind == ITEM_MACRO ? set_next(&item->defines, NULL) : NULL;
        size_t position = matcher->count;
        struct strv keys = STRV_INIT;

        *APPEND(matcher->olds, matcher->count) =
            (struct old){.item = item,
                         .epoch = name ? multimap_find(&matcher->undefs, name).count : 0,
                         .is_previous = text_equal(item->cell_id, matcher->lineup->cell_id)};
        list_keys(item, &keys);
        for (size_t i = 0; i < keys.count; i++)
            multimap_add(&matcher->by_key, keys.items[i], position);
        strv_release(&keys);
        if (name && item->is_declaration)
            multimap_add(&matcher->undefs, name, position);
        SET_FOREACH(&item->names.tests, tested)
            if (set_has(&item->provides, tested))
                multimap_add(&matcher->header_defaults, tested, position);
        if (matcher->olds[position].is_previous)
            add_olds(matcher, &item->shadowed);
    }
}

/* The positions of the old items that share a key with this one. To be freed. */
static struct positions find_candidates(const struct matcher *matcher, const struct item *item)
{
    struct positions found = {0};
    struct strv keys = STRV_INIT;

    list_keys(item, &keys);
    for (size_t i = 0; i < keys.count; i++) {
        struct positions more = multimap_find(&matcher->by_key, keys.items[i]);

        for (size_t j = 0; j < more.count; j++)
            *APPEND(found.items, found.count) = more.items[j];
    }
    strv_release(&keys);
    return found;
}

static void take_slot(struct slotted *own, size_t slot)
{
    own->slot = slot < own->slot ? slot : own->slot;
}

/* The same text if it is there, since a cell may have several steps for one macro. */
static void claim_previous(struct matcher *matcher, struct slotted *own,
                           struct positions candidates)
{
    const struct item *item = own->entry.item;
    struct old *best = NULL;

    for (size_t i = 0; i < candidates.count && own->entry.is_changed; i++) {
        struct old *old = &matcher->olds[candidates.items[i]];

        if (!old->is_previous || old->is_claimed)
            continue;
        own->entry.is_changed = !text_equal(old->item->text, item->text);
        if (!own->entry.is_changed || (!best && replacing_is_new_form(item, old->item, true)))
            best = old;
    }
    if (!best)
        return;
    best->is_claimed = true;
    own->previous = best;
    take_slot(own, 2 * (size_t)(best - matcher->olds) + 1);
}

static void replace(struct matcher *matcher, struct slotted *own, size_t position)
{
    struct old *old = &matcher->olds[position];
    struct lineup *lineup = matcher->lineup;

    if (!old->is_replaced)
        *APPEND(lineup->replaced, lineup->replaced_count) =
            (struct replacement){old->item, own->entry.item};
    old->is_replaced = own->entry.takes_over = true;
    own->entry.is_changed &= !text_equal(old->item->text, own->entry.item->text);
    take_slot(own, 2 * position + 1);
}

/* A list of X(...) lines is included again with another X. */
static bool is_included_anew(const struct matcher *matcher, const struct item *include,
                             size_t old_position)
{
    SET_FOREACH(&include->names.uses, name) {
        struct positions undefs = multimap_find(&matcher->undefs, name);

        if (undefs.count && undefs.items[undefs.count - 1] > old_position)
            return true;
    }
    return set_overlaps(&include->names.uses, &matcher->own_undefs);
}

/* An #undef ends a macro, so what comes after it is no new form of what came before. */
static bool is_in_reach(const struct matcher *matcher, const struct slotted *own,
                        const struct old *old)
{
    const char *name = set_next(&old->item->defines, NULL);

    if (old->item->kind != ITEM_MACRO || !name)
        return true;
    if (set_has(&matcher->own_undefs, name))
        return false;
    return old->epoch ==
           (own->previous ? own->previous->epoch : multimap_find(&matcher->undefs, name).count);
}

static bool may_replace(const struct matcher *matcher, const struct slotted *own, size_t position,
                        bool is_first)
{
    const struct item *item = own->entry.item;
    const struct old *old = &matcher->olds[position];

    if (old->is_previous || item->kind == ITEM_PRAGMA || !is_in_reach(matcher, own, old))
        return false;
    /*
     * Another cell's include stays, or editing this cell would take it from that one. Without ids
     * they would pile up, so only the first stays, which is the one that code may depend on.
     */
    if (item->kind <= ITEM_USING)
        return !old->item->cell_id && !is_included_anew(matcher, item, position) &&
               (!is_first || text_equal(old->item->cell.text, item->cell.text));
    /* A program's own use of a name leaves the macro to the code that was written against it. */
    return old->item->kind != ITEM_MACRO || item->kind == ITEM_MACRO ||
           matcher->lineup->role != ROLE_PROGRAM;
}

/* A macro that replaces nothing may still be a newer value for earlier code. */
static void override(struct matcher *matcher, struct slotted *own, struct positions candidates)
{
    const struct item *macro = own->entry.item;
    const char *name = set_next(&macro->defines, NULL);
    struct positions headers = multimap_find(&matcher->header_defaults, name);

    if (macro->is_declaration || macro->is_default || set_has(&matcher->own_undefs, name))
        return;
    for (size_t i = 0; macro->condition && i < candidates.count; i++) {
        const struct old *old = &matcher->olds[candidates.items[i]];

        if (old->item->kind == ITEM_MACRO && !old->item->is_declaration && !old->is_previous &&
            !old->item->condition && is_in_reach(matcher, own, old))
            take_slot(own, 2 * candidates.items[i] + 1);
    }
    for (size_t i = 0; i < headers.count && !multimap_find(&matcher->undefs, name).count; i++)
        if (!matcher->olds[headers.items[i]].is_previous)
            take_slot(own, 2 * headers.items[i]);
}

/* Code that was moved from a cell into a header. */
static void replace_by_header(struct matcher *matcher, struct slotted *own)
{
    const struct items *parts = &own->entry.item->included.parts;

    for (const struct item *part = parts->items; part && part < parts->items + parts->count;
         part++) {
        struct positions candidates = find_candidates(matcher, part);

        for (size_t i = 0; part->kind > ITEM_MACRO && i < candidates.count; i++) {
            const struct old *old = &matcher->olds[candidates.items[i]];

            if (!old->is_previous && old->item->kind > ITEM_MACRO &&
                replacing_is_new_form(part, old->item, true))
                replace(matcher, own, candidates.items[i]);
        }
        free(candidates.items);
    }
}

static void match(struct matcher *matcher, struct slotted *own)
{
    const struct item *item = own->entry.item;
    struct positions candidates = find_candidates(matcher, item);
    bool is_loose = matcher->lineup->is_loose;

    claim_previous(matcher, own, candidates);
    for (size_t i = 0; i < candidates.count; i++)
        if (may_replace(matcher, own, candidates.items[i], i == 0) &&
            replacing_is_new_form(item, matcher->olds[candidates.items[i]].item, is_loose))
            replace(matcher, own, candidates.items[i]);
    if (item->kind == ITEM_MACRO && !item->is_branch)
        override(matcher, own, candidates);
    if (item->kind == ITEM_MACRO && item->is_declaration)
        set_add_all(&matcher->own_undefs, &item->defines);
    if (is_loose)
        replace_by_header(matcher, own);
    free(candidates.items);
}

/* What is new in a cell that ran before stays with the rest, as do two that changed places. */
static void keep_cell_together(const struct matcher *matcher, struct slotted *owns, size_t count)
{
    size_t home = 2 * matcher->count;
    const struct slotted *next = NULL;

    for (size_t i = matcher->count; matcher->lineup->role != ROLE_PROGRAM && i-- > 0;)
        if (matcher->olds[i].is_previous &&
            (home == 2 * matcher->count ||
             matcher->olds[i].item->line <= matcher->olds[home / 2].item->line))
            home = 2 * i;
    for (size_t i = count; i-- > 0;) {
        struct slotted *own = &owns[i];

        if (own->previous && next && own->previous->item->line >= next->previous->item->line &&
            own->slot > next->slot) {
            own->slot = next->slot;
            own->entry.is_changed = true;
        }
        next = own->previous ? own : next;
    }
    for (struct slotted *own = owns; own < owns + count; own++) {
        if (own->slot == NO_SLOT)
            own->slot = home;
        else if (own->previous && own->slot > home)
            home = own->slot;
    }
}

static int compare_slots(const void *left, const void *right)
{
    const struct slotted *a = left, *b = right;

    if (a->slot != b->slot)
        return a->slot < b->slot ? -1 : 1;
    if (a->entry.is_own != b->entry.is_own)
        return a->entry.is_own ? 1 : -1;
    return (a->entry.number > b->entry.number) - (a->entry.number < b->entry.number);
}

void slots_assign(struct lineup *lineup, struct items *known)
{
    struct matcher matcher = {.lineup = lineup, .olds = xcalloc(1, sizeof *matcher.olds)};
    size_t count = 0;

    add_olds(&matcher, known);

    struct slotted *all = xcalloc(matcher.count + lineup->cell->count + 1, sizeof *all);
    for (size_t i = 0; i < lineup->cell->count; i++) {
        struct item *item = &lineup->cell->items[i];

        if (item->place == PLACE_MAIN)
            continue;
        all[count] = (struct slotted){
            .entry = {.item = item, .number = i, .is_own = true, .is_changed = true},
            .slot = NO_SLOT};
        match(&matcher, &all[count++]);
    }
    keep_cell_together(&matcher, all, count);
    for (size_t i = 0; i < matcher.count; i++)
        if (!matcher.olds[i].is_previous && !matcher.olds[i].is_replaced)
            all[count++] =
                (struct slotted){.entry = {.item = matcher.olds[i].item}, .slot = 2 * i + 1};
    qsort(all, count, sizeof *all, compare_slots);
    for (size_t i = 0; i < count; i++)
        *APPEND(lineup->entries, lineup->count) = all[i].entry;
    free(all);
    set_release(&matcher.own_undefs);
    multimap_release(&matcher.header_defaults);
    multimap_release(&matcher.undefs);
    multimap_release(&matcher.by_key);
    free(matcher.olds);
}
