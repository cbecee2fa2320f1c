/*
 * The program behind notebook.h. It reads one call on stdin and paints it, outside both the kernel
 * and the user's program. The picture goes to the notebook as a "display" event, or into a file.
 */
#include "base/files.h"
#include "base/text.h"
#include "events/send.h"
#include "helpers/draw/paint.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_FILE_STEM = 100 };

static void read_input(struct buf *input)
{
    char chunk[65536];

    for (size_t got; (got = fread(chunk, 1, sizeof chunk, stdin)) > 0;)
        buf_add(input, chunk, got);
}

/* Returns once the kernel has queued the picture behind the program's earlier output. */
static bool display(const struct picture *picture, struct error *err)
{
    json_t *event = event_new(JC_EVENT_DISPLAY);

    json_object_set(event, "data", picture->data);
    if (picture->caption)
        json_object_set(event, "caption", picture->caption);
    if (picture->id)
        json_object_set_new(event, "id", json_text(picture->id));
    return event_send(event, err);
}

static char *file_name(const struct picture *picture, const struct drawing *drawing)
{
    const char *rank = getenv(JC_RANK_VARIABLE);
    char *stem = picture->id ? xstrndup(picture->id, strnlen(picture->id, LONGEST_FILE_STEM))
                             : xasprintf("%.0f", drawing_number(drawing, "number"));

    for (char *at = stem; *at; at++)
        if (!text_is_name_byte(*at))
            *at = '-';

    char *name = xasprintf("picture-%s%s%s.%s", stem, rank ? "-rank-" : "", rank ? rank : "",
                           picture->extension);
    free(stem);
    return name;
}

static bool save(const struct picture *picture, const struct drawing *drawing, struct error *err)
{
    char *name = file_name(picture, drawing);
    bool is_news = !picture->id || !file_exists(name);
    bool ok = file_write(name, picture->file.data, picture->file.length) ||
              error_set_errno(err, "%s cannot be written", name);

    if (ok && is_news)
        fprintf(stderr, "%s wrote %s\n", drawing_text(drawing, "call", 0), name);
    free(name);
    return ok;
}

static void print(const struct picture *picture, const struct drawing *drawing)
{
    const char *text = json_get_text(picture->data, "text/plain", "");
    bool is_complete = drawing_number(drawing, "done") >= drawing_number(drawing, "total");

    if (drawing_field(drawing, "total", 0))
        fprintf(stderr, "\r%s%s", text, is_complete ? "\n" : "");
    else
        puts(text);
}

static bool deliver(const struct picture *picture, const struct drawing *drawing, struct error *err)
{
    if (text_equal(getenv("JUPYTER_CUDA_PICTURES"), "events"))
        return display(picture, err);
    if (picture->file.length)
        return save(picture, drawing, err);
    print(picture, drawing);
    return true;
}

int main(void)
{
    struct buf input = BUF_INIT;
    struct drawing drawing;
    struct picture picture = {0};
    struct error err = {"its data is malformed"};

    signal(SIGPIPE, SIG_IGN);
    read_input(&input);

    bool ok = drawing_read(&drawing, buf_text(&input), input.length) && paint(&drawing, &picture) &&
              deliver(&picture, &drawing, &err);
    if (!ok)
        fprintf(stderr, "Warning: %s shows nothing, because %s.\n",
                drawing.count ? drawing_text(&drawing, "call", 0) : "notebook.h", err.message);
    picture_release(&picture);
    drawing_release(&drawing);
    buf_release(&input);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
