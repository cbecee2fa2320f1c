/* Reads the fields that notebook.h sends. */
#include "helpers/draw/drawing.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The line ends in a newline, which stops each number. */
static bool read_header(struct field *field, const char *line, const char *end)
{
    const char *space = memchr(line, ' ', (size_t)(end - line));
    struct numbers *contents = &field->contents;
    char *rest;

    if (!space || (size_t)(space - line) >= sizeof field->name || end - space < 6 ||
        !isdigit((unsigned char)space[3]))
        return false;
    memcpy(field->name, line, (size_t)(space - line));
    contents->kind = space[1];
    contents->size = strtoull(space + 3, &rest, 10);
    if (*rest != ' ' || !isdigit((unsigned char)rest[1]))
        return false;
    contents->count = strtoull(rest, &rest, 10);
    contents->data = end + 1;
    return rest == end && (contents->kind == 't' ? contents->size == 1 && contents->count > 0
                                                 : numbers_have_known_type(contents));
}

bool drawing_read(struct drawing *drawing, const char *bytes, size_t length)
{
    *drawing = (struct drawing){0};
    for (const char *at = bytes, *limit = bytes + length; at < limit;) {
        const char *end = memchr(at, '\n', (size_t)(limit - at));
        struct field field = {0};

        if (!end || !read_header(&field, at, end) ||
            field.contents.count > (size_t)(limit - end - 1) / field.contents.size)
            return false;
        at = end + 1 + field.contents.size * field.contents.count;
        if (field.contents.kind == 't' && at[-1] != '\0')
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

const struct numbers *drawing_field(const struct drawing *drawing, const char *name, size_t skipped)
{
    for (size_t i = 0; i < drawing->count; i++)
        if (text_equal(drawing->fields[i].name, name) && skipped-- == 0)
            return &drawing->fields[i].contents;
    return NULL;
}

const char *drawing_text(const struct drawing *drawing, const char *name, size_t skipped)
{
    const struct numbers *field = drawing_field(drawing, name, skipped);

    return field && field->kind == 't' ? field->data : "";
}

double drawing_number(const struct drawing *drawing, const char *name)
{
    const struct numbers *field = drawing_field(drawing, name, 0);

    return field ? numbers_at(field, 0) : 0;
}
