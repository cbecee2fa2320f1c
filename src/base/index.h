/* From strings to the positions at which they occur in some list. A zeroed index is empty. */
#ifndef BASE_INDEX_H
#define BASE_INDEX_H

#include "base/json.h"

/* In the order in which they were added. */
struct positions {
    size_t *items;
    size_t count;
};

struct index {
    json_t *keys; /* from each to its number in `lists` */
    struct positions *lists;
    size_t count;
};

void index_add(struct index *index, const char *key, size_t position);
/* Borrowed until the next change; empty for a key that was never added. */
struct positions index_find(const struct index *index, const char *key);
void index_release(struct index *index);

#endif
