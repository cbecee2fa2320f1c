/* Requests wait in a queue, since they arrive in a callback and gdb takes time. */
#include "debug/attendant.h"

#include "base/text.h"
#include "debug/messages.h"
#include "debug/scopes.h"
#include "debug/stack.h"

#include <stdlib.h>
#include <unistd.h>

struct attendant {
    struct companion companion;
    struct session session;
    struct values values;
    struct debug_client *client;
    struct debug_call *waiting;
    bool is_dismissed, has_told_of_stop, has_display;
    char *display_id;
};

static const char NOT_STOPPED[] = "No cell is stopped in the debugger.";

static const struct stop *stop_of(const struct attendant *attendant)
{
    return &attendant->session.debuggee.stop;
}

static void add_thread(const struct attendant *attendant, struct buf *out)
{
    if (stop_of(attendant)->is_on_device)
        stack_add_thread(out, &stop_of(attendant)->index);
    else
        buf_adds(out, "host code");
}

static const char *label_of(const struct attendant *attendant, const json_t *frame)
{
    const char *file = json_get_text(frame, "file", "");

    return json_get_text(json_object_get(attendant->session.debuggee.run.cells, file), "label",
                         file);
}

/* JupyterLab shows neither the thread of a stop nor its cause, so the cell does. */
static void show_in_cell(struct attendant *attendant, const char *text)
{
    struct output *output = attendant->session.debuggee.run.output;

    if (output->update && (*text || attendant->has_display))
        output->update(output, json_pack("{so}", "text/plain", json_text(text)),
                       attendant->display_id, !attendant->has_display);
    attendant->has_display |= *text != '\0';
}

static void tell_of_stop(struct attendant *attendant)
{
    const struct stop *stop = stop_of(attendant);
    const json_t *top = json_array_get(stop->frames, 0);
    struct buf text = BUF_INIT;

    buf_adds(&text, "Stopped ");
    if (top)
        buf_addf(&text, "at %s:%lld ", label_of(attendant, top), json_get_integer(top, "line", 0));
    buf_adds(&text, "in ");
    add_thread(attendant, &text);

    json_t *body =
        json_pack("{sssosisb}", "reason", stop->reason, "description", json_text(text.data),
                  "threadId", ATTENDANT_THREAD, "allThreadsStopped", true);
    buf_addf(&text, ".\n%s", buf_text(&stop->problem));
    buf_trim_end(&text);
    if (stop->doubt)
        buf_addf(&text, "\n%s", stop->doubt);
    if (stop->problem.length)
        json_object_set_new(body, "text", json_text(stop->problem.data));
    show_in_cell(attendant, text.data);
    messages_send_event(attendant->client, "stopped", body);
    attendant->has_told_of_stop = true;
    buf_release(&text);
}

static void tell_of_going_on(struct attendant *attendant)
{
    values_forget(&attendant->values);
    if (!attendant->has_told_of_stop)
        return;
    attendant->has_told_of_stop = false;
    show_in_cell(attendant, "");
    messages_send_event(
        attendant->client, "continued",
        json_pack("{sisb}", "threadId", ATTENDANT_THREAD, "allThreadsContinued", true));
}

static json_t *describe_frame(struct attendant *attendant, const json_t *frame, size_t index)
{
    struct debuggee *debuggee = &attendant->session.debuggee;
    const char *file = json_get_text(frame, "file", "");
    const char *text = json_get_text(json_object_get(debuggee->run.cells, file), "text", NULL);
    char *path = text ? sources_path_of_cell(debuggee->sources, text)
                      : xstrdup(json_get_text(frame, "path", file));
    char *name = stack_function_of(frame);
    json_t *described =
        json_pack("{sIsssIsis{ssso}}", "id", (json_int_t)index + 1, "name", name, "line",
                  (json_int_t)json_get_integer(frame, "line", 0), "column", 1, "source", "name",
                  label_of(attendant, frame), "path", json_text(path));

    free(name);
    free(path);
    return described;
}

static json_t *list_frames(struct attendant *attendant, const json_t *arguments, struct error *err)
{
    const json_t *frames = stop_of(attendant)->frames;
    size_t first = (size_t)json_get_integer(arguments, "startFrame", 0);
    size_t most = (size_t)json_get_integer(arguments, "levels", 0);
    json_t *list = json_array();

    (void)err;
    for (size_t i = first; i < json_array_size(frames) && (!most || i - first < most); i++)
        json_array_append_new(list, describe_frame(attendant, json_array_get(frames, i), i));
    return json_pack("{sosI}", "stackFrames", list, "totalFrames",
                     (json_int_t)json_array_size(frames));
}

static size_t frame_in(const json_t *arguments)
{
    return (size_t)json_get_integer(arguments, "frameId", 1) - 1;
}

static json_t *list_scopes(struct attendant *attendant, const json_t *arguments, struct error *err)
{
    return scopes_list(&attendant->values, frame_in(arguments), err);
}

static json_t *list_variables(struct attendant *attendant, const json_t *arguments,
                              struct error *err)
{
    return scopes_open(&attendant->values, json_get_integer(arguments, "variablesReference", 0),
                       err);
}

static json_t *evaluate(struct attendant *attendant, const json_t *arguments, struct error *err)
{
    return scopes_evaluate(&attendant->values, frame_in(arguments),
                           json_get_text(arguments, "expression", ""), err);
}

