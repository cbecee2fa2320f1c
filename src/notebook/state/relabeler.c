/* Replaces cell names in output that comes in pieces. */
#include "notebook/state/relabeler.h"

#include "base/files.h"

#include <stdlib.h>
#include <string.h>

/* Much ordinary output ends in a "c", and must not wait for more that may never come. */
static const double PATIENCE = 0.5;

/* The length of the longest end of `text` with which `name` starts. */
static size_t started_length(const struct buf *text, const char *name)
{
    size_t length = strlen(name) - 1 < text->length ? strlen(name) - 1 : text->length;

    while (length && memcmp(text->data + text->length - length, name, length) != 0)
        length--;
    return length;
}

static size_t length_to_hold(const struct relabeler *relabeler, const struct buf *text)
{
    size_t longest = relabeler->script ? started_length(text, relabeler->script) : 0;

    for (size_t i = 0; i < relabeler->labels->count; i++) {
        size_t length = started_length(text, relabeler->labels->items[i].name.text);

        longest = length > longest ? length : longest;
    }
    return longest;
}

static void pass_on(struct relabeler *relabeler, enum stream stream, size_t length)
{
    struct buf *held = &relabeler->held[stream];

    if (length)
        relabeler->client->stream(relabeler->client, stream, held->data, length);
    buf_drop_front(held, length);
}

/* What has come as far as "cell-" is too like a name to be let go. */
static void pass_on_if_unlikely(struct relabeler *relabeler, enum stream stream)
{
    if (!strstr(buf_text(&relabeler->held[stream]), CELL_NAME_PREFIX))
        pass_on(relabeler, stream, relabeler->held[stream].length);
}

static void lose_patience(void *relabeler)
{
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        pass_on_if_unlikely(relabeler, stream);
}

void relabeler_begin(struct relabeler *relabeler, struct loop *loop, const struct labels *labels,
                     struct output *client)
{
    *relabeler = (struct relabeler){
        loop, client, labels, .timer = {.fd = -1, .callback = lose_patience, .context = relabeler}};
    loop_add(loop, &relabeler->timer);
}

void relabeler_write(struct relabeler *relabeler, enum stream stream, const char *bytes,
                     size_t length)
{
    struct buf *text = &relabeler->held[stream];

    pass_on_if_unlikely(relabeler, stream == STREAM_OUT ? STREAM_ERR : STREAM_OUT);
    buf_add(text, bytes, length);
    if (relabeler->script)
        buf_replace(text, relabeler->script, path_name(relabeler->script));
    labels_apply(relabeler->labels, text);
    pass_on(relabeler, stream, text->length - length_to_hold(relabeler, text));
    if (text->length)
        relabeler->timer.deadline = loop_now() + PATIENCE;
}

void relabeler_flush(struct relabeler *relabeler)
{
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        pass_on(relabeler, stream, relabeler->held[stream].length);
}

void relabeler_end(struct relabeler *relabeler)
{
    relabeler_flush(relabeler);
    loop_remove(relabeler->loop, &relabeler->timer);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        buf_release(&relabeler->held[stream]);
    free(relabeler->script);
}
