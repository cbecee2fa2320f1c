/* Tells the user's own code from libraries' in a backtrace, and finds its text. */
#include "notebook/state/frames.h"

#include "base/files.h"
#include "notebook/state/state.h"
#include "toolchain/library_header.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_SOURCE_LINE = 200 };

static void add_source(json_t *frame, const char *text)
{
    text = text_line(text, json_get_integer(frame, "line", 1));
    text += strspn(text, " \t");

    size_t length = strcspn(text, "\r\n");
    if (length && length <= LONGEST_SOURCE_LINE)
        json_object_set_new(frame, "source", json_bytes(text, length));
}

/* Generated files are gone by now, which is what keeps them from counting as the user's. */
static bool annotate_file(const struct notebook *notebook, json_t *frame, const char *file)
{
    char *path = realpath(file, NULL), *here = getcwd(NULL, 0);
    struct buf text = BUF_INIT;
    bool is_own = path && !library_header_is_at(path) && file_read(path, &text);

    if (is_own) {
        const char *relative = here ? path_below(path, here) : NULL;

        if (path_below(path, notebook->scratch.path))
            relative = path_name(path);
        json_object_set_new(frame, "file", json_text(relative ? relative : path));
        json_object_set_new(frame, "path", json_text(path));
        add_source(frame, buf_text(&text));
    }
    buf_release(&text);
    free(here);
    free(path);
    return is_own;
}

void frames_annotate(void *context, json_t *frame)
{
    const struct notebook *notebook = context;
    const char *file = json_get_text(frame, "file", "");
    const struct label *label = labels_find(&notebook->labels, path_name(file));

    if (label) {
        json_object_set_new(frame, "file", json_string(label->name.text));
        add_source(frame, label->text);
    }
    json_object_set_new(frame, "own", json_boolean(label || annotate_file(notebook, frame, file)));
}

bool frames_read_text(const struct notebook *notebook, const json_t *frame, struct buf *text)
{
    const char *file = json_get_text(frame, "file", "");
    const struct label *label = labels_find(&notebook->labels, file);

    if (label)
        buf_adds(text, label->text);
    return label || file_read(json_get_text(frame, "path", file), text);
}
