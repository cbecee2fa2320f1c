/* Follows the names that items spell to the entries that define them. */
#include "source/compose/reach.h"

#include "base/alloc.h"
#include "base/text.h"
#include "source/cxx/keywords.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PASTED = 128 };

void reach_index(struct reach *reach, const struct lineup *lineup)
{
    *reach = (struct reach){.lineup = lineup};
    for (size_t i = 0; i < lineup->count; i++) {
        const struct item *item = lineup->entries[i].item;
        /* These come with their class, their operands or their template. */
        bool is_named = item->kind != ITEM_INCLUDE && item->kind != ITEM_OPERATOR && !item->owner &&
                        !item->is_specialisation && !item->is_guide;

        SET_FOREACH(&item->defines, name) {
            if (is_named)
                multimap_add(item->kind == ITEM_MACRO ? &reach->by_macro : &reach->by_name, name,
                             i);
            if (is_named && item->is_class && !item->is_declaration)
                multimap_add(&reach->classes, name, i);
        }
        SET_FOREACH(&item->provides, name)
            multimap_add(&reach->by_name, name, i);
        SET_FOREACH(&item->names.macros, name)
            if (item->kind != ITEM_MACRO)
                multimap_add(&reach->by_macro, name, i);
    }
}

void reach_release(struct reach *reach)
{
    multimap_release(&reach->by_name);
    multimap_release(&reach->by_macro);
    multimap_release(&reach->classes);
}

static void follow(const struct multimap *index, const struct set *names, bool *seen,
                   struct positions *found)
{
    SET_FOREACH(names, name) {
        struct positions named = multimap_find(index, names_plain(name));

        for (size_t i = 0; i < named.count; i++) {
            if (!seen[named.items[i]])
                *APPEND(found->items, found->count) = named.items[i];
            seen[named.items[i]] = true;
        }
    }
}

void reach_follow(const struct reach *reach, const struct names *names, bool *seen,
                  struct positions *found)
{
    follow(&reach->by_name, &names->uses, seen, found);
    follow(&reach->by_macro, &names->uses, seen, found);
    follow(&reach->by_macro, &names->locals, seen, found);
    follow(&reach->by_macro, &names->members, seen, found);
}

void reach_close(const struct reach *reach, bool *seen, struct positions *found)
{
    for (size_t i = 0; i < found->count; i++)
        reach_follow(reach, &reach->lineup->entries[found->items[i]].item->names, seen, found);
}

static bool is_piece(const char *start, size_t length, const struct set *words)
{
    char piece[LONGEST_PASTED + 1];

    memcpy(piece, start, length);
    piece[length] = '\0';
    return set_has(words, piece) || isdigit((unsigned char)*start) ||
           text_among(start, length, KEYWORDS_ALL);
}

bool reach_can_paste(const char *name, const struct set *words)
{
    size_t length = strlen(name);
    bool can_end_at[LONGEST_PASTED + 1] = {true};

    if (length > LONGEST_PASTED)
        return true;
    for (size_t start = 0; start < length; start++)
        for (size_t end = start + 1; can_end_at[start] && end <= length; end++)
            can_end_at[end] |= is_piece(name + start, end - start, words);
    return can_end_at[length];
}
