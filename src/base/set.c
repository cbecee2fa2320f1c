/* A set of strings, on Jansson's hash table. */
#include "base/set.h"

#include "base/alloc.h"

#include <stdlib.h>

bool set_add(struct set *set, const char *text)
{
    if (set_has(set, text))
        return false;
    if (!set->members)
        set->members = json_object();
    json_object_set_nocheck(set->members, text, json_null());
    return true;
}

void set_add_bytes(struct set *set, const char *bytes, size_t length)
{
    char *text = xstrndup(bytes, length);

    set_add(set, text);
    free(text);
}

void set_add_all(struct set *set, const struct set *more)
{
    SET_FOREACH(more, member)
        set_add(set, member);
}

void set_remove(struct set *set, const char *text)
{
    json_object_del(set->members, text);
}

void set_remove_all(struct set *set, const struct set *unwanted)
{
    SET_FOREACH(unwanted, member)
        set_remove(set, member);
}

bool set_has(const struct set *set, const char *text)
{
    return json_object_get(set->members, text) != NULL;
}

bool set_overlaps(const struct set *set, const struct set *other)
{
    bool is_smaller = json_object_size(set->members) < json_object_size(other->members);

    SET_FOREACH(is_smaller ? set : other, member)
        if (set_has(is_smaller ? other : set, member))
            return true;
    return false;
}

const char *set_next(const struct set *set, const char *member)
{
    return json_object_iter_key(
        member ? json_object_iter_next(set->members, json_object_key_to_iter(member))
               : json_object_iter(set->members));
}

void set_release(struct set *set)
{
    json_decref(set->members);
    set->members = NULL;
}
