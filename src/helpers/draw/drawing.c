/* Reads the fields that notebook.h sends. */
#include "helpers/draw/drawing.h"

#include "base/text.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static bool has_known_type(const struct field *field)
{
    size_t size = field->size;

    if (field->kind == 'f')
        return size == 2 || size == sizeof(float) || size == sizeof(double);
    if (field->kind == 'b')
        return size == 2;
    if (field->kind == 't')
        return size == 1 && field->count > 0;
    return (field->kind == 'i' || field->kind == 'u') &&
           (size == 1 || size == 2 || size == 4 || size == 8);
}

/* The line ends in a newline, which stops each number. */
static bool read_header(struct field *field, const char *line, const char *end)
{
    const char *space = memchr(line, ' ', (size_t)(end - line));
    char *rest;

    if (!space || (size_t)(space - line) >= sizeof field->name || end - space < 6)
        return false;
    memcpy(field->name, line, (size_t)(space - line));
    field->kind = space[1];
    field->size = (size_t)(space[3] - '0');
    if (space[5] < '0' || space[5] > '9')
        return false;
    field->count = strtoull(space + 5, &rest, 10);
    field->data = end + 1;
    return rest == end && has_known_type(field);
}

bool drawing_read(struct drawing *drawing, const char *bytes, size_t length)
{
    *drawing = (struct drawing){0};
    for (const char *at = bytes, *limit = bytes + length; at < limit;) {
        const char *end = memchr(at, '\n', (size_t)(limit - at));
        struct field field = {0};

        if (!end || !read_header(&field, at, end) ||
            field.count > (size_t)(limit - field.data) / field.size)
            return false;
        at = field.data + field.size * field.count;
        if (field.kind == 't' && at[-1] != '\0')
            return false;
        *APPEND(drawing->fields, drawing->count) = field;
    }
    return true;
}

void drawing_release(struct drawing *drawing)
{
    free(drawing->fields);
    *drawing = (struct drawing){0};
}

const struct field *drawing_field(const struct drawing *drawing, const char *name, size_t skipped)
{
    for (size_t i = 0; i < drawing->count; i++)
        if (text_equal(drawing->fields[i].name, name) && skipped-- == 0)
            return &drawing->fields[i];
    return NULL;
}

const char *drawing_text(const struct drawing *drawing, const char *name, size_t skipped)
{
    const struct field *field = drawing_field(drawing, name, skipped);

    return field && field->kind == 't' ? field->data : "";
}

double drawing_number(const struct drawing *drawing, const char *name)
{
    const struct field *field = drawing_field(drawing, name, 0);

    return field ? drawing_value(field, 0) : 0;
}

/* IEEE's 16 bits: a sign, five of exponent and ten of fraction. */
static double half_value(uint64_t bits)
{
    unsigned exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? (1024.0 + fraction) * (1U << exponent) / (1 << 25)
                                 : (double)fraction / (1 << 24);

    return bits >> 15 ? -size : size;
}

double drawing_value(const struct field *field, size_t index)
{
    union {
        uint64_t bits; /* both supported processors are little-endian */
        float narrow;
        double wide;
    } number = {0};

    if (!field || index >= field->count)
        return NAN;
    memcpy(&number, field->data + index * field->size, field->size);
    if (field->kind == 'b') {
        number.bits <<= 16;
        return number.narrow;
    }
    if (field->kind == 'f' && field->size == 2)
        return half_value(number.bits);
    if (field->kind == 'f')
        return field->size == sizeof(float) ? number.narrow : number.wide;

    uint64_t sign = field->kind == 'i' ? 1ULL << (8 * field->size - 1) : 0;
    return sign ? (double)(int64_t)((number.bits ^ sign) - sign) : (double)number.bits;
}
