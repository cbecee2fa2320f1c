/* A parser for the output grammar of GDB/MI. */
#include "debug/mi.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_VALUE = 64, LONGEST_TOKEN = 9 };

struct scanner {
    const char *at, *end;
};

static json_t *value(struct scanner *scan, int depth);

static int peek(const struct scanner *scan)
{
    return scan->at < scan->end ? (unsigned char)*scan->at : 0;
}

static bool accept(struct scanner *scan, char byte)
{
    bool is_next = peek(scan) == byte;

    scan->at += is_next;
    return is_next;
}

/* Returns the length of the name that it has passed. */
static size_t name(struct scanner *scan)
{
    const char *start = scan->at;

    while (isalnum(peek(scan)) || peek(scan) == '-' || peek(scan) == '_')
        scan->at++;
    return (size_t)(scan->at - start);
}

/* escape = up to three octal digits | a letter of C's | any other byte, for itself */
static char escape(struct scanner *scan)
{
    static const char letters[] = "abefnrtv", meanings[] = "\a\b\033\f\n\r\t\v";
    int byte = 0, digits = 0;

    for (; digits < 3 && peek(scan) >= '0' && peek(scan) <= '7'; digits++)
        byte = byte * 8 + *scan->at++ - '0';
    if (digits || !peek(scan))
        return (char)byte;

    const char *letter = strchr(letters, *scan->at++);
    return (char)(letter ? meanings[letter - letters] : scan->at[-1]);
}

/* string = '"' { byte | "\" escape } '"' */
static json_t *string(struct scanner *scan)
{
    struct buf bytes = BUF_INIT;

    if (!accept(scan, '"'))
        return NULL;
    while (peek(scan) && peek(scan) != '"')
        buf_addc(&bytes, (char)(accept(scan, '\\') ? escape(scan) : *scan->at++));

    json_t *text = accept(scan, '"') ? json_bytes(buf_text(&bytes), bytes.length) : NULL;
    buf_release(&bytes);
    return text;
}

/* item = [ name "=" ] value. gdb also puts bare values into some tuples, which drop them. */
static bool item(struct scanner *scan, json_t *container, int depth)
{
    const char *key = scan->at;
    size_t length = name(scan);
    json_t *read = !length || accept(scan, '=') ? value(scan, depth) : NULL;

    if (!read)
        return false;
    if (json_is_array(container)) {
        json_array_append(container, read);
    } else if (length) {
        char *copy = xstrndup(key, length);

        json_object_set(container, copy, read);
        free(copy);
    }
    json_decref(read);
    return true;
}

/* value = string | "{" [ item { "," item } ] "}" | "[" [ item { "," item } ] "]" */
static json_t *value(struct scanner *scan, int depth)
{
    char closer = (char)(accept(scan, '{') ? '}' : accept(scan, '[') ? ']' : 0);

    if (!closer)
        return string(scan);

    json_t *container = closer == '}' ? json_object() : json_array();
    bool ok = depth < DEEPEST_VALUE;

    for (bool more = peek(scan) != closer; ok && more; more = accept(scan, ','))
        ok = item(scan, container, depth + 1);
    if (ok && accept(scan, closer))
        return container;
    json_decref(container);
    return NULL;
}

/* rest = string, for text | name { "," item } */
static bool rest(struct scanner *scan, struct mi_record *record)
{
    if (strchr("~@&", record->kind))
        return json_object_set_new(record->results, "text", string(scan)) == 0;

    const char *class = scan->at;
    size_t length = name(scan);
    bool ok = length && length < sizeof record->class;

    if (ok)
        memcpy(record->class, class, length);
    while (ok && accept(scan, ','))
        ok = item(scan, record->results, 0);
    return ok;
}

/* line = { digit } kind rest */
struct mi_record mi_read(const char *line, size_t length)
{
    struct scanner scan = {line, line + length};
    struct mi_record record = {0};

    while (isdigit(peek(&scan)) && scan.at - line < LONGEST_TOKEN)
        record.token = record.token * 10 + *scan.at++ - '0';
    if (!peek(&scan) || !strchr("^*+=~@&", peek(&scan)))
        return (struct mi_record){0};
    record.kind = *scan.at++;
    record.results = json_object();
    if (rest(&scan, &record) && (accept(&scan, '\r'), scan.at == scan.end))
        return record;
    json_decref(record.results);
    return (struct mi_record){0};
}

void mi_add_quoted(struct buf *command, const char *text)
{
    buf_addc(command, '"');
    for (; *text; text++) {
        if (iscntrl((unsigned char)*text))
            buf_addf(command, "\\%03o", (unsigned char)*text);
        else
            buf_addf(command, *text == '"' || *text == '\\' ? "\\%c" : "%c", *text);
    }
    buf_addc(command, '"');
}

long long mi_number(const json_t *object, const char *key)
{
    return (long long)strtoull(json_get_text(object, key, "0"), NULL, 0);
}
