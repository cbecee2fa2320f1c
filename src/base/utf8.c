/* UTF-8: decoding, repair, and offsets in code points. */
#include "base/utf8.h"

#include <stdbool.h>

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static size_t announced_length(char first)
{
    unsigned char byte = (unsigned char)first;

    if (byte < 0x80)
        return 1;
    if (byte < 0xC2 || byte > 0xF4)
        return 0;
    return byte < 0xE0 ? 2 : byte < 0xF0 ? 3 : 4;
}

size_t utf8_decode(const char *bytes, size_t length, uint32_t *code)
{
    static const uint32_t first_bits[] = {0, 0x7F, 0x1F, 0x0F, 0x07};
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t size = length ? announced_length(bytes[0]) : 0;

    if (!size || size > length)
        return 0;
    *code = (unsigned char)bytes[0] & first_bits[size];
    for (size_t i = 1; i < size; i++) {
        if (!is_continuation(bytes[i]))
            return 0;
        *code = *code << 6 | ((unsigned char)bytes[i] & 0x3F);
    }
    bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < smallest[size] || *code > 0x10FFFF || surrogate ? 0 : size;
}

size_t utf8_incomplete_tail(const char *bytes, size_t length)
{
    for (size_t tail = 1; tail <= 3 && tail <= length; tail++)
        if (!is_continuation(bytes[length - tail]))
            return announced_length(bytes[length - tail]) > tail ? tail : 0;
    return 0;
}

void utf8_repair(struct buf *out, const char *bytes, size_t length)
{
    size_t valid_from = 0;

    for (size_t at = 0; at < length;) {
        uint32_t code;
        size_t size = utf8_decode(bytes + at, length - at, &code);

        if (size) {
            at += size;
            continue;
        }
        buf_add(out, bytes + valid_from, at - valid_from);
        buf_adds(out, "\xEF\xBF\xBD");
        valid_from = ++at;
    }
    buf_add(out, bytes + valid_from, length - valid_from);
}

size_t utf8_count(const char *bytes, size_t length)
{
    size_t count = 0;

    for (size_t at = 0; at < length; at++)
        count += !is_continuation(bytes[at]);
    return count;
}

size_t utf8_offset(const char *bytes, size_t length, size_t count)
{
    for (size_t at = 0; at < length; at++)
        if (!is_continuation(bytes[at]) && count-- == 0)
            return at;
    return length;
}