static json_t *list_threads(struct attendant *attendant, const json_t *arguments, struct error *err)
{
    struct buf name = BUF_INIT;

    (void)arguments, (void)err;
    if (attendant_is_stopped(attendant))
        add_thread(attendant, &name);

    json_t *body = json_pack("{s[{siss}]}", "threads", "id", ATTENDANT_THREAD, "name",
                             name.length ? name.data : "the cell");
    buf_release(&name);
    return body;
}

static json_t *pause_run(struct attendant *attendant, const json_t *arguments, struct error *err)
{
    (void)arguments;
    if (!attendant || attendant->session.state == SESSION_OVER) {
        error_set(err, "No program is running under the debugger.");
        return NULL;
    }
    session_pause(&attendant->session);
    return json_object();
}

static const struct request_kind {
    const char *command;
    json_t *(*answer)(struct attendant *attendant, const json_t *arguments, struct error *err);
    bool works_unstopped;    /* and with a NULL attendant */
    enum jc_debug_step step; /* with no `answer`, it lets the program go on */
} request_kinds[] = {
    {"stackTrace", .answer = list_frames},
    {"scopes", .answer = list_scopes},
    {"variables", .answer = list_variables},
    {"evaluate", .answer = evaluate},
    {"threads", list_threads, .works_unstopped = true},
    {"pause", pause_run, .works_unstopped = true},
    {"continue", .step = JC_STEP_NONE},
    {"next", .step = JC_STEP_OVER},
    {"stepIn", .step = JC_STEP_IN},
    {"stepOut", .step = JC_STEP_OUT},
};

static const struct request_kind *kind_of(const struct debug_call *call)
{
    for (size_t i = 0; i < COUNT_OF(request_kinds); i++)
        if (text_equal(request_kinds[i].command, messages_command(call)))
            return &request_kinds[i];
    return NULL;
}

static void serve_call(struct attendant *attendant, struct debug_call *call)
{
    const struct request_kind *kind = kind_of(call);
    struct error err;

    if (!(kind->answer && kind->works_unstopped) && !attendant_is_stopped(attendant)) {
        messages_respond(call, NULL, NOT_STOPPED);
    } else if (kind->answer) {
        messages_respond(call, kind->answer(attendant, messages_arguments(call), &err),
                         err.message);
    } else {
        messages_respond(call, json_pack("{sb}", "allThreadsContinued", true), NULL);
        tell_of_going_on(attendant);
        session_resume(&attendant->session, kind->step);
    }
}

static void serve_waiting(struct attendant *attendant)
{
    for (struct debug_call *call; (call = attendant->waiting);) {
        attendant->waiting = call->next;
        serve_call(attendant, call);
    }
}

static void leave_session(struct attendant *attendant, bool spares_program)
{
    tell_of_going_on(attendant);
    session_leave(&attendant->session, spares_program);
    serve_waiting(attendant);
    attendant->companion.holds_program = false;
    attendant->companion.has_lost_device = attendant->session.has_lost_device;
}

static double serve(struct companion *companion, const struct accompanied_run *run)
{
    struct attendant *attendant = (struct attendant *)companion;
    struct session *session = &attendant->session;
    json_t *record = session_poll(session);

    session->debuggee.log = run->log;
    if (record) {
        run->catch_up(run->context);
        session_examine(session, record);
        json_decref(record);
    }
    if (attendant->is_dismissed || session->state == SESSION_OVER)
        leave_session(attendant, true);
    if (attendant_is_stopped(attendant) && !attendant->has_told_of_stop)
        tell_of_stop(attendant);
    serve_waiting(attendant);
    companion->holds_program = attendant_is_stopped(attendant);
    companion->has_lost_device = session->has_lost_device;
    return attendant->is_dismissed && session->state != SESSION_OVER ? 0
                                                                     : session_patience(session);
}

static void leave(struct companion *companion)
{
    struct attendant *attendant = (struct attendant *)companion;

    leave_session(attendant, attendant->session.debuggee.run.program_lives_on);
}

struct attendant *attendant_new(const struct debug_run *run, struct sources *sources,
                                struct debug_client *client, struct run_plan *plan,
                                struct error *err)
{
    struct attendant *attendant = xcalloc(1, sizeof *attendant);

    if (!session_begin(&attendant->session, run, sources, &plan->env, err)) {
        free(attendant);
        return NULL;
    }
    attendant->companion = (struct companion){.serve = serve, .leave = leave};
    attendant->values.debuggee = &attendant->session.debuggee;
    attendant->client = client;
    attendant->display_id = xasprintf("status-stop-%d-%.6f", getpid(), loop_now());
    plan->companion = &attendant->companion;
    return attendant;
}

void attendant_free(struct attendant *attendant)
{
    if (!attendant)
        return;
    leave_session(attendant, false);
    session_release(&attendant->session);
    free(attendant->display_id);
    free(attendant);
}

bool attendant_take(struct attendant *attendant, struct debug_call *call)
{
    if (!kind_of(call))
        return false;
    if (!attendant || attendant->session.state == SESSION_OVER) {
        serve_call(attendant, call);
        return true;
    }

    struct debug_call **end = &attendant->waiting;
    while (*end)
        end = &(*end)->next;
    call->next = NULL;
    *end = call;
    return true;
}

bool attendant_is_stopped(const struct attendant *attendant)
{
    return attendant && attendant->session.state == SESSION_STOPPED && !attendant->is_dismissed;
}

void attendant_note_new_breakpoints(struct attendant *attendant)
{
    if (attendant)
        session_note_new_breakpoints(&attendant->session);
}

void attendant_dismiss(struct attendant *attendant)
{
    if (attendant)
        attendant->is_dismissed = true;
}
