/* Words a long launch's progress: as a display that is updated, or as a terminal's last line. */
#include "run/progress.h"

#include "base/loop.h"
#include "base/utf8.h"
#include "report/layout/view.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A terminal's line cannot be taken back once it has wrapped. */
enum { LONGEST_NAME = 32, LONGEST_LINE = 79 };
static const double LEAST_INTERVAL = 0.2;

static void add_duration(struct buf *words, double seconds)
{
    if (seconds < 100)
        buf_addf(words, "%.0f s", fmax(1, seconds));
    else if (seconds < 100 * 60)
        buf_addf(words, "%.0f min", seconds / 60);
    else
        buf_addf(words, "%.0f h", fmin(seconds / 3600, 1e9));
}

static void add_name(struct buf *words, const char *name)
{
    size_t length = utf8_offset(name, strlen(name), LONGEST_NAME);

    for (size_t i = 0; i < length; i++)
        buf_addc(words, iscntrl((unsigned char)name[i]) ? ' ' : name[i]);
    if (name[length])
        buf_adds(words, "...");
}

static void describe(const json_t *event, const char *kernel, struct view *view)
{
    double seconds = (double)json_get_count(event, "milliseconds") / 1000;
    double blocks = (double)json_get_count(event, "blocks");
    double done = fmin((double)json_get_integer(event, "done", 0), blocks);
    struct buf words = BUF_INIT;

    if (done > 0) {
        buf_adds(&words, "blocks of ");
        add_name(&words, kernel);
        buf_adds(&words, ", about ");
        add_duration(&words, seconds * (blocks - done) / done);
        buf_adds(&words, " left");
        view_progress(view, done, blocks, words.data);
    } else {
        add_name(&words, kernel);
        buf_adds(&words, " has run for ");
        add_duration(&words, seconds);
        view_remark(view, "%s; no estimate, as %s", words.data,
                    blocks <= 1                      ? "it has one block"
                    : json_object_get(event, "done") ? "no block has ended"
                                                     : "its blocks run at once");
        buf_trim_end(&view->text);
    }
    buf_release(&words);
}

static void show_line(struct progress *progress, struct output *output, struct buf *text)
{
    /* The bar would leave no room for the words. */
    if (text->data[0] == '[')
        buf_drop_front(text, strspn(text->data, "[#.] "));
    buf_truncate(text, utf8_offset(text->data, text->length, LONGEST_LINE));
    if (progress->is_line_open)
        output->stream(output, STREAM_ERR, "\n", 1);
    progress->is_line_open = false;
    output->status(output, buf_text(text));
}

void progress_show(struct progress *progress, struct output *output, const json_t *event)
{
    const char *kernel = json_get_text(event, "kernel", NULL);
    bool is_first = !progress->display_id[0];
    struct view view = {0};

    if (!kernel)
        progress_hide(progress, output);
    if (!kernel || !(output->update || output->status) ||
        loop_now() < progress->shown_at + LEAST_INTERVAL)
        return;
    progress->is_shown = true;
    progress->shown_at = loop_now();
    if (is_first)
        snprintf(progress->display_id, sizeof progress->display_id, "progress-%d-%.6f", getpid(),
                 progress->shown_at);
    describe(event, kernel, &view);
    if (output->update)
        output->update(output, view_finish(&view), progress->display_id, is_first);
    else
        show_line(progress, output, &view.text);
    view_release(&view);
}

void progress_make_way(struct progress *progress, struct output *output, char last)
{
    if (!output->update)
        progress_hide(progress, output);
    progress->is_line_open = last != '\n';
}

/* No message takes back one display, so an empty one stays. */
void progress_hide(struct progress *progress, struct output *output)
{
    if (progress->is_shown && output->update)
        output->update(output, json_pack("{ss}", "text/plain", ""), progress->display_id, false);
    else if (progress->is_shown)
        output->status(output, NULL);
    progress->is_shown = false;
}
