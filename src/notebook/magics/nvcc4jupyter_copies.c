/*
 * A hidden file beside the copies lists each with its hash. So even after a restart they can be
 * told from the user's own files, and from copies that the user has edited.
 */
#include "notebook/magics/nvcc4jupyter_copies.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/json.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char LIST_NAME[] = ".jupyter-cuda-copies";

struct copies {
    char *folder, *list_path;
    json_t *hashes; /* by the file's name */
};

static struct copies copies_open(const char *group)
{
    struct copies copies = {.folder = path_join("src", group)};
    struct buf list = BUF_INIT;

    copies.list_path = path_join(copies.folder, LIST_NAME);
    file_read(copies.list_path, &list);
    copies.hashes = json_loads(buf_text(&list), 0, NULL);
    if (!json_is_object(copies.hashes)) {
        json_decref(copies.hashes);
        copies.hashes = json_object();
    }
    buf_release(&list);
    return copies;
}

static void copies_close(struct copies *copies)
{
    json_decref(copies->hashes);
    free(copies->list_path);
    free(copies->folder);
}

/* `hash` may be NULL. */
static bool has_hash(const char *path, const char *hash)
{
    struct buf text = BUF_INIT;
    struct stat status;
    bool has = lstat(path, &status) == 0 && S_ISREG(status.st_mode) && file_read(path, &text) &&
               text_equal(hash_of(buf_text(&text), text.length).hex, hash);

    buf_release(&text);
    return has;
}

static bool write_copy(struct copies *copies, const char *path, const struct buf *text,
                       const char *hash)
{
    json_object_set_new(copies->hashes, path_name(path), json_string(hash));

    char *list = json_dumps(copies->hashes, JSON_INDENT(1));
    bool ok = list && folder_create(copies->folder, 0777) &&
              file_write(path, buf_text(text), text->length) &&
              file_write(copies->list_path, list, strlen(list));

    free(list);
    return ok;
}

void copies_save(struct cell *cell, const char *group, const char *saved)
{
    struct copies copies = copies_open(group);
    char *path = path_join(copies.folder, path_name(saved));
    struct buf text = BUF_INIT;
    struct stat unused;

    file_read(saved, &text);

    struct hash hash = hash_of(buf_text(&text), text.length);
    if (lstat(path, &unused) != 0 ||
        has_hash(path, json_get_text(copies.hashes, path_name(path), NULL))) {
        if (!write_copy(&copies, path, &text, hash.hex))
            cell_note(cell, "the group has the file, but it could not be copied to %s: %s.", path,
                      strerror(errno));
    } else if (!has_hash(path, hash.hex)) {
        cell_note(cell,
                  "the group has the file, but %s is one of your own and was left as it is. Delete "
                  "it to have this cell copied there.",
                  path);
    }
    buf_release(&text);
    free(path);
    copies_close(&copies);
}

void copies_note_edits(struct cell *cell, const char *group)
{
    struct copies copies = copies_open(group);
    const char *name;
    json_t *hash;

    json_object_foreach(copies.hashes, name, hash) {
        char *path = path_join(copies.folder, path_name(name));

        if (file_exists(path) && !has_hash(path, json_string_value(hash)))
            cell_note(cell,
                      "%s was edited, but is only a copy. The group runs as its cells saved it.",
                      path);
        free(path);
    }
    copies_close(&copies);
}

void copies_remove(const char *group)
{
    struct copies copies = copies_open(group);
    const char *name;
    json_t *hash;

    json_object_foreach(copies.hashes, name, hash) {
        char *path = path_join(copies.folder, path_name(name));

        if (has_hash(path, json_string_value(hash)))
            unlink(path);
        free(path);
    }
    if (unlink(copies.list_path) == 0)
        rmdir(copies.folder);
    copies_close(&copies);
}
