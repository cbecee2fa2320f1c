/* Reads the user's own headers. */
#include "source/compose/own_headers.h"

#include "base/files.h"
#include "source/cxx/includes.h"

#include <stdlib.h>

/* More than this is a library, and reading it for every cell would be felt. */
enum { MOST_FILES = 100, MOST_BYTES = 512 << 10 };

struct reading {
    const struct header_finder *finder;
    struct included *included;
    struct buf *out;
    size_t bytes;
};

static void add_file(struct reading *reading, const char *path);

static void add_text(struct reading *reading, const char *text, const char *folder)
{
    struct tokens tokens = tokens_read(text, strlen(text));

    for (const struct token *token = tokens.items; token->kind != TOKEN_END; token++) {
        bool quoted;
        char *name = includes_target(token, &quoted);
        char *path =
            name ? reading->finder->find(reading->finder->context, folder, name, quoted) : NULL;

        if (path) {
            buf_add(reading->out, text, (size_t)(token->text - text));
            text = token->text + token->length;
            add_file(reading, path);
        }
        free(path);
        free(name);
    }
    buf_addf(reading->out, "%s\n", text);
    tokens_release(&tokens);
}

static void add_file(struct reading *reading, const char *path)
{
    struct included *included = reading->included;
    struct buf text = BUF_INIT;

    if (included->is_cut_short || strv_contains(&included->paths, path))
        return;
    strv_push(&included->paths, path);
    file_read(path, &text);
    reading->bytes += text.length;
    included->is_cut_short = included->paths.count > MOST_FILES || reading->bytes > MOST_BYTES;
    if (!included->is_cut_short) {
        char *folder = path_parent(path);

        add_text(reading, buf_text(&text), folder);
        free(folder);
    }
    buf_release(&text);
}

void own_headers_read(const struct header_finder *finder, const struct set *includes,
                      struct included *included, struct buf *text)
{
    struct reading reading = {finder, included, text, 0};

    SET_FOREACH(includes, include) {
        char *path = finder->find(finder->context, ".", include + 1, *include == '"');

        if (path) {
            set_add(&included->found, include);
            add_file(&reading, path);
        }
        free(path);
    }
    included->contents = hash_of(buf_text(text), text->length);
}
