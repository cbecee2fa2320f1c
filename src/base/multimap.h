/* From strings to the positions at which they occur in some list. A zeroed index is empty. */
#ifndef BASE_MULTIMAP_H
#define BASE_MULTIMAP_H

#include "base/json.h"

/* In the order in which they were added. */
struct positions {
    size_t *items;
    size_t count;
};

struct multimap {
    json_t *keys; /* from each to its number in `lists` */
    struct positions *lists;
    size_t count;
};

void multimap_add(struct multimap *map, const char *key, size_t position);
/* Borrowed until the next change; empty for a key that was never added. */
struct positions multimap_find(const struct multimap *map, const char *key);
void multimap_release(struct multimap *map);

#endif
