/* One request at a time. Nothing is signed, since only we can reach the sockets. */
#include "jupyter/client.h"

#include "base/files.h"
#include "base/text.h"
#include "base/utf8.h"
#include "jupyter/channels.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <zmq.h>

static const double GREETING_INTERVAL = 0.1, LONGEST_TURN = 0.01;

enum { RETRY_MS = 10 };
/* Counted from a message's delimiter. */
enum { HEADER = 2, PARENT, CONTENT = 5 };

/* The first three are those that we use. */
static const char *const ports[] = {"shell_port", "iopub_port", "stdin_port", "control_port",
                                    "hb_port"};
enum { SHELL, IOPUB, STDIN, SOCKET_COUNT };

struct client {
    struct peer peer;
    struct loop *loop;
    struct wire *wire;
    void *zmq, *sockets[SOCKET_COUNT];
    struct watch watches[SOCKET_COUNT], greeting;
    peer_handler *handler;
    void *context;

    char *request_id, *reply_type;
    json_t *reply; /* held until its output has come too */
    bool is_idle;
};

static json_t *parse(const struct buf *frame)
{
    struct buf valid = BUF_INIT;

    utf8_repair(&valid, buf_text(frame), frame->length);

    json_t *value = json_loadb(buf_text(&valid), valid.length, JSON_ALLOW_NUL, NULL);
    /* Python's integers have no limit. */
    if (!value)
        value = json_loadb(buf_text(&valid), valid.length, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL,
                           NULL);
    buf_release(&valid);
    return value;
}

static void send_message(struct peer *peer, const char *type, json_t *content)
{
    struct client *client = (struct client *)peer;
    int socket = text_equal(type, "input_reply") ? STDIN : SHELL;
    struct frames frames = {0};

    wire_encode(client->wire, NULL, type, content, &frames);
    if (socket == SHELL) {
        json_t *header = parse(&frames.items[HEADER]);

        xreplace(&client->request_id, json_get_text(header, "msg_id", ""));
        json_decref(client->reply);
        client->reply = NULL;
        client->is_idle = false;
        json_decref(header);
    }
    for (size_t i = 0; i < frames.count; i++)
        while (zmq_send(client->sockets[socket], buf_text(&frames.items[i]), frames.items[i].length,
                        ZMQ_DONTWAIT | (i + 1 < frames.count ? ZMQ_SNDMORE : 0)) < 0 &&
               errno == EINTR)
            continue;
    frames_release(&frames);
    /* Any use of a socket can swallow its descriptor's signal. */
    client->watches[socket].deadline = loop_now();
}

static void take(struct client *client, int socket, const char *type, bool is_ours, json_t *content)
{
    if (socket == SHELL && is_ours) {
        xreplace(&client->reply_type, type);
        client->reply = json_incref(content);
    } else if (text_equal(type, "status")) {
        client->is_idle |=
            is_ours && text_equal(json_get_text(content, "execution_state", ""), "idle");
        client->peer.is_ready = true;
    } else if (socket != SHELL) {
        client->handler(client->context, type, content);
    }
    if (client->reply && client->is_idle) {
        json_t *reply = client->reply;

        client->reply = NULL;
        client->handler(client->context, client->reply_type, reply);
        json_decref(reply);
    }
}

static bool receive(struct client *client, int socket)
{
    struct frames frames = {0};
    size_t start = 0;

    if (!channels_receive_frames(client->sockets[socket], &frames))
        return false;
    while (start < frames.count && !text_equal(frames.items[start].data, WIRE_DELIMITER))
        start++;
    if (start + CONTENT < frames.count) {
        json_t *header = parse(&frames.items[start + HEADER]);
        json_t *parent = parse(&frames.items[start + PARENT]);
        json_t *content = parse(&frames.items[start + CONTENT]);

        if (!json_is_object(content)) {
            json_decref(content);
            content = json_object();
        }
        take(client, socket, json_get_text(header, "msg_type", ""),
             text_equal(json_get_text(parent, "msg_id", ""), client->request_id), content);
        json_decref(content);
        json_decref(parent);
        json_decref(header);
    }
    frames_release(&frames);
    return true;
}

