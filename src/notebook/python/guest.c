/* Starts it, waits for it, and passes on what it shows. Leaves what to run to cells.c. */
#include "notebook/python/guest.h"

#include "base/files.h"
#include "base/installed.h"
#include "notebook/python/link.h"
#include "process/job.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

/* Python heeds an interrupt only between its own steps, which a C call can put off for ever. */
static const double STOP_PATIENCE = 3, FLOOD_PATIENCE = 20;
static const double ANSWER_LOOK = 0.02, EXIT_PATIENCE = 2;

enum { LACKS_IPYKERNEL = 3, MOST_HELD = 1 << 20 };

static const char LAUNCHER[] = "import sys; sys.path[0] = sys.argv[1]; import importlib.util as u; "
                               "u.find_spec('ipykernel') or sys.exit(3); "
                               "from jupyter_cuda.guest import main; main(*sys.argv[2:])";
static const char WIDGET[] = "application/vnd.jupyter.widget-view+json";

struct guest {
    struct loop *loop;
    char *folder;
    struct job *job;
    struct peer *peer;
    struct link *link;

    struct output *output;         /* NULL between cells */
    struct buf held[STREAM_COUNT]; /* what its threads print meanwhile */
    json_t *error;                 /* held back, since the reply may be about to repeat it */
    json_t *reply;
    struct watch prompt;
    double interrupted_at;
    bool told_of_widgets;
};

char *guest_find_python(void)
{
    const char *named = getenv("JUPYTER_CUDA_PYTHON");
    char *bin = path_parent(installed_program()), *python = path_join(bin, "python3");

    if (named && *named)
        xreplace(&python, named);
    else if (!file_is_program(python))
        xreplace(&python, "python3");
    free(bin);
    return python;
}

static bool has_overflowed(const struct guest *guest)
{
    return guest->output && guest->output->overflow && guest->output->overflow->message[0];
}

static void on_output(void *context, enum stream stream, const char *bytes, size_t length)
{
    struct guest *guest = context;
    struct buf *held = &guest->held[stream];

    if (has_overflowed(guest))
        return;
    if (guest->output) {
        guest->output->stream(guest->output, stream, bytes, length);
        return;
    }
    buf_add(held, bytes, length);
    if (held->length > 2 * MOST_HELD)
        buf_drop_front(held, held->length - MOST_HELD);
}

static void look_for_answer(void *context)
{
    struct guest *guest = context;
    struct buf line = BUF_INIT;
    enum answer answer = guest->output->answer(guest->output, &line);

    if (answer == ANSWER_PENDING)
        guest->prompt.deadline = loop_now() + ANSWER_LOOK;
    else
        guest->peer->send(guest->peer, "input_reply",
                          json_pack("{so}", "value",
                                    answer == ANSWER_LINE ? json_bytes(buf_text(&line), line.length)
                                                          : json_string("\x04")));
    buf_release(&line);
}

static void relay(struct guest *guest, const char *type, json_t *content)
{
    if (json_object_del(json_object_get(content, "data"), WIDGET) == 0 && !guest->told_of_widgets) {
        output_note(guest->output, "widgets are shown as text here. They need a Python notebook, "
                                   "with %%load_ext jupyter_cuda.");
        guest->told_of_widgets = true;
    }
    guest->output->relay(guest->output, type, json_incref(content));
}

static void release_error(struct guest *guest, bool is_shown)
{
    if (guest->error && is_shown)
        relay(guest, "error", guest->error);
    json_decref(guest->error);
    guest->error = NULL;
}

static void on_message(void *context, const char *type, json_t *content)
{
    struct guest *guest = context;
    const json_t *text = json_object_get(content, "text");

    if (text_ends(type, "_reply")) {
        release_error(guest, !text_equal(json_get_text(content, "status", ""), "error"));
        if (!text_is_among(type, "kernel_info_reply shutdown_reply"))
            guest->reply = json_incref(content);
    } else if (text_equal(type, "stream") && json_is_string(text)) {
        on_output(guest,
                  text_equal(json_get_text(content, "name", ""), "stderr") ? STREAM_ERR
                                                                           : STREAM_OUT,
                  json_string_value(text), json_string_length(text));
    } else if (guest->output && text_equal(type, "error")) {
        release_error(guest, true);
        guest->error = json_incref(content);
    } else if (guest->output &&
               text_is_among(type, "display_data update_display_data execute_result clear_output "
                                   "input_request")) {
        relay(guest, type, content);
        if (text_equal(type, "input_request"))
            guest->prompt.deadline = loop_now();
    }
}

