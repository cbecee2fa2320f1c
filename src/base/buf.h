/* A counted, growing run of bytes. A zeroed buf is valid and empty; releasing twice is safe. */
#ifndef BASE_BUF_H
#define BASE_BUF_H

#include "base/alloc.h"

#include <stdarg.h>

struct buf {
    char *data; /* NULL until something is added; from then on followed by a NUL */
    size_t length;
    size_t capacity;
};

#define BUF_INIT ((struct buf){0})

void buf_add(struct buf *buf, const void *bytes, size_t length);
void buf_adds(struct buf *buf, const char *text);
void buf_addc(struct buf *buf, char byte);
void buf_addf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2);
void buf_vaddf(struct buf *buf, const char *format, va_list arguments);

/* The contents as a C string, never NULL. Valid until the next change. */
const char *buf_text(const struct buf *buf);

void buf_truncate(struct buf *buf, size_t length);
void buf_drop_front(struct buf *buf, size_t length);
void buf_trim_end(struct buf *buf);
void buf_replace(struct buf *buf, const char *old_text, const char *new_text);

/* Hands the contents to the caller, who frees them, and leaves the buf empty. */
char *buf_detach(struct buf *buf);
void buf_release(struct buf *buf);

#endif
