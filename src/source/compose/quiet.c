/* Follows an initialiser through the types, values and macros that it names. */
#include "source/compose/quiet.h"

#include "base/alloc.h"
#include "source/compose/libraries.h"

#include <stdlib.h>

enum { LONGEST_CHAIN = 100 };

size_t quiet_add(struct quiet *quiet, const struct item *item)
{
    if (item->kind > ITEM_USING && !item->is_declaration)
        SET_FOREACH(&item->defines, name)
            multimap_add(&quiet->by_name, name, quiet->count);
    quiet->has_operators |= item->kind == ITEM_OPERATOR && !item->owner;
    APPEND(quiet->items, quiet->count)->item = item;
    return quiet->count - 1;
}

void quiet_add_headers(struct quiet *quiet)
{
    for (size_t i = 0, count = quiet->count; i < count; i++) {
        const struct items *parts = &quiet->items[i].item->included.parts;

        for (size_t j = 0; j < parts->count; j++)
            quiet_add(quiet, &parts->items[j]);
    }
}

static bool is_quiet(struct quiet *quiet, size_t number, int depth);

static bool name_is_quiet(struct quiet *quiet, const struct item *user, const char *name, int depth)
{
    struct positions named = multimap_find(&quiet->by_name, name);
    /* A class's code, or a macro in it, may assign to what it names. */
    bool may_assign = user->is_class || user->kind == ITEM_MACRO;

    if (set_has(&user->defines, name) || (user->is_class && set_has(&user->names.locals, name)))
        return true;
    if (!named.count)
        return libraries_is_quiet(name) || set_has(&user->names.locals, name);
    for (size_t i = 0; i < named.count; i++) {
        const struct item *item = quiet->items[named.items[i]].item;
        bool is_object = item->is_class || (item_is_variable(item) && !item->is_scalar);

        if ((may_assign && item_is_variable(item) && item->kind != ITEM_CONSTANT) ||
            (is_object && user->effects.has_operators && quiet->has_operators) ||
            !is_quiet(quiet, named.items[i], depth + 1))
            return false;
    }
    return true;
}

static bool is_quiet(struct quiet *quiet, size_t number, int depth)
{
    struct quiet_item *asked = &quiet->items[number];
    const struct effects *effects = &asked->item->effects;

    if (asked->answer != QUIET_UNASKED)
        return asked->answer == QUIET_YES;
    /* So it also reads while it is being asked, which ends a circle on the safe side. */
    asked->answer = QUIET_NO;
    if (effects->acts || depth > LONGEST_CHAIN)
        return false;
    SET_FOREACH(&effects->names, name)
        if (!name_is_quiet(quiet, asked->item, name, depth))
            return false;
    asked->answer = QUIET_YES;
    return true;
}

bool quiet_holds(struct quiet *quiet, size_t number)
{
    return is_quiet(quiet, number, 0);
}

void quiet_release(struct quiet *quiet)
{
    free(quiet->items);
    multimap_release(&quiet->by_name);
    *quiet = (struct quiet){0};
}
