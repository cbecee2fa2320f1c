/* Takes requests in order and sees each through busy, reply and idle. Knows nothing of CUDA. */
#include "jupyter/kernel.h"

#include "base/text.h"
#include "jupyter/history.h"
#include "jupyter/publisher.h"
#include "jupyter/requests.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Run All's later requests may still be on their way when the first fails at once. */
static const double RUN_ALL_SPREAD = 0.05;
static const double PARENT_CHECK_SECONDS = 1;

struct request {
    struct debug_call call; /* first, so that it leads here */
    struct kernel *kernel;
    struct request *next;
    struct message *message;
    enum channel channel;
    double arrived;
    bool aborted;
};

struct kernel {
    struct debug_client debug_client; /* likewise */
    struct loop *loop;
    const struct language *language;
    struct channels *channels;
    struct request *waiting, **waiting_end;
    struct publisher *publisher; /* while a cell runs */
    struct history history;
    struct flood_files flood_files;
    int execution_count;
    struct watch parent_check;
    pid_t server;
    bool server_is_parent;
};

static void publish_status(struct kernel *kernel, const struct message *parent, const char *state)
{
    channels_publish(kernel->channels, parent, "status",
                     json_pack("{ss}", "execution_state", state));
}

static json_t *usage_error(const char *text, const char *detail)
{
    struct outcome outcome = {0};

    outcome_fail(&outcome, FAILURE_USAGE, "%s%s", text, detail);
    json_t *error = outcome_reply(&outcome);
    outcome_release(&outcome);
    return error;
}

/* Marks them before the error's reply goes out, so a request sent after that is never aborted. */
static void abort_waiting(struct kernel *kernel, const struct request *failed)
{
    for (double left; (left = failed->arrived + RUN_ALL_SPREAD - loop_now()) > 0;)
        loop_step(kernel->loop, left);
    channels_receive(kernel->channels, CHANNEL_SHELL);
    for (struct request *each = kernel->waiting; each; each = each->next)
        each->aborted = text_equal(each->message->type, "execute_request");
}

static const char *queued_code(const void *queue, size_t place)
{
    for (const struct request *each = ((const struct kernel *)queue)->waiting; each;
         each = each->next)
        if (text_equal(each->message->type, "execute_request") && place-- == 0)
            return json_get_text(each->message->content, "code", "");
    return NULL;
}

/* JupyterLab and VS Code send the first, and Colab the second. */
static const char *cell_id_of(const struct message *message)
{
    return json_get_text(
        message->metadata, "cellId",
        json_get_text(json_object_get(message->metadata, "colab"), "cell_id", NULL));
}

static void run_code(struct kernel *kernel, const struct message *message, const json_t *code,
                     bool silent, struct outcome *outcome, char **result)
{
    kernel->publisher = publisher_new(&(struct publisher_spec){
        .loop = kernel->loop,
        .channels = kernel->channels,
        .request = message,
        .flood_files = &kernel->flood_files,
        .execution_count = kernel->execution_count,
        .silent = silent,
        .allow_stdin = !silent && json_get_bool(message->content, "allow_stdin", false)});
    struct execution execution = {
        .code = json_string_value(code),
        .length = json_string_length(code),
        .count = kernel->execution_count,
        .cell_id = code == json_object_get(message->content, "code") ? cell_id_of(message) : NULL,
        .metadata = message->metadata,
        .output = publisher_output(kernel->publisher),
        .queued = queued_code,
        .queue = kernel};

    kernel->language->execute(kernel->language->context, &execution, outcome);
    publisher_finish(kernel->publisher);
    xreplace(result, publisher_result(kernel->publisher));
    publisher_free(kernel->publisher);
    kernel->publisher = NULL;
}

/* Each is run as a silent cell, and its value is that cell's result. */
static json_t *evaluate_expressions(struct kernel *kernel, const struct message *message)
{
    json_t *values = json_object(), *code;
    const char *key;

    json_object_foreach(json_object_get(message->content, "user_expressions"), key, code) {
        struct outcome outcome = {0};
        char *result = NULL;

        if (json_is_string(code))
            run_code(kernel, message, code, true, &outcome, &result);
        if (!outcome.failure && !result)
            outcome_fail(&outcome, FAILURE_USAGE, "This is not an expression with a value.");
        json_object_set_new(values, key,
                            outcome.failure
                                ? outcome_reply(&outcome)
                                : json_pack("{sss{so}s{}}", "status", "ok", "data", "text/plain",
                                            json_text(result), "metadata"));
        outcome_release(&outcome);
        free(result);
    }
    return values;
}

