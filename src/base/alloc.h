/* Allocation that cannot fail: running out of memory ends the process. */
#ifndef BASE_ALLOC_H
#define BASE_ALLOC_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xrealloc(void *memory, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xstrndup(const char *text, size_t length) __attribute__((returns_nonnull));
char *xasprintf(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));

/* Frees `*slot` and stores a copy of `text`, which may be NULL. */
void xreplace(char **slot, const char *text);

/* Makes room for one more item in an array that has only ever grown through this function. */
void *xgrow(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Appends a zeroed item to `items`, raises `count` and yields the item's address. */
#define APPEND(items, count) ((items) = xgrow(items, count, sizeof *(items)), &(items)[(count)++])

#endif
