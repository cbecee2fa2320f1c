/* Reads gdb's machine interface, a line at a time. Accepts any bytes. */
#ifndef DEBUG_MI_H
#define DEBUG_MI_H

#include "base/buf.h"
#include "base/json.h"

struct mi_record {
    char kind;       /* ^ a command's result, * + = news, ~ @ & text; 0 for any other line */
    long token;      /* that the command started with, or 0 */
    char class[32];  /* such as "done" or "stopped" */
    json_t *results; /* a new object. A list is an array, without its items' names */
};

/* The line has no newline. Text becomes the result "text". A damaged line gives kind 0 and NULL. */
struct mi_record mi_read(const char *line, size_t length);

/* Appends the text as one argument of a command. */
void mi_add_quoted(struct buf *command, const char *text);

/* A member that holds a number, in any of C's bases; or 0. */
long long mi_number(const json_t *object, const char *key);

#endif
