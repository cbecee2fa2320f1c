/* From strings to positions, on Jansson's hash table. */
#include "base/multimap.h"

#include "base/alloc.h"

#include <stdlib.h>

void multimap_add(struct multimap *map, const char *key, size_t position)
{
    json_t *number = json_object_get(map->keys, key);

    if (!map->keys)
        map->keys = json_object();
    if (!number)
        json_object_set_new_nocheck(map->keys, key, json_integer((json_int_t)map->count));

    struct positions *list =
        number ? &map->lists[json_integer_value(number)] : APPEND(map->lists, map->count);
    *APPEND(list->items, list->count) = position;
}

struct positions multimap_find(const struct multimap *map, const char *key)
{
    const json_t *number = json_object_get(map->keys, key);

    return number ? map->lists[json_integer_value(number)] : (struct positions){0};
}

void multimap_release(struct multimap *map)
{
    for (size_t i = 0; i < map->count; i++)
        free(map->lists[i].items);
    free(map->lists);
    json_decref(map->keys);
    *map = (struct multimap){0};
}
