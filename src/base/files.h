/* Files, folders and paths. Returned strings belong to the caller; on failure errno says why. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include "base/strv.h"

#include <sys/types.h>

/* Appends the file's contents. A pipe or a device may never end, so it counts as empty. */
bool file_read(const char *path, struct buf *out);
/* Waits for a pipe or a device too, and stops once it has more than `most` bytes. */
bool file_read_waiting(const char *path, size_t most, struct buf *out);
/* Replaces the file in one step, so that no reader ever finds half of it. Follows links. */
bool file_write(const char *path, const void *bytes, size_t length);
bool file_copy(const char *from, const char *to);
bool file_exists(const char *path);
bool file_is_folder(const char *path);
bool file_is_program(const char *path);
/* Writes everything to a blocking descriptor. */
bool file_write_all(int fd, const void *bytes, size_t length);
/* Closes `*fd` unless it is -1, and sets it to -1. */
void file_close(int *fd);

/* Creates the folder and any missing parents. */
bool folder_create(const char *path, mode_t mode);
/* Removes a tree without following links. */
void folder_remove(const char *path);
/* Appends the paths that match a shell pattern below `folder`, whose own name is taken literally.
 */
void folder_glob(const char *folder, const char *pattern, struct strv *paths);

/* `path` itself if it is absolute. */
char *path_join(const char *folder, const char *path);
char *path_parent(const char *path);
const char *path_name(const char *path);
/* The last dot of the file's name and what follows it, or "". */
const char *path_extension(const char *path);
/* What follows `folder` and a slash in `path`, or NULL if it lies elsewhere. */
const char *path_below(const char *path, const char *folder);
/* The program of that name on PATH, or NULL. A name with a slash is only checked. */
char *path_find_program(const char *name);

#endif
