/*
 * The cache's entries: one file each, which is replaced in one step and carries its own checksum.
 * So kernels share them without locks, and whatever goes wrong with one is merely a miss.
 */
#ifndef CACHE_STORE_H
#define CACHE_STORE_H

#include "base/buf.h"
#include "base/json.h"

/*
 * `key` is any text. Returns the entry's description and appends its contents, or returns NULL.
 * An entry whose description has "facts" is found only while they hold.
 */
json_t *store_get(const char *cache, const struct buf *key, struct buf *contents);

/* Takes over `description`. Removes the entries that were used longest ago to stay in bounds. */
void store_put(const char *cache, const struct buf *key, json_t *description,
               const struct buf *contents);

#endif
