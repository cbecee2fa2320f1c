/* From strings to positions, on Jansson's hash table. */
#include "base/index.h"

#include "base/alloc.h"

#include <stdlib.h>

void index_add(struct index *index, const char *key, size_t position)
{
    json_t *number = json_object_get(index->keys, key);

    if (!index->keys)
        index->keys = json_object();
    if (!number)
        json_object_set_new_nocheck(index->keys, key, json_integer((json_int_t)index->count));

    struct positions *list =
        number ? &index->lists[json_integer_value(number)] : APPEND(index->lists, index->count);
    *APPEND(list->items, list->count) = position;
}

struct positions index_find(const struct index *index, const char *key)
{
    const json_t *number = json_object_get(index->keys, key);

    return number ? index->lists[json_integer_value(number)] : (struct positions){0};
}

void index_release(struct index *index)
{
    for (size_t i = 0; i < index->count; i++)
        free(index->lists[i].items);
    free(index->lists);
    json_decref(index->keys);
    *index = (struct index){0};
}
