/* UTF-8: decoding, repair, and offsets in code points. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/buf.h"

#include <stdint.h>

/* The length of the valid character at `bytes`, stored in `*code`; 0 if there is none. */
size_t utf8_decode(const char *bytes, size_t length, uint32_t *code);

/* How many bytes at the end are the start of a character that more input could complete. */
size_t utf8_incomplete_tail(const char *bytes, size_t length);

/* Appends the bytes with each invalid one replaced by U+FFFD. NUL is kept. */
void utf8_repair(struct buf *out, const char *bytes, size_t length);

size_t utf8_count(const char *bytes, size_t length);
/* The byte offset of code point number `count`, or `length` if there are fewer. */
size_t utf8_offset(const char *bytes, size_t length, size_t count);

#endif
