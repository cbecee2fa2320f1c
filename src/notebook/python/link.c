/* What is run writes back to the guest, so that Python can capture it, and keeps its order. */
#include "notebook/python/link.h"

#include "base/files.h"
#include "base/utf8.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { BACKLOG_LIMIT = 1 << 20 };

struct link {
    struct output output;
    struct loop *loop;
    struct watch listener, socket;
    pid_t process;
    struct buf received, unsent, split_characters[STREAM_COUNT];
};

static void transfer(void *context)
{
    struct link *link = context;
    char bytes[65536];
    ssize_t count;

    while ((count = read(link->socket.fd, bytes, sizeof bytes)) > 0)
        buf_add(&link->received, bytes, (size_t)count);
    if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
        file_close(&link->socket.fd);
        buf_release(&link->unsent);
    }
    if (link->unsent.length &&
        (count = send(link->socket.fd, link->unsent.data, link->unsent.length, MSG_NOSIGNAL)) > 0)
        buf_drop_front(&link->unsent, (size_t)count);
    link->socket.events = POLLIN | (link->unsent.length ? POLLOUT : 0);
}

static void on_connection(void *context)
{
    struct link *link = context;
    struct ucred peer;

    link->socket.fd = accept4(link->listener.fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (getsockopt(link->socket.fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) != 0)
        return;
    link->process = peer.pid;
    file_close(&link->listener.fd);
}

/* Takes over `content`. */
static void send_message(struct link *link, const char *type, json_t *content)
{
    json_t *message = json_pack("{ssso}", "msg_type", type, "content", content);

    json_add_line(&link->unsent, message);
    json_decref(message);
    transfer(link);
}

/* Takes the first whole line, if it is a message of that type. */
static json_t *take_message(struct link *link, const char *type)
{
    const char *start = buf_text(&link->received), *end = strchr(start, '\n');
    json_t *message = end ? json_loadb(start, (size_t)(end - start), JSON_ALLOW_NUL, NULL) : NULL;
    const char *found = json_get_text(message, "msg_type", "");

    /* An answer that came too late for its prompt is dropped. */
    if (end && (text_equal(found, type) || !text_equal(found, "execute_request")))
        buf_drop_front(&link->received, (size_t)(end + 1 - start));
    if (text_equal(found, type))
        return message;
    json_decref(message);
    return NULL;
}

static void send_text(struct link *link, enum stream stream, size_t length)
{
    struct buf *text = &link->split_characters[stream];

    if (!length)
        return;
    send_message(link, "stream",
                 json_pack("{ssso}", "name", stream == STREAM_OUT ? "stdout" : "stderr", "text",
                           json_bytes(text->data, length)));
    buf_drop_front(text, length);
}

static void on_stream(struct output *output, enum stream stream, const char *bytes, size_t length)
{
    struct link *link = (struct link *)output;
    struct buf *text = &link->split_characters[stream];

    buf_add(text, bytes, length);
    send_text(link, stream, text->length - utf8_incomplete_tail(text->data, text->length));
}

static void on_display(struct output *output, json_t *data, bool is_result)
{
    (void)is_result;
    send_message((struct link *)output, "display_data",
                 json_pack("{sos{}}", "data", data, "metadata"));
}

static void on_update(struct output *output, json_t *data, const char *id, bool is_first)
{
    send_message((struct link *)output, is_first ? "display_data" : "update_display_data",
                 json_pack("{sos{}s{so}}", "data", data, "metadata", "transient", "display_id",
                           json_text(id)));
}

static bool is_congested(struct output *output)
{
    return ((struct link *)output)->unsent.length > BACKLOG_LIMIT;
}

static void on_ask(struct output *output)
{
    send_message((struct link *)output, "input_request", json_pack("{ss}", "prompt", ""));
}

static enum answer on_answer(struct output *output, struct buf *line)
{
    json_t *reply = take_message((struct link *)output, "input_reply");
    enum answer answer =
        reply ? output_read_answer(json_object_get(reply, "content"), line) : ANSWER_PENDING;

    json_decref(reply);
    return answer;
}

struct link *link_open(struct loop *loop, const char *path, struct error *err)
{
    struct link *link = xcalloc(1, sizeof *link);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

    *link = (struct link){
        {on_stream, on_display, is_congested, INPUT_ASKED, on_ask, on_answer, .update = on_update},
        loop,
        .listener = {listener, POLLIN, 0, on_connection, link},
        .socket = {-1, POLLIN, 0, transfer, link}};
    strncpy(address.sun_path, path, sizeof address.sun_path - 1);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) != 0 ||
        listen(listener, 1) != 0) {
        error_set_errno(err, "cannot open a socket in the temporary folder");
        link_close(link);
        return NULL;
    }
    loop_add(loop, &link->listener);
    loop_add(loop, &link->socket);
    return link;
}

void link_close(struct link *link)
{
    if (!link)
        return;
    loop_remove(link->loop, &link->listener);
    loop_remove(link->loop, &link->socket);
    file_close(&link->listener.fd);
    file_close(&link->socket.fd);
    buf_release(&link->received);
    buf_release(&link->unsent);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        buf_release(&link->split_characters[stream]);
    free(link);
}

pid_t link_process(const struct link *link)
{
    return link->process;
}

bool link_serve(struct link *link, struct notebook *notebook, const struct output *outer)
{
    json_t *request = take_message(link, "execute_request");
    const json_t *code = json_object_get(json_object_get(request, "content"), "code");
    struct outcome outcome = {0};

    if (!request)
        return false;
    link->output.overflow = outer ? outer->overflow : NULL;
    send_message(link, "status", json_pack("{ss}", "execution_state", "busy"));
    notebook->python.serve(notebook,
                           &(struct execution){json_is_string(code) ? json_string_value(code) : "",
                                               json_string_length(code),
                                               .metadata = json_object_get(request, "metadata"),
                                               .output = &link->output},
                           &outcome);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        send_text(link, stream, link->split_characters[stream].length);
    send_message(link, "execute_reply", outcome_reply(&outcome));
    send_message(link, "status", json_pack("{ss}", "execution_state", "idle"));
    /* Python raises it from here on. */
    if (outcome.failure == FAILURE_INTERRUPT)
        loop_set_interrupted(link->loop, false);
    outcome_release(&outcome);
    json_decref(request);
    return true;
}
