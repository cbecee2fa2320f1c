/* Parses the little of Python that NumPy writes in a header. Reads no file. */
#include "helpers/load/npy_header.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_STRING = 31 };

struct parser {
    const char *at;
    struct npy_header *header;
    struct error *err; /* says that the header is damaged, unless something knows better */
};

static const struct {
    const char *kinds, *holds, *advice;
} refused_types[] = {
    {"V", "structured records", "Save each field as an array of its own"},
    {"O", "Python objects", "Save an array of numbers, with rows of one length"},
    {"c", "complex numbers", "Save the real and imaginary parts as floats"},
    {"SUa", "strings", "Save an array of numbers"},
    {"Mm", "dates or durations", "Save them as integers"},
    {"f", "long doubles", "Save them as float64"},
};

static bool refuse_type(struct parser *parser, char kind)
{
    for (size_t i = 0; i < COUNT_OF(refused_types); i++)
        if (strchr(refused_types[i].kinds, kind))
            error_set(parser->err, "it holds %s. %s", refused_types[i].holds,
                      refused_types[i].advice);
    return false;
}

static void skip_blanks(struct parser *parser)
{
    while (isspace((unsigned char)*parser->at))
        parser->at++;
}

static bool take(struct parser *parser, const char *word)
{
    skip_blanks(parser);

    const char *rest = text_after(parser->at, word);
    if (rest)
        parser->at = rest;
    return rest != NULL;
}

/* string = "'" { character } "'" | '"' { character } '"' */
static bool string(struct parser *parser, char text[LONGEST_STRING + 1])
{
    const char *end =
        take(parser, "'") || take(parser, "\"") ? strchr(parser->at, parser->at[-1]) : NULL;

    if (!end || end - parser->at > LONGEST_STRING)
        return false;
    memcpy(text, parser->at, (size_t)(end - parser->at));
    text[end - parser->at] = '\0';
    parser->at = end + 1;
    return true;
}

/* descr = a string of [ order ] kind size | a list of fields */
static bool descr(struct parser *parser)
{
    char text[LONGEST_STRING + 1] = "";

    if (take(parser, "["))
        return refuse_type(parser, 'V');
    if (!string(parser, text))
        return false;

    const char *kind = text + strspn(text, "<>|=");
    if (!*kind)
        return false;
    parser->header->is_byte_swapped = *text == (ARRAY_IS_LITTLE_ENDIAN ? '>' : '<');
    parser->header->array.type = (struct number_type){*kind, strtoul(kind + 1, NULL, 10)};
    if (text_is_among(kind, "b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8"))
        return true;
    return refuse_type(parser, *kind);
}

/* fortran-order = "True" | "False" */
static bool fortran_order(struct parser *parser)
{
    parser->header->is_fortran_order = take(parser, "True");
    return parser->header->is_fortran_order || take(parser, "False");
}

/* shape = "(" { digits [ "L" ] [ "," ] } ")", where the L is Python 2's */
static bool shape(struct parser *parser)
{
    struct array *array = &parser->header->array;
    char *rest;

    if (!take(parser, "("))
        return false;
    for (array->rank = 0; !take(parser, ")"); take(parser, ",")) {
        if (!isdigit((unsigned char)*parser->at))
            return false;
        if (array->rank == ARRAY_MOST_DIMENSIONS)
            return error_set(parser->err, "it has more than %d dimensions", ARRAY_MOST_DIMENSIONS);
        array->shape[array->rank++] = strtoull(parser->at, &rest, 10);
        parser->at = rest + (*rest == 'L');
    }
    return true;
}

static const struct {
    const char *key;
    bool (*parse)(struct parser *parser);
} entries[] = {{"descr", descr}, {"fortran_order", fortran_order}, {"shape", shape}};

/* entry = string ":" ( descr | fortran-order | shape ) */
static bool entry(struct parser *parser, unsigned *seen)
{
    char key[LONGEST_STRING + 1];

    if (!string(parser, key) || !take(parser, ":"))
        return false;
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (text_equal(key, entries[i].key)) {
            *seen |= 1U << i;
            return entries[i].parse(parser);
        }
    return false;
}

/* header = "{" { entry [ "," ] } "}" */
bool npy_header_parse(const char *text, struct npy_header *header, struct error *err)
{
    struct parser parser = {text, header, err};
    unsigned seen = 0;

    *header = (struct npy_header){0};
    error_set(err, "the .npy file's header is damaged");
    if (!take(&parser, "{"))
        return false;
    for (; !take(&parser, "}"); take(&parser, ","))
        if (!entry(&parser, &seen))
            return false;
    return seen == (1U << COUNT_OF(entries)) - 1;
}
