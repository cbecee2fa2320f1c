/* Parses PTX and nvdisasm's output just far enough to sort instructions by function and line. */
#include "report/code/listing.h"

#include "base/strv.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { LINES_SHOWN = 2000, LINES_UNFOLDED = 200 };

struct reader {
    place_annotator *annotate;
    void *context;
    json_t *known_places; /* from "FILE:LINE" to its frame, since annotating reads files */
    json_t *function;     /* the one being read, or NULL */
    json_t *shown, *next; /* the frame above the last instruction, and the one for the next */
};

static void begin_function(struct reader *reader, json_t *functions, const char *symbol,
                           size_t length)
{
    json_t *name = json_bytes(symbol, length);

    reader->function = json_pack("{sOsos[]}", "symbol", name, "name", name, "lines");
    reader->shown = reader->next = NULL;
    json_array_append_new(functions, reader->function);
}

/* Returns whether the place is in the user's own code, and so was taken. */
static bool move_to(struct reader *reader, const char *file, long line)
{
    if (!file || line <= 0)
        return false;

    char *key = xasprintf("%s:%ld", file, line);
    json_t *frame = json_object_get(reader->known_places, key);
    if (!frame) {
        frame = json_pack("{sosi}", "file", json_text(file), "line", (int)line);
        reader->annotate(reader->context, frame);
        json_object_set_new_nocheck(reader->known_places, key, frame);
    }
    free(key);
    if (!json_get_bool(frame, "own", false))
        return false;
    reader->next = frame;
    return true;
}

/* Keeps one space wherever there were blanks. Labels stand out to the left. */
static void add_instruction(struct reader *reader, const char *text)
{
    json_t *lines = json_object_get(reader->function, "lines");
    struct strv words = STRV_INIT;
    struct buf line = BUF_INIT;

    if (reader->next != reader->shown)
        json_array_append(lines, reader->next);
    reader->shown = reader->next;
    strv_split(&words, text, " \t");
    buf_adds(&line, text_ends(text, ":") ? "  " : "    ");
    strv_join(&words, " ", &line);
    json_array_append_new(lines, json_text(line.data));
    buf_release(&line);
    strv_release(&words);
}

/* The text between the next two quotes, to be freed; or NULL. Moves `*text` past it. */
static char *read_quoted(const char **text)
{
    const char *start = strchr(*text, '"'), *end = start ? strchr(start + 1, '"') : NULL;

    if (!end)
        return NULL;
    *text = end + 1;
    return xstrndup(start + 1, (size_t)(end - start - 1));
}

/* From a file's number to its name. They are listed at the end: .file 1 "name" */
static json_t *read_ptx_files(const struct strv *lines)
{
    json_t *files = json_object();

    for (size_t i = 0; i < lines->count; i++) {
        const char *rest = text_after(lines->items[i] + strspn(lines->items[i], " \t"), ".file");
        char *number = rest ? xasprintf("%ld", strtol(rest, NULL, 10)) : NULL;
        char *name = rest ? read_quoted(&rest) : NULL;

        if (name)
            json_object_set_new(files, number, json_text(name));
        free(name);
        free(number);
    }
    return files;
}

/* file-number line column */
static bool move_to_ptx_place(struct reader *reader, const json_t *files, const char *text)
{
    char *rest, *number = xasprintf("%ld", strtol(text, &rest, 10));
    bool taken = move_to(reader, json_get_text(files, number, NULL), strtol(rest, NULL, 10));

    free(number);
    return taken;
}

/* [ linkage ] ( ".entry" | ".func" [ "(" result ")" ] ) symbol */
static const char *ptx_symbol(const char *line)
{
    const char *entry = strstr(line, ".entry "), *function = strstr(line, ".func ");
    const char *symbol = entry ? entry + strlen(".entry") : NULL;

    if (line[0] != '.' || (!entry && !function))
        return NULL;
    symbol = symbol ? symbol : function + strlen(".func");
    symbol += strspn(symbol, " ");
    if (*symbol == '(')
        symbol += strcspn(symbol, ")");
    return symbol + strspn(symbol, ") ");
}

static void read_ptx_body_line(struct reader *reader, const json_t *files, const char *line)
{
    const char *text = line + strspn(line, " \t"), *inlined = strstr(text, "inlined_at ");

    if (text_starts(text, ".loc\t") || text_starts(text, ".loc ")) {
        bool is_first = !json_object_get(reader->function, "place");
        bool is_own = move_to_ptx_place(reader, files, text + strlen(".loc")) ||
                      (inlined && move_to_ptx_place(reader, files, strchr(inlined, ' ')));

        /* A library's kernel with the user's functor inlined in it is still the library's. */
        if (is_first)
            json_object_set(reader->function, "place", is_own ? reader->next : json_null());
    } else if (*text && !text_starts(text, "//") && !text_starts(text, ".reg") &&
               !text_starts(text, "$L__func") && !text_starts(text, "$L__tmp")) {
        add_instruction(reader, text);
    }
}

