/* From a cell to a request for the guest, and from its reply to the outcome. */
#include "notebook/python/cells.h"

#include "notebook/python/guest.h"
#include "notebook/python/mix_ups.h"
#include "notebook/state/python_host.h"
#include "source/cell/characters.h"

#include <stdlib.h>
#include <string.h>

static const char COLAB_ADVICE[] =
    "google.colab exists only on Colab. Here, files are already on this machine: open them by "
    "their path, upload and download them in JupyterLab's file browser, and show an image with "
    "matplotlib or IPython.display. In place of userdata, use os.environ.\n";

/* Python's line numbers are then the cell's. IPython would drop blank lines, but not comments. */
static char *at_its_lines(const struct cell *cell, struct cursor code)
{
    const char *text = labels_find(&cell->notebook->labels, cell->name.text)->text;
    const char *first = code.at + strspn(code.at, " \t\n");
    /* The lines of a string in triple quotes would pass for code. */
    char *clean = strstr(code.at, "\"\"\"") || strstr(code.at, "'''")
                      ? xstrdup(code.at)
                      : characters_plain_spaces_in_code(code.at);
    struct buf source = BUF_INIT;

    /* A cell magic has to come first, and so does an indentation that all lines share. */
    for (int line = 1; line < code.line && *first != '%' && !strchr(" \t", *code.at); line++) {
        const char *above = text_line(text, line);

        buf_addf(&source, "%s%.*s\n", *above == '#' ? "" : "# ", (int)strcspn(above, "\n"), above);
    }
    buf_adds(&source, clean);
    free(clean);
    return buf_detach(&source);
}

static void take_error(struct cell *cell, const json_t *reply, const char *code)
{
    const char *name = json_get_text(reply, "ename", "Error");
    const json_t *lines = json_object_get(reply, "traceback");
    struct buf text = BUF_INIT;

    for (size_t i = 0; i < json_array_size(lines); i++)
        if (json_is_string(json_array_get(lines, i)))
            buf_addf(&text, "%s\n", json_string_value(json_array_get(lines, i)));
    if (!text.length)
        buf_addf(&text, "%s: %s\n", name, json_get_text(reply, "evalue", ""));
    if (text_equal(name, "ModuleNotFoundError") && strstr(code, "google.colab") &&
        strstr(json_get_text(reply, "evalue", ""), "'google"))
        buf_addf(&text, "\n%s", COLAB_ADVICE);
    if (text_equal(name, "NameError"))
        mix_ups_explain_name_error(cell->notebook, json_get_text(reply, "evalue", ""), &text);
    outcome_fail(cell->outcome,
                 text_equal(name, "KeyboardInterrupt") ? FAILURE_INTERRUPT : FAILURE_PYTHON, "%s",
                 text.data);
    cell->outcome->raised = json_pack("{soso}", "ename", json_text(name), "evalue",
                                      json_text(json_get_text(reply, "evalue", "")));
    buf_release(&text);
}

/* What name? shows, and exit(). Returns whether the latter was called. */
static bool take_payloads(struct cell *cell, const json_t *payloads)
{
    bool exits = false;

    for (size_t i = 0; i < json_array_size(payloads); i++) {
        const json_t *payload = json_array_get(payloads, i);
        const char *source = json_get_text(payload, "source", "");

        if (text_equal(source, "page") && json_is_object(json_object_get(payload, "data")))
            cell->output.display(&cell->output, json_incref(json_object_get(payload, "data")),
                                 false);
        if (text_equal(source, "set_next_input"))
            cell_say(cell, "%s", json_get_text(payload, "text", ""));
        exits |= text_equal(source, "ask_exit");
    }
    return exits;
}

static void take_reply(struct cell *cell, const json_t *reply, const char *code)
{
    struct notebook *notebook = cell->notebook;
    const struct error *overflow = cell->output.overflow;

    if (overflow && overflow->message[0])
        outcome_fail(cell->outcome, FAILURE_OUTPUT, "%s", overflow->message);
    else if (!text_equal(json_get_text(reply, "status", ""), "ok"))
        take_error(cell, reply, code);

    json_t *host = guest_ask(notebook, "end_cell", json_object());
    python_host_follow(notebook, host);
    json_decref(host);
    if (take_payloads(cell, json_object_get(reply, "payload"))) {
        guest_stop(notebook);
        cell_note(cell, "Python has ended, and the next Python cell starts a new one.");
    }
}

static bool start(struct cell *cell)
{
    struct notebook *notebook = cell->notebook;
    struct error err;

    if (!cell->may_run_python)
        return cell_usage_error(cell, "Python cells run only in the CUDA C kernel's own cells.");
    if (notebook->python.guest && !guest_is_running(notebook))
        cell_warn(cell, "Python has ended since its last cell, so its variables are gone.");
    if (guest_start(notebook, &err))
        return true;
    return loop_interrupted(notebook->workspace.loop) ? cell_interrupted(cell)
                                                      : cell_usage_error(cell, "%s", err.message);
}

bool python_cell_run(struct cell *cell, struct cursor code)
{
    struct notebook *notebook = cell->notebook;
    struct loop *loop = notebook->workspace.loop;
    struct error err = {"Python has ended, so its variables are gone."};

    if (!start(cell))
        return false;
    json_decref(
        guest_ask(notebook, "begin_cell",
                  json_pack("{sosisI}", "host", python_host_describe(), "count", cell->count,
                            "revision", (json_int_t)notebook->python.revision)));
    if (loop_interrupted(loop))
        return cell_interrupted(cell);

    char *source = at_its_lines(cell, code);
    json_t *reply = guest_is_running(notebook)
                        ? guest_request(notebook, "execute_request",
                                        json_pack("{sosbsbsb}", "code", json_text(source), "silent",
                                                  0, "stop_on_error", 0, "allow_stdin",
                                                  cell->output.input == INPUT_ASKED),
                                        &cell->output, &err)
                        : NULL;

    if (reply)
        take_reply(cell, reply, source);
    else
        outcome_fail(cell->outcome, loop_interrupted(loop) ? FAILURE_INTERRUPT : FAILURE_CRASH,
                     "%s", err.message);
    json_decref(reply);
    free(source);
    return !cell->outcome->failure;
}

char *python_cell_expand(struct cell *cell, const char *line)
{
    json_t *answer =
        cell->may_run_python && strpbrk(line, "${")
            ? guest_ask(cell->notebook, "expand", json_pack("{so}", "line", json_text(line)))
            : NULL;
    char *expanded = xstrdup(json_get_text(answer, "line", line));

    json_decref(answer);
    return expanded;
}
