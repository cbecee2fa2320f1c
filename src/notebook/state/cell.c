/* One cell while it runs. Everything that it shows passes through here. */
#include "notebook/state/cell.h"

#include <stdlib.h>

static void on_stream(struct output *output, enum stream stream, const char *bytes, size_t length)
{
    struct cell *cell = (struct cell *)output;
    struct buf text = BUF_INIT;

    if (!length || cell->muted.streams[stream])
        return;
    /* A program prints its cell's name wherever it prints __FILE__, and so does a script. */
    buf_add(&text, bytes, length);
    if (cell->hidden_folder) {
        char *path = xasprintf("%s/%s", cell->hidden_folder, cell->name.text);

        buf_replace(&text, path, cell->name.text);
        free(path);
    }
    labels_apply(&cell->notebook->labels, &text);
    cell->client->stream(cell->client, stream, text.data, text.length);
    if (stream == STREAM_ERR)
        cell->stderr_line_open = bytes[length - 1] != '\n';
    buf_release(&text);
}

static struct output *client_of(struct output *output)
{
    return ((struct cell *)output)->client;
}

static void on_display(struct output *output, json_t *data, bool is_result)
{
    if (((struct cell *)output)->muted.displays)
        json_decref(data);
    else
        client_of(output)->display(client_of(output), data, is_result);
}

static void on_update(struct output *output, json_t *data, const char *id, bool is_first)
{
    client_of(output)->update(client_of(output), data, id, is_first);
}

static bool is_congested(struct output *output)
{
    return client_of(output)->congested(client_of(output));
}

static void on_ask(struct output *output)
{
    client_of(output)->ask(client_of(output));
}

static enum answer on_answer(struct output *output, struct buf *line)
{
    return client_of(output)->answer(client_of(output), line);
}

void cell_begin(struct cell *cell, struct notebook *notebook, const struct execution *execution,
                const char *text, const char *label, struct outcome *outcome)
{
    *cell = (struct cell){
        .output = {on_stream, on_display, is_congested, execution->output->input, on_ask, on_answer,
                   execution->output->update ? on_update : NULL, execution->output->overflow, NULL},
        .client = execution->output,
        .notebook = notebook,
        .outcome = outcome,
        .name = labels_add(&notebook->labels, text, label),
        .id = execution->cell_id,
    };
}

void cell_end(struct cell *cell)
{
    labels_apply(&cell->notebook->labels, &cell->outcome->text);
    labels_apply(&cell->notebook->labels, &cell->outcome->summary);
    labels_keep(&cell->notebook->labels, definitions_come_from, &cell->notebook->definitions);
}

void cell_warn(struct cell *cell, const char *text)
{
    struct buf lines = BUF_INIT;

    if (!*text)
        return;
    buf_addf(&lines, "%s%s", cell->stderr_line_open ? "\n" : "", text);
    buf_trim_end(&lines);
    buf_addc(&lines, '\n');
    on_stream(&cell->output, STREAM_ERR, lines.data, lines.length);
    buf_release(&lines);
}

void cell_note(struct cell *cell, const char *format, ...)
{
    struct buf note = BUF_INIT;
    va_list arguments;

    buf_adds(&note, "Note: ");
    va_start(arguments, format);
    buf_vaddf(&note, format, arguments);
    va_end(arguments);
    cell_warn(cell, note.data);
    buf_release(&note);
}

void cell_notes(struct cell *cell, const struct strv *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        cell_note(cell, "%s", notes->items[i]);
}

void cell_say(struct cell *cell, const char *format, ...)
{
    struct buf text = BUF_INIT;
    va_list arguments;

    va_start(arguments, format);
    buf_vaddf(&text, format, arguments);
    va_end(arguments);
    buf_trim_end(&text);
    labels_apply(&cell->notebook->labels, &text);
    on_display(&cell->output, json_pack("{so}", "text/plain", json_text(text.data)), false);
    buf_release(&text);
}

bool cell_usage_error(struct cell *cell, const char *format, ...)
{
    struct buf text = BUF_INIT;
    va_list arguments;

    va_start(arguments, format);
    buf_vaddf(&text, format, arguments);
    va_end(arguments);
    outcome_fail(cell->outcome, FAILURE_USAGE, "%s", text.data);
    buf_release(&text);
    return false;
}

bool cell_interrupted(struct cell *cell)
{
    return outcome_fail(cell->outcome, FAILURE_INTERRUPT, "The cell was interrupted.");
}

void cell_show_and_forgive(struct cell *cell)
{
    struct buf shown = BUF_INIT;

    struct muting muted = cell->muted;

    cell->muted = (struct muting){0};
    outcome_show(cell->outcome, &shown);
    cell_warn(cell, shown.data);
    cell->muted = muted;
    outcome_release(cell->outcome);
    buf_release(&shown);
}

bool cell_probe_machine(struct cell *cell)
{
    return machine_probe(&cell->notebook->machine, &cell->notebook->workspace) ||
           cell_interrupted(cell);
}
