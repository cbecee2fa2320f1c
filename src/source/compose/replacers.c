/* Narrows down which items could replace another. Leaves the decision to item_replaces(). */
#include "source/compose/replacers.h"

#include "base/buf.h"

#include <stdlib.h>
#include <string.h>

/* Within a family, an item replaces only one of its own scope and signature. */
enum family { FAMILY_MACRO, FAMILY_TYPE, FAMILY_FUNCTION, FAMILY_OTHER, FAMILY_COUNT };

static enum family family_of(const struct item *item)
{
    if (item->kind == ITEM_MACRO)
        return FAMILY_MACRO;
    if (item->kind == ITEM_TYPE)
        return FAMILY_TYPE;
    return item->kind >= ITEM_FUNCTION && item->signature ? FAMILY_FUNCTION : FAMILY_OTHER;
}

/* Stands for all of `family` that have the item's owner and this name. To be freed. */
static char *wide_key(const struct item *item, const char *name, enum family family)
{
    return xasprintf("%d %s %s", family, item->owner ? item->owner : "", name);
}

/* Stands for those of the item's own family that it cannot stand beside. To be freed. */
static char *narrow_key(const struct item *item, const char *name)
{
    enum family family = family_of(item);
    bool has_scope = family != FAMILY_MACRO && strstr(item->scope, "namespace");

    return xasprintf("%d %s %s\n%s\n%s", family, item->owner ? item->owner : "", name,
                     has_scope ? item->scope : "", item->signature ? item->signature : "");
}

/* Takes over `key`. */
static void add(struct replacers *replacers, char *key)
{
    multimap_add(&replacers->index, key, replacers->indexed);
    free(key);
}

static void catch_up(struct replacers *replacers)
{
    for (; replacers->indexed < replacers->items->count; replacers->indexed++) {
        const struct item *item = &replacers->items->items[replacers->indexed];

        if (item->kind <= ITEM_USING) {
            add(replacers, xstrdup(item->text));
            continue;
        }
        SET_FOREACH(&item->defines, name) {
            add(replacers, wide_key(item, name, family_of(item)));
            add(replacers, narrow_key(item, name));
        }
    }
}

/* Takes over `key`. */
static bool any_under(struct replacers *replacers, char *key, const struct item *old)
{
    catch_up(replacers);

    struct positions found = multimap_find(&replacers->index, key);
    free(key);
    for (size_t i = 0; i < found.count; i++)
        if (item_replaces(&replacers->items->items[found.items[i]], old))
            return true;
    return false;
}

static bool any_in_family(struct replacers *replacers, enum family family, const struct item *old)
{
    SET_FOREACH(&old->defines, name)
        if (any_under(replacers,
                      family == family_of(old) ? narrow_key(old, name)
                                               : wide_key(old, name, family),
                      old))
            return true;
    return false;
}

bool replacers_have_one_for(struct replacers *replacers, const struct item *old)
{
    if (!replacers->items->count)
        return false;
    if (old->kind <= ITEM_USING)
        return any_under(replacers, xstrdup(old->text), old);
    for (int family = 0; family < FAMILY_COUNT; family++)
        if (any_in_family(replacers, family, old))
            return true;
    return false;
}

bool replacers_have_macro_for(struct replacers *replacers, const struct item *old)
{
    return any_in_family(replacers, FAMILY_MACRO, old);
}

void replacers_release(struct replacers *replacers)
{
    multimap_release(&replacers->index);
    replacers->indexed = 0;
}
