/* Goes between the client's paths and the names in compiled code. */
#include "debug/sources.h"

#include "base/files.h"
#include "base/text.h"
#include "source/cell/characters.h"
#include "source/cell/steps.h"
#include "source/cell/words.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* A client sends a cell again after each edit. */
enum { MOST_TEXTS = 1024 };

/* The client computes the same. */
static uint32_t murmur2(const unsigned char *bytes, size_t length)
{
    const uint32_t factor = 0x5bd1e995;
    uint32_t hash = SOURCES_SEED ^ (uint32_t)length;

    for (size_t at = 0; at < length; at += 4) {
        uint32_t word = 0;

        for (size_t i = 0; i < 4 && at + i < length; i++)
            word |= (uint32_t)bytes[at + i] << 8 * i;
        if (at + 4 > length) {
            hash = (hash ^ word) * factor;
        } else {
            word *= factor;
            hash = hash * factor ^ (word ^ word >> 24) * factor;
        }
    }
    hash = (hash ^ hash >> 13) * factor;
    return hash ^ hash >> 15;
}

static char *path_of(const char *text)
{
    return xasprintf(SOURCES_PREFIX "%u" SOURCES_SUFFIX,
                     murmur2((const unsigned char *)text, strlen(text)));
}

static void drop_oldest_text(struct sources *sources)
{
    const char *path;
    json_t *text;

    json_object_foreach(sources->texts, path, text) {
        if (!json_object_get(sources->lines, path)) {
            json_object_del(sources->texts, path);
            return;
        }
    }
}

char *sources_add_cell(struct sources *sources, const char *text)
{
    char *path = path_of(text);

    if (!sources->texts)
        sources->texts = json_object();
    if (json_object_size(sources->texts) >= MOST_TEXTS)
        drop_oldest_text(sources);
    json_object_set_new(sources->texts, path, json_text(text));
    return path;
}

/* After a restart, a client sets its breakpoints again without sending their cells. */
static bool is_path_of(const struct sources *sources, const char *path, const char *unified)
{
    const char *sent = json_get_text(sources->texts, path, NULL);
    char *made = sent ? characters_unify_lines(sent) : path_of(unified);
    bool is_it = text_equal(made, sent ? unified : path);

    free(made);
    return is_it;
}

char *sources_path_of_cell(struct sources *sources, const char *unified)
{
    const char *path;
    json_t *unused;

    json_object_foreach(sources->lines, path, unused)
        if (json_object_get(sources->texts, path) && is_path_of(sources, path, unified))
            return xstrdup(path);
    return sources_add_cell(sources, unified);
}

bool sources_read(const struct sources *sources, const char *path, struct buf *text)
{
    const char *sent = json_get_text(sources->texts, path, NULL);

    if (sent)
        buf_adds(text, sent);
    return sent || file_read(path, text);
}

void sources_set_breakpoints(struct sources *sources, const char *path, json_t *lines)
{
    if (!sources->lines)
        sources->lines = json_object();
    if (json_array_size(lines))
        json_object_set(sources->lines, path, lines);
    else
        json_object_del(sources->lines, path);
    json_decref(lines);
}

size_t sources_count_breakpoints(const struct sources *sources, const char *but_path)
{
    const char *path;
    json_t *lines;
    size_t count = 0;

    json_object_foreach(sources->lines, path, lines)
        count += text_equal(path, but_path) ? 0 : json_array_size(lines);
    return count;
}

static void list_in(const char *file, const json_t *lines, int lines_before, json_t *list)
{
    for (size_t i = 0; i < json_array_size(lines); i++) {
        json_int_t line = json_integer_value(json_array_get(lines, i)) - lines_before;

        if (line > 0)
            json_array_append_new(list, json_pack("{sosI}", "file", json_text(file), "line", line));
    }
}

/* The breakpoints of a cell that writes a file are that file's. */
static void list_in_written_file(const char *text, const json_t *lines, json_t *list)
{
    struct cursor body = {text, 1};
    struct step step = steps_next(&body);
    struct strv words = STRV_INIT;
    struct error unused;

    if (step.kind == STEP_CELL_MAGIC && text_is_among(step.name, "writefile file") &&
        words_split(step.arguments, &words, &unused) && words.count == 1) {
        char *file = realpath(words.items[0], NULL);

        if (file)
            list_in(file, lines, body.line - 1, list);
        free(file);
    }
    strv_release(&words);
    step_release(&step);
}

json_t *sources_list_breakpoints(struct sources *sources, json_t *cells)
{
    json_t *list = json_array(), *lines, *cell;
    const char *path, *name;

    json_object_foreach(sources->lines, path, lines) {
        if (!text_starts(path, SOURCES_PREFIX)) {
            list_in(path, lines, 0, list);
            continue;
        }
        list_in_written_file(json_get_text(sources->texts, path, ""), lines, list);
        json_object_foreach(cells, name, cell)
            if (is_path_of(sources, path, json_get_text(cell, "text", "")))
                list_in(name, lines, 0, list);
    }
    return list;
}

void sources_release(struct sources *sources)
{
    json_decref(sources->texts);
    json_decref(sources->lines);
    *sources = (struct sources){0};
}
