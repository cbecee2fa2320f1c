/* A counted, growing run of bytes. */
#include "base/buf.h"

#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void reserve(struct buf *buf, size_t extra)
{
    size_t needed = buf->length + extra + 1;

    if (buf->data && needed <= buf->capacity)
        return;
    buf->capacity = needed > 2 * buf->capacity ? needed + 32 : 2 * buf->capacity;
    buf->data = xrealloc(buf->data, buf->capacity);
}

void buf_add(struct buf *buf, const void *bytes, size_t length)
{
    reserve(buf, length);
    if (length)
        memcpy(buf->data + buf->length, bytes, length);
    buf->length += length;
    buf->data[buf->length] = '\0';
}

void buf_adds(struct buf *buf, const char *text)
{
    buf_add(buf, text, strlen(text));
}

void buf_addc(struct buf *buf, char byte)
{
    buf_add(buf, &byte, 1);
}

void buf_vaddf(struct buf *buf, const char *format, va_list arguments)
{
    va_list again;

    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    assert(length >= 0);
    reserve(buf, (size_t)length);
    vsnprintf(buf->data + buf->length, (size_t)length + 1, format, arguments);
    buf->length += (size_t)length;
}

void buf_addf(struct buf *buf, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    buf_vaddf(buf, format, arguments);
    va_end(arguments);
}

const char *buf_text(const struct buf *buf)
{
    return buf->data ? buf->data : "";
}

void buf_truncate(struct buf *buf, size_t length)
{
    assert(length <= buf->length);
    buf->length = length;
    if (buf->data)
        buf->data[length] = '\0';
}

void buf_drop_front(struct buf *buf, size_t length)
{
    assert(length <= buf->length);
    if (length)
        memmove(buf->data, buf->data + length, buf->length - length);
    buf_truncate(buf, buf->length - length);
}

void buf_trim_end(struct buf *buf)
{
    size_t length = buf->length;

    while (length && isspace((unsigned char)buf->data[length - 1]))
        length--;
    buf_truncate(buf, length);
}

void buf_replace(struct buf *buf, const char *old_text, const char *new_text)
{
    struct buf result = BUF_INIT;
    size_t old_length = strlen(old_text);
    const char *rest = buf_text(buf);
    const char *end = rest + buf->length;

    assert(old_length);
    for (const char *hit; (hit = memmem(rest, (size_t)(end - rest), old_text, old_length));) {
        buf_add(&result, rest, (size_t)(hit - rest));
        buf_adds(&result, new_text);
        rest = hit + old_length;
    }
    if (!result.data)
        return;
    buf_add(&result, rest, (size_t)(end - rest));
    buf_release(buf);
    *buf = result;
}

char *buf_detach(struct buf *buf)
{
    char *text = buf->data ? buf->data : xstrdup("");

    *buf = BUF_INIT;
    return text;
}

void buf_release(struct buf *buf)
{
    free(buf->data);
    *buf = BUF_INIT;
}
