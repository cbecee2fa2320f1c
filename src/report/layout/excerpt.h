/* The stretches of the user's source around some lines, as the rows of a table. */
#ifndef REPORT_LAYOUT_EXCERPT_H
#define REPORT_LAYOUT_EXCERPT_H

#include "report/layout/table.h"

struct excerpt_reader {
    /* Appends the whole text that a frame lies in, and returns its name as shown; or NULL. */
    const char *(*read)(const void *context, const json_t *frame, struct buf *text);
    const void *context;
};

struct excerpt_line {
    const json_t *frame; /* the first of those given that lies on it; NULL for a line in between */
    char *place;         /* "In[3]:12"; empty where lines are left out */
    char *text;
};

struct excerpt {
    struct excerpt_line *lines;
    size_t count;
};

/* Borrows the annotated `frames`. Files come in the order of their first frames. */
struct excerpt excerpt_around(const json_t *frames, const struct excerpt_reader *reader);
void excerpt_release(struct excerpt *excerpt);

#endif
