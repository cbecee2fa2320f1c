/* One cell while it runs. Everything that it shows passes through here. */
#include "notebook/state/cell.h"

#include "source/compose/graded/renaming.h"

#include <stdlib.h>
#include <string.h>

static void write_for_test(struct cell *cell, const char *bytes, size_t length)
{
    struct buf text = BUF_INIT;

    buf_add(&text, bytes, length);
    renaming_remove_marks(&text);
    relabeler_write(&cell->relabeler, STREAM_OUT, text.data, text.length);
    buf_release(&text);
}

static void use_users_words(const struct cell *cell, struct buf *text)
{
    labels_apply(&cell->notebook->labels, text);
    if (cell->is_test)
        renaming_remove_marks(text);
}

static void on_stream(struct output *output, enum stream stream, const char *bytes, size_t length)
{
    struct cell *cell = (struct cell *)output;

    if (!length || cell->muted.streams[stream])
        return;
    if (cell->is_test)
        write_for_test(cell, bytes, length);
    else
        relabeler_write(&cell->relabeler, stream, bytes, length);
    if (stream == STREAM_ERR)
        cell->stderr_line_open = bytes[length - 1] != '\n';
}

static struct output *client_of(struct output *output)
{
    return ((struct cell *)output)->client;
}

/* Takes over `data` if it is not to be shown, and otherwise puts the labels into it. */
static bool prepare_display(struct cell *cell, json_t *data)
{
    const char *type;
    json_t *content;

    if (cell->muted.displays) {
        json_decref(data);
        return false;
    }
    json_object_foreach(data, type, content) {
        struct buf text = BUF_INIT;

        if (!json_is_string(content) ||
            !(cell->is_test || cell_name_find(json_string_value(content))))
            continue;
        buf_add(&text, json_string_value(content), json_string_length(content));
        use_users_words(cell, &text);
        json_object_set_new(data, type, json_bytes(text.data, text.length));
        buf_release(&text);
    }
    relabeler_flush(&cell->relabeler);
    return true;
}

static void on_display(struct output *output, json_t *data, bool is_result)
{
    struct cell *cell = (struct cell *)output;

    /* An empty result is how jc_test.h says that main has returned. */
    if (cell->is_test && is_result && !*json_get_text(data, "text/plain", ""))
        json_decref(data);
    else if (prepare_display(cell, data))
        cell->client->display(cell->client, data, is_result && !cell->is_test);
}

static void on_update(struct output *output, json_t *data, const char *id, bool is_first)
{
    if (prepare_display((struct cell *)output, data))
        client_of(output)->update(client_of(output), data, id, is_first);
}

static void on_status(struct output *output, const char *text)
{
    relabeler_flush(&((struct cell *)output)->relabeler);
    client_of(output)->status(client_of(output), text);
}

static bool is_congested(struct output *output)
{
    return client_of(output)->congested(client_of(output));
}

static void on_ask(struct output *output)
{
    relabeler_flush(&((struct cell *)output)->relabeler);
    client_of(output)->ask(client_of(output));
}

static enum answer on_answer(struct output *output, struct buf *line)
{
    return client_of(output)->answer(client_of(output), line);
}

static void on_relay(struct output *output, const char *type, json_t *content)
{
    struct cell *cell = (struct cell *)output;

    relabeler_flush(&cell->relabeler);
    if (cell->muted.displays && !text_equal(type, "input_request"))
        json_decref(content);
    else
        cell->client->relay(cell->client, type, content);
}

bool cell_is_readable(const char *code, size_t size, struct outcome *outcome)
{
    size_t length = strlen(code);
    int line = 1;

    if (size > LARGEST_CELL)
        return outcome_fail(outcome, FAILURE_USAGE, "This cell is larger than the limit of %d MB.",
                            LARGEST_CELL >> 20);
    if (length == size)
        return true;
    if (text_starts(code, "\xFF\xFE") || text_starts(code, "\xFE\xFF"))
        return outcome_fail(outcome, FAILURE_USAGE, "This text is UTF-16. Save it as UTF-8.");
    for (size_t at = 0; at < length; at++)
        line += code[at] == '\n';
    return outcome_fail(outcome, FAILURE_USAGE, "Line %d holds a NUL character. Delete it.", line);
}

void cell_begin(struct cell *cell, struct notebook *notebook, const struct execution *execution,
                const char *text, const char *label, struct outcome *outcome)
{
    *cell = (struct cell){
        .output = {on_stream, on_display, is_congested, execution->output->input, on_ask, on_answer,
                   execution->output->update ? on_update : NULL, execution->output->overflow,
                   execution->output->status ? on_status : NULL,
                   execution->output->relay ? on_relay : NULL},
        .client = execution->output,
        .notebook = notebook,
        .outcome = outcome,
        .name = labels_add(&notebook->labels, text, label),
        .id = execution->cell_id,
        .count = execution->count,
    };
    relabeler_begin(&cell->relabeler, notebook->workspace.loop, &notebook->labels, cell->client);
}

static bool is_still_named(const void *context, const char *cell_name)
{
    const struct notebook *notebook = context;

    return set_has(&notebook->live.cells, cell_name) ||
           set_has(&notebook->python.files, cell_name) ||
           definitions_come_from(&notebook->definitions, cell_name) ||
           answers_come_from(&notebook->answers, cell_name);
}

void cell_end(struct cell *cell)
{
    relabeler_end(&cell->relabeler);
    use_users_words(cell, &cell->outcome->text);
    use_users_words(cell, &cell->outcome->summary);
}

void cell_drop_old_labels(struct notebook *notebook)
{
    labels_keep(&notebook->labels, is_still_named, notebook);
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

void cell_warn_of(struct cell *cell, const struct strv *warnings)
{
    for (size_t i = 0; i < warnings->count; i++) {
        char *text = xasprintf("Warning: %s", warnings->items[i]);

        cell_warn(cell, text);
        free(text);
    }
}

void cell_note(struct cell *cell, const char *format, ...)
{
    struct buf note = BUF_INIT;
    va_list arguments;

    va_start(arguments, format);
    buf_vaddf(&note, format, arguments);
    va_end(arguments);
    output_note(&cell->output, "%s", buf_text(&note));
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
    on_display(&cell->output, json_pack("{so}", "text/plain", json_text(text.data)), false);
    buf_release(&text);
}

void cell_show(struct cell *cell, struct view *view)
{
    on_display(&cell->output, view_finish(view), false);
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
