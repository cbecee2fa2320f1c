/* The client's names for cells and files, and its breakpoints in them. They outlast runs. */
#ifndef DEBUG_SOURCES_H
#define DEBUG_SOURCES_H

#include "base/buf.h"
#include "base/json.h"

/*
 * A cell's path is the prefix, a hash of its text, and the suffix. No such file exists. JupyterLab
 * shows "Cell [3]" in place of a path only if that has "ipykernel_" in it.
 */
#define SOURCES_PREFIX "/jupyter-cuda/ipykernel_cells/"
#define SOURCES_SUFFIX ".cu"
#define SOURCES_HASH "Murmur2"
enum { SOURCES_SEED = 0x6a637564 };

/* A zeroed value is empty. */
struct sources {
    json_t *texts; /* from a cell's path */
    json_t *lines; /* from any path to the array of its breakpoints' lines */
};

/* Keeps the text, and returns its path, which the caller frees. */
char *sources_add_cell(struct sources *sources, const char *text);
/* The path of a cell as it has run, with its line ends unified. Likewise. */
char *sources_path_of_cell(struct sources *sources, const char *unified);
/* Appends a cell's or a file's text. */
bool sources_read(const struct sources *sources, const char *path, struct buf *text);

/* Takes over the array. */
void sources_set_breakpoints(struct sources *sources, const char *path, json_t *lines);
size_t sources_count_breakpoints(const struct sources *sources, const char *but_path);

/*
 * A new array of the breakpoints that a run can meet, each with the "file" that compiled code
 * names, and a "line". `cells` leads from such names to objects with a "text".
 */
json_t *sources_list_breakpoints(struct sources *sources, json_t *cells);

void sources_release(struct sources *sources);

#endif