/* Output comes before the prompt that follows it. */
static void on_ready(void *context)
{
    struct client *client = context;

    for (double end = loop_now() + LONGEST_TURN; loop_now() < end;)
        if (!receive(client, IOPUB) && !receive(client, SHELL) && !receive(client, STDIN))
            return;
    client->watches[IOPUB].deadline = loop_now();
}

/* A subscription takes effect at some point, and an older kernel does not say when. */
static void greet(void *context)
{
    struct client *client = context;

    if (client->peer.is_ready)
        return;
    send_message(&client->peer, "kernel_info_request", json_object());
    client->greeting.deadline = loop_now() + GREETING_INTERVAL;
}

static void close_client(struct peer *peer)
{
    struct client *client = (struct client *)peer;

    loop_remove(client->loop, &client->greeting);
    for (int i = 0; i < SOCKET_COUNT; i++) {
        loop_remove(client->loop, &client->watches[i]);
        if (client->sockets[i])
            zmq_close(client->sockets[i]);
    }
    zmq_ctx_term(client->zmq);
    wire_free(client->wire);
    json_decref(client->reply);
    free(client->reply_type);
    free(client->request_id);
    free(client);
}

static bool write_connection(const char *path, struct error *err)
{
    json_t *connection =
        json_pack("{sssoss}", "transport", "ipc", "ip", json_text(path), "key", "");
    struct buf text = BUF_INIT;

    for (size_t i = 0; i < COUNT_OF(ports); i++)
        json_object_set_new(connection, ports[i], json_integer((json_int_t)i + 1));
    json_add_line(&text, connection);

    bool ok = file_write(path, text.data, text.length) ||
              error_set_errno(err, "cannot write to the temporary folder");
    buf_release(&text);
    json_decref(connection);
    return ok;
}

static bool connect_socket(struct client *client, int index, const char *path, struct error *err)
{
    void *socket = client->sockets[index] =
        zmq_socket(client->zmq, index == IOPUB ? ZMQ_SUB : ZMQ_DEALER);
    struct watch *watch = &client->watches[index];
    char *endpoint = xasprintf("ipc://%s-%d", path, index + 1);
    size_t size = sizeof watch->fd;

    *watch = (struct watch){.events = POLLIN, .callback = on_ready, .context = client};
    zmq_setsockopt(socket, ZMQ_LINGER, &(int){0}, sizeof(int));
    zmq_setsockopt(socket, ZMQ_RCVHWM, &(int){0}, sizeof(int));
    zmq_setsockopt(socket, ZMQ_RECONNECT_IVL, &(int){RETRY_MS}, sizeof(int));
    /* A prompt goes to the stdin socket that has the name of the shell's. */
    zmq_setsockopt(socket, index == IOPUB ? ZMQ_SUBSCRIBE : ZMQ_ROUTING_ID, "cuda",
                   index == IOPUB ? 0 : 4);

    bool ok = (zmq_connect(socket, endpoint) == 0 &&
               zmq_getsockopt(socket, ZMQ_FD, &watch->fd, &size) == 0) ||
              error_set(err, "cannot open a socket: %s", zmq_strerror(errno));
    if (ok)
        loop_add(client->loop, watch);
    watch->deadline = loop_now();
    free(endpoint);
    return ok;
}

struct peer *client_open(struct loop *loop, const char *connection_file, peer_handler *handler,
                         void *context, struct error *err)
{
    struct client *client = xcalloc(1, sizeof *client);

    *client = (struct client){{send_message, close_client, false},
                              loop,
                              wire_new("hmac-sha256", "", err),
                              zmq_ctx_new(),
                              .greeting = {-1, 0, loop_now(), greet, client},
                              .handler = handler,
                              .context = context};

    bool ok = client->wire && write_connection(connection_file, err);
    for (int i = 0; ok && i < SOCKET_COUNT; i++)
        ok = connect_socket(client, i, connection_file, err);
    if (!ok) {
        close_client(&client->peer);
        return NULL;
    }
    loop_add(loop, &client->greeting);
    return &client->peer;
}
