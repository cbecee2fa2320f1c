/* Cuts the lines out, fills short gaps, and takes off the indentation that they share. */
#include "report/layout/excerpt.h"

#include "base/set.h"
#include "base/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_FILLED_GAP = 6, LONGEST_LINE = 200 };

static long long line_of(const json_t *frame)
{
    return json_get_integer(frame, "line", 0);
}

/* The frame of that file that comes next after line `after`, or NULL. */
static const json_t *next_frame(const json_t *frames, const char *file, long long after)
{
    const json_t *next = NULL;

    for (size_t i = 0; i < json_array_size(frames); i++) {
        const json_t *frame = json_array_get(frames, i);

        if (text_equal(json_get_text(frame, "file", ""), file) && line_of(frame) > after &&
            (!next || line_of(frame) < line_of(next)))
            next = frame;
    }
    return next;
}

static void add_line(struct excerpt *excerpt, const char *name, const char *text, long long number,
                     const json_t *frame)
{
    const char *start = text_line(text, number);
    size_t length = strcspn(start, "\r\n");
    struct buf line = BUF_INIT;

    buf_add(&line, start, length < LONGEST_LINE ? length : LONGEST_LINE);
    buf_replace(&line, "\t", "    ");
    buf_trim_end(&line);
    if (line.length || frame)
        *APPEND(excerpt->lines, excerpt->count) = (struct excerpt_line){
            frame, xasprintf("%s:%lld", name, number), xstrdup(buf_text(&line))};
    buf_release(&line);
}

static void add_file(struct excerpt *excerpt, const json_t *frames, const char *file,
                     const char *name, const char *text)
{
    long long last = 0;

    for (const json_t *frame; (frame = next_frame(frames, file, last)); last = line_of(frame)) {
        if (last && line_of(frame) - last - 1 <= LONGEST_FILLED_GAP)
            while (++last < line_of(frame))
                add_line(excerpt, name, text, last, NULL);
        else if (excerpt->count)
            *APPEND(excerpt->lines, excerpt->count) =
                (struct excerpt_line){NULL, xstrdup(""), xstrdup("...")};
        add_line(excerpt, name, text, line_of(frame), frame);
    }
}

static void outdent(struct excerpt *excerpt)
{
    size_t shared = INT_MAX;

    for (size_t i = 0; i < excerpt->count; i++)
        if (*excerpt->lines[i].place && strspn(excerpt->lines[i].text, " ") < shared)
            shared = strspn(excerpt->lines[i].text, " ");
    for (size_t i = 0; i < excerpt->count; i++) {
        char *text = excerpt->lines[i].text;

        if (*excerpt->lines[i].place)
            memmove(text, text + shared, strlen(text + shared) + 1);
    }
}

struct excerpt excerpt_around(const json_t *frames, const struct excerpt_reader *reader)
{
    struct excerpt excerpt = {0};
    struct set files = {0};

    for (size_t i = 0; i < json_array_size(frames); i++) {
        const json_t *frame = json_array_get(frames, i);
        const char *file = json_get_text(frame, "file", "");
        struct buf text = BUF_INIT;

        if (set_add(&files, file)) {
            const char *name = reader->read(reader->context, frame, &text);

            add_file(&excerpt, frames, file, name ? name : file, buf_text(&text));
        }
        buf_release(&text);
    }
    outdent(&excerpt);
    set_release(&files);
    return excerpt;
}

void excerpt_release(struct excerpt *excerpt)
{
    for (size_t i = 0; i < excerpt->count; i++) {
        free(excerpt->lines[i].place);
        free(excerpt->lines[i].text);
    }
    free(excerpt->lines);
}
