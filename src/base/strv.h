/* A growing list of owned strings. A zeroed strv is valid and empty; releasing twice is safe. */
#ifndef BASE_STRV_H
#define BASE_STRV_H

#include "base/buf.h"

#include <stdbool.h>

struct strv {
    char **items; /* NULL until something is added; from then on ends with NULL, like argv */
    size_t count;
};

#define STRV_INIT ((struct strv){0})

void strv_push(struct strv *list, const char *text);
void strv_pushf(struct strv *list, const char *format, ...) PRINTF_LIKE(2);
/* Pushes each argument up to the NULL. */
void strv_push_all(struct strv *list, ...) __attribute__((sentinel));
void strv_push_unique(struct strv *list, const char *text);
/* Takes over `text`. */
void strv_take(struct strv *list, char *text);
void strv_extend(struct strv *list, const struct strv *more);
/* Pushes the non-empty pieces of `text` that lie between any of the `separators`. */
void strv_split(struct strv *list, const char *text, const char *separators);

bool strv_contains(const struct strv *list, const char *text);
void strv_sort(struct strv *list);
void strv_join(const struct strv *list, const char *separator, struct buf *out);
void strv_release(struct strv *list);

#endif
