/* From the names that cells have in compiled text to what users call them, such as In[3]. */
#ifndef NOTEBOOK_STATE_LABELS_H
#define NOTEBOOK_STATE_LABELS_H

#include "base/buf.h"
#include "source/cell/cell_name.h"

#include <stdbool.h>

struct label {
    struct cell_name name;
    char *shown;
    char *text;
};

/* A zeroed value is empty. */
struct labels {
    struct label *items;
    size_t count;
};

/* A cell that is run again keeps its name and gets the new label. */
struct cell_name labels_add(struct labels *labels, const char *text, const char *shown);
const struct label *labels_find(const struct labels *labels, const char *name);

/* Puts in the label for every known name. */
void labels_apply(const struct labels *labels, struct buf *text);

void labels_keep(struct labels *labels, bool (*is_needed)(const void *context, const char *name),
                 const void *context);
void labels_release(struct labels *labels);

#endif
