/*
 * The text of one cell, for when there is more than a notebook can hold: all of it in a file, and
 * the end of each stream in memory. Leaves sending to the publisher.
 */
#ifndef JUPYTER_FLOOD_H
#define JUPYTER_FLOOD_H

#include "base/scratch.h"
#include "frontend/output.h"

/* The files of a kernel's latest floods. A zeroed value has none. */
struct flood_files {
    struct scratch folder;
    int count;
};

void flood_files_remove(struct flood_files *files);

struct flood {
    struct flood_files *files;
    size_t kept, limit; /* the settings, in bytes; 0 until the first text */
    size_t total;
    struct buf unsaved;
    char *path;
    int fd;
    struct error trouble;  /* has a message if there is no file with all of it */
    struct error overflow; /* has a message once the limit is passed */
    bool is_cut;           /* from then on, text is for flood_hold() */
    struct buf ends[STREAM_COUNT];
};

void flood_begin(struct flood *flood, struct flood_files *files);

/*
 * Takes in all of the cell's text. Returns how many of these bytes still belong to the start that
 * is shown. Appends to `note` if a setting is wrong.
 */
size_t flood_record(struct flood *flood, const char *bytes, size_t length, struct buf *note);

/* Ends the start, and appends the note that says so. */
void flood_cut(struct flood *flood, struct buf *note);
/* Keeps the bytes as a stream's end, letting older ones go. */
void flood_hold(struct flood *flood, enum stream stream, const char *bytes, size_t length);
/* Trims `ends` for the caller to show and empty, and appends the note that goes before them. */
void flood_prepare_ends(struct flood *flood, struct buf *note);

/* The file stays only if a note has named it. */
void flood_release(struct flood *flood);

#endif
