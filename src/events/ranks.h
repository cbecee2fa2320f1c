/* The ranks of a run under a launcher, as its events tell of them. */
#ifndef EVENTS_RANKS_H
#define EVENTS_RANKS_H

#include "events/ending.h"

enum { MOST_RANKS = 1024 };

/* 0 for a run without a launcher, and for one that never started. */
size_t ranks_count(const json_t *events);
/* A new array of that rank's. Without a launcher, all are rank 0's. */
json_t *ranks_events_of(const json_t *events, size_t rank);
/* Sets the kind and the value from a "rank_ended" event. */
void ranks_read_end(const json_t *event, struct ending *ending);

/* Where a file comes back that a tool on that rank was to write at `path`. To be freed. */
char *ranks_path_of_file(const char *path, size_t rank);

/* Texts, each with the ranks that have it. A zeroed value is empty. */
struct rank_sayings {
    json_t *texts; /* from each, less its addresses, to the first "text" and the "ranks" */
};

/* Ranks must come in order. Returns the entry, to which more may be added. */
json_t *ranks_add_saying(struct rank_sayings *sayings, const char *text, size_t rank);
/* Appends "rank 1", "ranks 0, 2 to 5" or "all 8 ranks" for an array of them, and then `after`.
 * Nothing if there is only one in all. */
void ranks_add_name(struct buf *out, const json_t *ranks, size_t count, const char *after);
/* Appends each text after the name of its ranks, and leaves the sayings empty. */
void ranks_list_sayings(struct rank_sayings *sayings, size_t count, struct strv *texts);

#endif