void listing_read_ptx(const char *ptx, place_annotator *annotate, void *context, json_t *functions)
{
    struct reader reader = {annotate, context, .known_places = json_object()};
    struct strv lines = STRV_INIT;
    const char *header = NULL;
    long depth = 0;

    strv_split(&lines, ptx, "\n");

    json_t *files = read_ptx_files(&lines);
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];

        if (reader.function) {
            for (const char *at = line; *at && !text_starts(at, "//"); at++)
                depth += (*at == '{') - (*at == '}');
            if (depth > 0)
                read_ptx_body_line(&reader, files, line);
            else
                reader.function = NULL;
        } else if (ptx_symbol(line)) {
            header = line;
        } else if (header && text_equal(line, "{")) {
            const char *symbol = ptx_symbol(header);

            begin_function(&reader, functions, symbol, strcspn(symbol, "( "));
            json_object_set_new(reader.function, "is_kernel",
                                json_boolean(strstr(header, ".entry ")));
            header = NULL;
            depth = 1;
        }
    }
    json_decref(files);
    json_decref(reader.known_places);
    strv_release(&lines);
}

/* "//## File" name ", line" N { "inlined at" name ", line" N }, the innermost first */
static bool move_to_sass_place(struct reader *reader, const char *text)
{
    bool taken = false;

    for (char *file; !taken && (file = read_quoted(&text)); free(file))
        taken = text_starts(text, ", line ") &&
                move_to(reader, file, strtol(text + strlen(", line "), NULL, 10));
    return taken;
}

static bool is_filler(const json_t *line)
{
    const char *text = json_string_value(line);

    return text && (text_ends(text, " NOP;") || text_ends(text, ":"));
}

/* Every function ends with a branch to itself and a run of NOPs, which never execute. */
static void drop_padding(json_t *lines)
{
    size_t count = json_array_size(lines);

    while (count && is_filler(json_array_get(lines, count - 1)))
        count--;
    if (count >= 2 && json_is_string(json_array_get(lines, count - 1)) &&
        is_filler(json_array_get(lines, count - 2))) {
        const char *label = json_string_value(json_array_get(lines, count - 2));
        char *branch = xasprintf(" BRA `(%.*s);", (int)strlen(label) - 3, label + 2);

        if (text_ends(json_string_value(json_array_get(lines, count - 1)), branch))
            count -= 2;
        free(branch);
    }
    while (json_array_size(lines) > count)
        json_array_remove(lines, json_array_size(lines) - 1);
}

void listing_read_sass(const char *sass, place_annotator *annotate, void *context,
                       json_t *functions)
{
    struct reader reader = {annotate, context, .known_places = json_object()};
    struct strv lines = STRV_INIT;
    size_t first = json_array_size(functions);
    bool is_placed = false;

    strv_split(&lines, sass, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *text = line + strspn(line, " \t");
        const char *symbol = text_after(line, ".text.");

        if (symbol) {
            begin_function(&reader, functions, symbol, strcspn(symbol, ":"));
        } else if (text_starts(line, "//---")) {
            reader.function = NULL;
        } else if (reader.function && text_starts(text, "//## File ")) {
            is_placed = is_placed || move_to_sass_place(&reader, text);
        } else if (reader.function && (text_starts(text, "/*") || text_ends(text, ":"))) {
            add_instruction(&reader, text);
            is_placed = false;
        }
    }
    for (size_t i = first; i < json_array_size(functions); i++)
        drop_padding(json_object_get(json_array_get(functions, i), "lines"));
    json_decref(reader.known_places);
    strv_release(&lines);
}

static void add_source_line(const json_t *frame, struct view *view)
{
    struct buf line = BUF_INIT;

    place_add(&line, frame);
    buf_addf(&line, "  %s", json_get_text(frame, "source", ""));
    buf_addf(&view->text, "%s\n", line.data);
    buf_addf(&view->html, "<b style=\"color:%s\">", view_colour(0));
    view_escape(&view->html, line.data);
    buf_adds(&view->html, "</b>\n");
    buf_release(&line);
}

static void add_function(const json_t *function, struct view *view)
{
    const json_t *lines = json_object_get(function, "lines");
    const char *name = json_get_text(function, "name", "");
    size_t count = json_array_size(lines);

    buf_addf(&view->text, "\n%s\n", name);
    buf_addf(&view->html, "<details%s><summary><b style=\"font-family:monospace\">",
             count <= LINES_UNFOLDED ? " open=\"open\"" : "");
    view_escape(&view->html, name);
    buf_addf(&view->html, "</b> (%zu lines)</summary><pre style=\"margin:4px 16px\">", count);
    for (size_t i = 0; i < count && i < LINES_SHOWN; i++) {
        const json_t *line = json_array_get(lines, i);

        if (json_is_string(line)) {
            buf_addf(&view->text, "%s\n", json_string_value(line));
            view_escape(&view->html, json_string_value(line));
            buf_addc(&view->html, '\n');
        } else {
            add_source_line(line, view);
        }
    }
    buf_adds(&view->html, "</pre>");
    if (count > LINES_SHOWN)
        view_remark(view, "%zu more lines are left out.", count - LINES_SHOWN);
    buf_adds(&view->html, "</details>\n");
}

void listing_report(const json_t *functions, const char *title, struct view *view)
{
    view_heading(view, "%s", title);
    if (!json_array_size(functions))
        view_remark(view, "There is no kernel here.");
    for (size_t i = 0; i < json_array_size(functions); i++)
        add_function(json_array_get(functions, i), view);
}
