/* An entry is a line with the hash of the rest, a line of JSON, and the contents. */
#include "cache/store.h"

#include "base/files.h"
#include "base/hash.h"
#include "cache/file_facts.h"
#include "cache/reuse.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HASH_LINE = sizeof(struct hash), TRIMS_PER_FILL = 64 };

struct entry {
    const char *path;
    double used;
    double bytes;
};

static char *path_of(const char *cache, const struct buf *key)
{
    return xasprintf("%s/builds/%.40s", cache, hash_of(buf_text(key), key->length).hex);
}

static bool is_whole(const struct buf *file)
{
    return file->length > HASH_LINE &&
           memcmp(file->data, hash_of(file->data + HASH_LINE, file->length - HASH_LINE).hex,
                  HASH_LINE - 1) == 0;
}

json_t *store_get(const char *cache, const struct buf *key, struct buf *contents)
{
    char *path = path_of(cache, key);
    struct buf file = BUF_INIT;
    const char *end =
        file_read(path, &file) && is_whole(&file) ? strchr(file.data + HASH_LINE, '\n') : NULL;
    json_t *description =
        end ? json_loadb(file.data + HASH_LINE, (size_t)(end - file.data) - HASH_LINE, 0, NULL)
            : NULL;

    if (description && file_facts_hold(json_object_get(description, "facts"))) {
        buf_add(contents, end + 1, file.length - (size_t)(end + 1 - file.data));
        utimensat(AT_FDCWD, path, NULL, 0);
    } else {
        json_decref(description);
        description = NULL;
    }
    buf_release(&file);
    free(path);
    return description;
}

static int newest_first(const void *left, const void *right)
{
    double difference = ((const struct entry *)right)->used - ((const struct entry *)left)->used;

    return (difference > 0) - (difference < 0);
}

/* The pattern takes in the drafts that a killed writer left. */
static void trim(const char *folder, double limit)
{
    struct strv paths = STRV_INIT;
    double total = 0;

    folder_glob(folder, "{*,.*.tmp}", &paths);

    struct entry *entries = xcalloc(paths.count + 1, sizeof *entries);
    for (size_t i = 0; i < paths.count; i++) {
        struct stat status = {0};

        lstat(paths.items[i], &status);
        entries[i] = (struct entry){
            paths.items[i], (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9,
            (double)status.st_size};
    }
    qsort(entries, paths.count, sizeof *entries, newest_first);
    for (size_t i = 0; i < paths.count; i++)
        if ((total += entries[i].bytes) > limit)
            unlink(entries[i].path);
    free(entries);
    strv_release(&paths);
}

/* Listing a full cache takes a while, so each trim leaves room for the entries until the next. */
static void keep_in_bounds(const char *folder, double added)
{
    static double room;
    double limit = reuse_cache_bytes();

    room -= added;
    if (room < 0 || room > limit / TRIMS_PER_FILL) {
        room = limit / TRIMS_PER_FILL;
        trim(folder, limit - room);
    }
}

void store_put(const char *cache, const struct buf *key, json_t *description,
               const struct buf *contents)
{
    char *path = path_of(cache, key), *folder = path_parent(path);
    char *line = json_dumps(description, JSON_COMPACT);
    struct buf file = BUF_INIT;

    /* The cache is always safe to delete, even under a running kernel. */
    if (line && folder_create(folder, 0700)) {
        buf_addf(&file, "%*s\n%s\n", (int)HASH_LINE - 1, "", line);
        buf_add(&file, buf_text(contents), contents->length);
        memcpy(file.data, hash_of(file.data + HASH_LINE, file.length - HASH_LINE).hex,
               HASH_LINE - 1);
        file_write(path, file.data, file.length);
        keep_in_bounds(folder, (double)file.length);
    }
    buf_release(&file);
    json_decref(description);
    free(line);
    free(folder);
    free(path);
}
