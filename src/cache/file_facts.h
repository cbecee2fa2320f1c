/*
 * What a result took for granted about files: a JSON object from a path to its state, which may be
 * that it does not exist. Relative paths are read in whichever folder is current.
 */
#ifndef CACHE_FILE_FACTS_H
#define CACHE_FILE_FACTS_H

#include "base/buf.h"
#include "base/json.h"

/* The clock that stamps files. */
double file_facts_now(void);

/*
 * Each returns false if the file has changed since `start`, when the compiler may already have read
 * it, or if it cannot be recorded. A stamp has the inode's change time, which no tool can set back;
 * contents also hold after the same text is saved again.
 */
bool file_facts_add_stamp(json_t *facts, const char *path, double start);
bool file_facts_add_contents(json_t *facts, const char *path, double start);
/* Records the file, or the first folder on the way to it that is missing. */
bool file_facts_add_candidate(json_t *facts, const char *folder, const char *name, double start);
/* That the current folder is this very one. */
bool file_facts_add_current_folder(json_t *facts);

/* True of NULL. */
bool file_facts_hold(json_t *facts);

/* Appends a line with the path and its stamp, for a key. NULL adds nothing. */
void file_facts_describe(const char *path, struct buf *key);

#endif