static json_t *execute(struct kernel *kernel, const struct request *request)
{
    const struct message *message = request->message;
    const json_t *code = json_object_get(message->content, "code");
    bool silent = json_get_bool(message->content, "silent", false);
    bool store = !silent && json_get_bool(message->content, "store_history", true);
    bool is_cell = json_is_string(code) && json_string_length(code) <= LARGEST_CELL;
    struct outcome outcome = {0};
    char *result = NULL;
    json_t *reply;

    if (request->aborted)
        return json_pack("{sssi}", "status", "aborted", "execution_count", kernel->execution_count);
    kernel->execution_count += store;
    if (is_cell && !silent)
        channels_publish(
            kernel->channels, message, "execute_input",
            json_pack("{sOsi}", "code", code, "execution_count", kernel->execution_count));
    if (json_is_string(code))
        run_code(kernel, message, code, silent, &outcome, &result);
    else
        outcome_fail(&outcome, FAILURE_USAGE, "The request could not be read: %s.",
                     message->problem ? message->problem : "its code is not a string");
    if (store && is_cell)
        history_add(&kernel->history, kernel->execution_count, json_string_value(code), result);

    reply = outcome_reply(&outcome);
    if (!outcome.failure) {
        json_object_set_new(reply, "payload", json_array());
        json_object_set_new(reply, "user_expressions", evaluate_expressions(kernel, message));
    } else {
        if (!silent) {
            json_t *shown = json_copy(reply);

            json_object_del(shown, "status");
            json_object_del(shown, "exit_status");
            channels_publish(kernel->channels, message, "error", shown);
        }
        if (!silent && json_get_bool(message->content, "stop_on_error", true))
            abort_waiting(kernel, request);
    }
    json_object_set_new(reply, "execution_count", json_integer(kernel->execution_count));
    outcome_release(&outcome);
    free(result);
    return reply;
}

static json_t *tell_history(struct kernel *kernel, const struct request *request)
{
    return json_pack("{ssso}", "status", "ok", "history",
                     history_answer(&kernel->history, request->message->content));
}

static json_t *interrupt(struct kernel *kernel, const struct request *request)
{
    (void)request;
    loop_set_interrupted(kernel->loop, true);
    return json_pack("{ss}", "status", "ok");
}

/* For a restart too we simply exit: the client starts the new process. */
static json_t *shut_down(struct kernel *kernel, const struct request *request)
{
    json_t *reply = json_pack("{sssb}", "status", "ok", "restart",
                              json_get_bool(request->message->content, "restart", false));

    loop_quit(kernel->loop);
    return reply;
}

/* There are no comm targets, and the protocol's way to say so is to close at once. */
static json_t *refuse_comm(struct kernel *kernel, const struct request *request)
{
    const char *id = json_get_text(request->message->content, "comm_id", "");

    channels_publish(kernel->channels, request->message, "comm_close",
                     json_pack("{sos{}}", "comm_id", json_text(id), "data"));
    return NULL;
}

static const struct handler {
    const char *type;
    const char *reply_type;
    json_t *(*act)(struct kernel *kernel, const struct request *request);
    json_t *(*ask)(const struct language *language, const json_t *content);
    /* With neither, it is the debugger's. */
    bool never_waits; /* so it can be answered on control while a cell runs */
} handlers[] = {
    {"execute_request", "execute_reply", .act = execute},
    {"complete_request", "complete_reply", .ask = requests_complete},
    {"inspect_request", "inspect_reply", .ask = requests_inspect},
    {"is_complete_request", "is_complete_reply", .ask = requests_is_complete, .never_waits = true},
    {"kernel_info_request", "kernel_info_reply", .ask = requests_kernel_info, .never_waits = true},
    {"comm_info_request", "comm_info_reply", .ask = requests_comm_info, .never_waits = true},
    {"history_request", "history_reply", .act = tell_history, .never_waits = true},
    {"interrupt_request", "interrupt_reply", .act = interrupt, .never_waits = true},
    {"shutdown_request", "shutdown_reply", .act = shut_down, .never_waits = true},
    {"debug_request", "debug_reply", .never_waits = true},
    {"comm_open", NULL, .act = refuse_comm, .never_waits = true},
};

static const struct handler *handler_of(const struct message *message)
{
    for (size_t i = 0; i < COUNT_OF(handlers); i++)
        if (text_equal(handlers[i].type, message->type))
            return &handlers[i];
    return NULL;
}

