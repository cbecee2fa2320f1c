/*
 * frame          = ( place-first | function-first ) { " [" remark "]" [ " in " module ] }
 * place-first    = [ "0x" offset " in " ] [ file ":" line ":" ] function
 * function-first = function [ "+0x" offset ] [ " in " file ":" line ]
 *
 * The place comes first up to CUDA 12.2 at least, and the function from 12.4 on.
 */
#include "report/failure/sanitizer_frame.h"

#include "base/buf.h"
#include "base/text.h"
#include "report/layout/kernel_name.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char IN[] = " in ", DIGITS[] = "0123456789";

/* A remark holds an address or a count. Other brackets are part of a name: "int (&) [4]". */
static bool is_remark(const char *text)
{
    const char *inside = text_after(text, " [");

    return inside && isdigit((unsigned char)*inside) &&
           (text_starts(inside, "0x") ||
            text_starts(inside + strspn(inside, "0123456789,"), " hazard"));
}

static char *without_remarks(const char *text)
{
    size_t length = 0;

    while (text[length] && !is_remark(text + length))
        length++;
    return xstrndup(text, length);
}

/* The first colon that has a number after it, and after that `end` and no second colon. */
static char *find_line(char *text, char end)
{
    for (char *colon = text; (colon = strchr(colon, ':')); colon++) {
        const char *next = colon + 1 + strspn(colon + 1, DIGITS);

        if (next > colon + 1 && *next == end && (!end || next[1] != ':'))
            return colon;
    }
    return NULL;
}

static json_t *make_frame(const char *function, const char *file, const char *colon)
{
    char *name = kernel_name_shorten(function + strspn(function, " "));
    json_t *frame = json_pack("{so}", "function", json_text(name));
    long long line = colon ? strtoll(colon + 1, NULL, 10) : 0;

    if (line > 0) {
        json_object_set_new(frame, "file", json_bytes(file, (size_t)(colon - file)));
        json_object_set_new(frame, "line", json_integer(line));
    }
    free(name);
    return frame;
}

static json_t *read_place_first(char *text)
{
    const char *colon = find_line(text, ':');

    return make_frame(colon ? strchr(colon + 1, ':') + 1 : text, text, colon);
}

static json_t *read_function_first(char *text)
{
    char *in = strstr(text, IN), *file = in ? in + strlen(IN) : NULL;

    if (in)
        *in = '\0';

    char *offset = strstr(text, "+0x");
    if (offset)
        *offset = '\0';
    return make_frame(text, file, file ? find_line(file, '\0') : NULL);
}

/* A function's name may hold a colon and a number too, and a file's name " in ". */
static bool starts_with_place(char *text)
{
    return (*text == '/' || !strstr(text, IN)) && find_line(text, ':');
}

json_t *sanitizer_frame_read(const char *text)
{
    char *whole = without_remarks(text), *start = whole + strspn(whole, " ");
    char *in = strstr(start, IN);
    json_t *frame;

    if (in && text_starts(start, "0x"))
        frame = read_place_first(in + strlen(IN));
    else if (starts_with_place(start))
        frame = read_place_first(start);
    else
        frame = read_function_first(start);
    free(whole);
    return frame;
}

long long sanitizer_frame_address(const char *text)
{
    const char *remark = strstr(text, " [0x");

    return remark ? strtoll(remark + strlen(" ["), NULL, 16) : 0;
}

bool sanitizer_frame_is_after_call(const char *text)
{
    char *whole = without_remarks(text);
    bool is_after = starts_with_place(whole);

    free(whole);
    return is_after;
}