bool guest_is_running(const struct notebook *notebook)
{
    return notebook->python.guest && !job_finished(notebook->python.guest->job);
}

/* It gets a moment to close the user's files. */
static void ask_to_exit(struct guest *guest)
{
    double deadline = loop_now() + EXIT_PATIENCE;

    guest->peer->send(guest->peer, "shutdown_request", json_pack("{sb}", "restart", 0));
    while (!job_finished(guest->job) && loop_now() < deadline)
        loop_step(guest->loop, ANSWER_LOOK);
}

static void end_guest(struct notebook *notebook)
{
    struct guest *guest = notebook->python.guest;

    job_free(guest->job);
    if (guest->peer)
        guest->peer->close(guest->peer);
    link_close(guest->link);
    loop_remove(guest->loop, &guest->prompt);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        buf_release(&guest->held[stream]);
    json_decref(guest->error);
    json_decref(guest->reply);
    folder_remove(guest->folder);
    free(guest->folder);
    free(guest);
    notebook->python.guest = NULL;
}

void guest_stop(struct notebook *notebook)
{
    if (guest_is_running(notebook))
        ask_to_exit(notebook->python.guest);
    if (notebook->python.guest)
        end_guest(notebook);
}

static bool launch(struct notebook *notebook, const char *python, struct error *err)
{
    struct guest *guest = notebook->python.guest;
    char *connection = path_join(guest->folder, "python"), *link = path_join(guest->folder, "link");
    struct strv argv = STRV_INIT;

    strv_push_all(&argv, python, "-c", LAUNCHER, NULL);
    strv_take(&argv, installed_path("python"));
    strv_push_all(&argv, connection, link, NULL);
    if ((guest->link = link_open(guest->loop, link, err)) &&
        (guest->peer = notebook->python.open_peer(guest->loop, connection, on_message, guest, err)))
        guest->job = job_start(
            guest->loop, &(struct job_spec){&argv, .on_output = on_output, .context = guest}, err);
    strv_release(&argv);
    free(link);
    free(connection);
    return guest->job;
}

static bool await_start(struct guest *guest, const char *python, struct error *err)
{
    struct error why;

    while (!(guest->peer->is_ready && link_process(guest->link)) && !job_finished(guest->job) &&
           !loop_interrupted(guest->loop))
        loop_step(guest->loop, -1);
    if (loop_interrupted(guest->loop))
        return error_set(err, "Python's start was interrupted.");
    if (!job_finished(guest->job)) {
        job_drain(guest->job);
        for (int stream = 0; stream < STREAM_COUNT; stream++)
            buf_release(&guest->held[stream]);
        return true;
    }
    if (!job_started(guest->job, &why))
        return error_set(err,
                         "Python cells need Python, and it did not start: %.1000s. Install it with "
                         "ipykernel, or name one in JUPYTER_CUDA_PYTHON.",
                         why.message);
    if (WIFEXITED(job_status(guest->job)) && WEXITSTATUS(job_status(guest->job)) == LACKS_IPYKERNEL)
        return error_set(err,
                         "Python cells need ipykernel, and %.500s lacks it. Run %%pip install "
                         "ipykernel, or name another Python in JUPYTER_CUDA_PYTHON.",
                         python);

    const struct buf *said = &guest->held[STREAM_ERR];
    return error_set(err, "%.500s could not start ipykernel:\n%s", python,
                     buf_text(said) + (said->length > 1400 ? said->length - 1400 : 0));
}

bool guest_start(struct notebook *notebook, struct error *err)
{
    if (guest_is_running(notebook))
        return true;
    guest_stop(notebook);

    char *folder = scratch_subfolder(notebook->scratch.path, err), *python = guest_find_python();
    struct guest *guest = folder ? xcalloc(1, sizeof *guest) : NULL;

    if (guest) {
        *guest = (struct guest){notebook->workspace.loop, folder,
                                .prompt = {-1, 0, 0, look_for_answer, guest}};
        notebook->python.guest = guest;
        loop_add(guest->loop, &guest->prompt);
        if (!launch(notebook, python, err) || !await_start(guest, python, err))
            end_guest(notebook);
    }
    free(python);
    return notebook->python.guest;
}

