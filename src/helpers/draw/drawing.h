/*
 * One call of notebook.h, as the program sent it: a run of fields, each the line
 * "NAME KIND SIZE COUNT" and then SIZE * COUNT bytes. KIND is t for text with its NUL, i, u, f, or
 * b for bfloat16.
 */
#ifndef HELPERS_DRAW_DRAWING_H
#define HELPERS_DRAW_DRAWING_H

#include "base/buf.h"
#include "base/numbers.h"

struct field {
    char name[16];
    struct numbers contents;
};

/* Borrows the bytes that it was read from. */
struct drawing {
    struct field *fields;
    size_t count;
};

/* False if the bytes are malformed. The caller releases the drawing either way. */
bool drawing_read(struct drawing *drawing, const char *bytes, size_t length);
void drawing_release(struct drawing *drawing);

/* The contents of the field of that name after `skipped` others of it; NULL if there is none. */
const struct numbers *drawing_field(const struct drawing *drawing, const char *name,
                                    size_t skipped);
/* "" and 0 for a field that is absent. */
const char *drawing_text(const struct drawing *drawing, const char *name, size_t skipped);
double drawing_number(const struct drawing *drawing, const char *name);

#endif
