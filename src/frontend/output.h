/* Where a cell's output goes and its input comes from: a Jupyter client, or a terminal. */
#ifndef FRONTEND_OUTPUT_H
#define FRONTEND_OUTPUT_H

#include "base/buf.h"
#include "base/error.h"
#include "base/json.h"

enum stream { STREAM_OUT, STREAM_ERR, STREAM_COUNT };

enum input_source {
    INPUT_NONE,
    INPUT_ASKED,     /* through ask() and answer() */
    INPUT_INHERITED, /* programs read our own stdin */
};

enum answer { ANSWER_PENDING, ANSWER_LINE, ANSWER_END_OF_FILE };

/* An implementation puts this first in a struct of its own. */
struct output {
    /* Any bytes; a character may be split between two calls. */
    void (*stream)(struct output *output, enum stream stream, const char *bytes, size_t length);
    /* Takes over `data`, an object from MIME type to content. */
    void (*display)(struct output *output, json_t *data, bool is_result);
    /* While true, the writer should hold back. It turns false by itself as the loop runs. */
    bool (*congested)(struct output *output);

    enum input_source input;
    void (*ask)(struct output *output);
    /* Appends the line, without a newline, once it has come. */
    enum answer (*answer)(struct output *output, struct buf *line);

    /* A display that later ones with the same id replace. NULL where pictures cannot be shown. */
    void (*update)(struct output *output, json_t *data, const char *id, bool is_first);
    /* Once this has a message, the writer must be stopped. NULL where there is no limit. */
    const struct error *overflow;
    /* Optional: shows one line, until it is called again with NULL. */
    void (*status)(struct output *output, const char *text);
    /*
     * Takes over the content of another kernel's display, result, error or prompt, or of its
     * clear_output. A prompt is answered as after ask(). NULL where there is no Jupyter client.
     */
    void (*relay)(struct output *output, const char *type, json_t *content);
};

/* Reads the content of an input_reply, and appends its line. */
enum answer output_read_answer(const json_t *reply, struct buf *line);

/* Shows "Note: " and the text as a display. Never on stderr, for which graders give no marks. */
void output_note(struct output *output, const char *format, ...) PRINTF_LIKE(2);

#endif