/* Returns false once Python has had its time, and is asked again. */
static bool pass_interrupt(struct guest *guest)
{
    bool is_late = guest->interrupted_at && loop_now() >= guest->interrupted_at + STOP_PATIENCE;

    if (is_late || loop_quitting(guest->loop))
        return false;
    /* To its process group, as Jupyter would. */
    kill(-link_process(guest->link), SIGINT);
    if (!guest->interrupted_at)
        guest->interrupted_at = loop_now();
    guest->prompt.deadline = 0;
    loop_set_interrupted(guest->loop, false);
    return true;
}

/* False if it has to be ended. */
static bool await_reply(struct notebook *notebook)
{
    struct guest *guest = notebook->python.guest;
    bool was_told = false;

    while (!guest->reply && !job_finished(guest->job)) {
        double left =
            guest->interrupted_at ? guest->interrupted_at + STOP_PATIENCE - loop_now() : -1;
        bool is_late = guest->interrupted_at && left <= 0;

        if (loop_interrupted(guest->loop) ||
            (has_overflowed(guest) && (!guest->interrupted_at || left < -FLOOD_PATIENCE))) {
            if (!pass_interrupt(guest))
                return false;
            continue;
        }
        if (is_late && !was_told && guest->output)
            output_note(guest->output, "Python has not stopped yet. Interrupt again to end it, "
                                       "and lose its variables.");
        was_told |= is_late;
        if (!link_serve(guest->link, notebook, guest->output))
            loop_step(guest->loop, is_late ? -1 : left);
    }
    return true;
}

static void explain_end(const struct guest *guest, struct error *err)
{
    int status = job_finished(guest->job) ? job_status(guest->job) : 0;
    char *how = !job_finished(guest->job) ? xstrdup("was ended")
                : WIFSIGNALED(status)     ? xasprintf("died (%s)", strsignal(WTERMSIG(status)))
                                          : xasprintf("exited with status %d", WEXITSTATUS(status));

    error_set(err, "Python %s. Its variables are gone, and the next Python cell starts a new one.",
              how);
    free(how);
}

json_t *guest_request(struct notebook *notebook, const char *type, json_t *content,
                      struct output *output, struct error *err)
{
    struct guest *guest = notebook->python.guest;

    guest->output = output;
    guest->interrupted_at = 0;
    for (int stream = 0; output && stream < STREAM_COUNT; stream++) {
        on_output(guest, stream, buf_text(&guest->held[stream]), guest->held[stream].length);
        buf_release(&guest->held[stream]);
    }
    guest->peer->send(guest->peer, type, content);

    json_t *reply = await_reply(notebook) ? guest->reply : NULL;
    job_drain(guest->job);
    guest->output = NULL;
    guest->reply = NULL;
    guest->prompt.deadline = 0;
    /* With no cell of Python's to take it, the interrupt is still the caller's. */
    if (guest->interrupted_at && !output)
        loop_set_interrupted(guest->loop, true);
    if (!reply) {
        explain_end(guest, err);
        end_guest(notebook);
    }
    return reply;
}

/* An expression of the request is the protocol's own way to get a value. */
json_t *guest_ask(struct notebook *notebook, const char *function, json_t *arguments)
{
    json_t *question = json_pack("{sssO}", "function", function, "arguments", arguments);
    char *inner = json_dumps(question, JSON_COMPACT);
    json_t *text = json_text(inner);
    /* A string in JSON is one in Python too. */
    char *literal = json_dumps(text, JSON_ENCODE_ANY);
    char *code = xasprintf("__import__('jupyter_cuda.guest').guest.answer(%s)", literal);
    struct error unused;
    json_t *reply = guest_is_running(notebook)
                        ? guest_request(notebook, "execute_request",
                                        json_pack("{sssbsbs{ss}}", "code", "", "silent", 1,
                                                  "stop_on_error", 0, "user_expressions", "", code),
                                        NULL, &unused)
                        : NULL;
    const json_t *value = json_object_get(json_object_get(reply, "user_expressions"), "");
    json_t *result =
        json_loads(json_get_text(json_object_get(value, "data"), "text/plain", ""), 0, NULL);

    json_decref(reply);
    free(code);
    free(literal);
    json_decref(text);
    free(inner);
    json_decref(question);
    json_decref(arguments);
    return result;
}