/* The one place where a request ends. Takes over the reply, which may be NULL. */
static void finish(struct request *request, json_t *reply)
{
    struct message *message = request->message;

    if (reply)
        channels_send(request->kernel->channels, request->channel, message,
                      handler_of(message)->reply_type, reply);
    publish_status(request->kernel, message, "idle");
    message_free(message);
    free(request);
}

static void respond_to_debug_call(struct debug_call *call, json_t *response)
{
    finish((struct request *)call, response);
}

static void send_debug_event(struct debug_client *client, json_t *event)
{
    channels_publish(((struct kernel *)client)->channels, NULL, "debug_event", event);
}

/* An unknown type gets busy and idle, and no reply. */
static void serve(struct kernel *kernel, struct request *request)
{
    const struct message *message = request->message;
    const struct handler *handler = handler_of(message);

    publish_status(kernel, message, "busy");
    if (!handler) {
        finish(request, NULL);
    } else if (handler->act) {
        finish(request, handler->act(kernel, request));
    } else if (!message->content) {
        finish(request, usage_error("The request could not be read: ", message->problem));
    } else if (handler->ask) {
        finish(request, handler->ask(kernel->language, message->content));
    } else {
        request->call = (struct debug_call){message->content, &kernel->debug_client,
                                            .respond = respond_to_debug_call};
        kernel->language->debug(kernel->language->context, &request->call);
    }
}

static void on_message(void *context, enum channel channel, struct message *message)
{
    struct kernel *kernel = context;
    const struct handler *handler = handler_of(message);

    if (channel == CHANNEL_STDIN) {
        if (kernel->publisher && text_equal(message->type, "input_reply"))
            publisher_take_input(kernel->publisher, message);
        message_free(message);
        return;
    }

    struct request *request = xcalloc(1, sizeof *request);
    *request = (struct request){
        .kernel = kernel, .message = message, .channel = channel, .arrived = loop_now()};
    if (channel == CHANNEL_CONTROL && (!handler || handler->never_waits)) {
        serve(kernel, request);
    } else {
        *kernel->waiting_end = request;
        kernel->waiting_end = &request->next;
    }
}

static struct request *next_request(struct kernel *kernel)
{
    struct request *request = kernel->waiting;

    if (request && !(kernel->waiting = request->next))
        kernel->waiting_end = &kernel->waiting;
    return request;
}

/* PR_SET_PDEATHSIG will not do: it fires when the server's launching thread ends. */
static void check_parent(void *context)
{
    struct kernel *kernel = context;

    if (kernel->server_is_parent ? getppid() != kernel->server
                                 : kill(kernel->server, 0) != 0 && errno == ESRCH)
        loop_quit(kernel->loop);
    kernel->parent_check.deadline = loop_now() + PARENT_CHECK_SECONDS;
}

static void watch_server(struct kernel *kernel)
{
    const char *server = getenv("JPY_PARENT_PID");

    kernel->server = server ? (pid_t)strtol(server, NULL, 10) : 0;
    kernel->server_is_parent = kernel->server == getppid();
    kernel->parent_check = (struct watch){.fd = -1, .callback = check_parent, .context = kernel};
    /* In a container the number may mean nothing, and then there is nobody to watch. */
    if (kernel->server > 1 && (kill(kernel->server, 0) == 0 || errno != ESRCH))
        kernel->parent_check.deadline = loop_now() + PARENT_CHECK_SECONDS;
    loop_add(kernel->loop, &kernel->parent_check);
}

static void serve_until_quit(struct kernel *kernel)
{
    while (!loop_quitting(kernel->loop)) {
        loop_step(kernel->loop, kernel->waiting ? 0 : -1);
        /* Clients interrupt before every shutdown, so one with no cell running is routine. */
        loop_set_interrupted(kernel->loop, false);
        if (kernel->waiting && !loop_quitting(kernel->loop))
            serve(kernel, next_request(kernel));
    }
}

bool kernel_serve(struct loop *loop, const char *connection_file, const struct language *language,
                  struct error *err)
{
    struct kernel kernel = {
        {send_debug_event}, .loop = loop, .language = language, .waiting_end = &kernel.waiting};
    struct connection connection;

    if (connection_read(connection_file, &connection, err))
        kernel.channels = channels_open(loop, &connection, on_message, &kernel, err);
    connection_release(&connection);
    if (!kernel.channels)
        return false;

    watch_server(&kernel);
    publish_status(&kernel, NULL, "starting");
    serve_until_quit(&kernel);

    for (struct request *request; (request = next_request(&kernel)); free(request))
        message_free(request->message);
    loop_remove(loop, &kernel.parent_check);
    channels_close(kernel.channels);
    history_release(&kernel.history);
    flood_files_remove(&kernel.flood_files);
    return true;
}
