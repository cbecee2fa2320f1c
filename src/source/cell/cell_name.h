/*
 * Compiled text names a cell by its content, so that the same cell always builds the same.
 * In[N] is put in only when a message is shown.
 */
#ifndef SOURCE_CELL_CELL_NAME_H
#define SOURCE_CELL_CELL_NAME_H

#define CELL_NAME_PREFIX "cell-"

enum { CELL_NAME_DIGITS = 12, CELL_NAME_LENGTH = sizeof CELL_NAME_PREFIX - 1 + CELL_NAME_DIGITS };

struct cell_name {
    char text[CELL_NAME_LENGTH + 1];
};

struct cell_name cell_name_of(const char *content);

/* The first thing in `text` that has the form of a cell's name, or NULL. */
const char *cell_name_find(const char *text);

#endif
