/* The kernel's five sockets. Leaves the meaning of messages to others. */
#include "jupyter/channels.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zmq.h>

enum {
    LINGER_MS = 1000,
    /* Output is paced, so only a client that has stopped reading gets here, and loses the rest. */
    IOPUB_BACKLOG = 20000,
    MESSAGES_IN_A_ROW = 1000,
    /* ZeroMQ counts only messages, so the bytes of large ones are counted here. */
    LARGE_FRAME = 1024,
    BACKED_UP_BYTES = 16 << 20,
};

struct socket {
    void *handle;
    struct watch watch;
    struct channels *channels;
};

struct channels {
    struct loop *loop;
    struct wire *wire;
    void *zmq;
    struct socket sockets[CHANNEL_COUNT];
    pthread_t heartbeat;
    bool beating;
    atomic_size_t bytes_on_loan;
    channels_handler *handler;
    void *context;
};

bool channels_support_curve(void)
{
    return zmq_has("curve");
}

/* ZeroMQ's descriptor signals only changes, and any use of the socket can swallow the signal. */
static void look_again(struct socket *socket)
{
    socket->watch.deadline = loop_now();
}

struct loan {
    struct buf frame;
    atomic_size_t *total;
};

/* Called in any of ZeroMQ's threads, once the last client has been sent the frame. */
static void end_loan(void *bytes, void *context)
{
    struct loan *loan = context;

    (void)bytes;
    *loan->total -= loan->frame.capacity;
    buf_release(&loan->frame);
    free(loan);
}

/* May leave `frame` empty. */
static void fill_part(struct channels *channels, struct buf *frame, zmq_msg_t *part)
{
    if (frame->length < LARGE_FRAME) {
        zmq_msg_init_size(part, frame->length);
        memcpy(zmq_msg_data(part), buf_text(frame), frame->length);
        return;
    }

    struct loan *loan = xcalloc(1, sizeof *loan);
    *loan = (struct loan){*frame, &channels->bytes_on_loan};
    *frame = BUF_INIT;
    channels->bytes_on_loan += loan->frame.capacity;
    zmq_msg_init_data(part, loan->frame.data, loan->frame.length, end_loan, loan);
}

bool channels_are_backed_up(const struct channels *channels)
{
    return channels->bytes_on_loan > BACKED_UP_BYTES;
}

static size_t send_frames(struct socket *socket, struct frames *frames)
{
    size_t total = 0;

    for (size_t i = 0; i < frames->count; i++) {
        int more = i + 1 < frames->count ? ZMQ_SNDMORE : 0;
        zmq_msg_t part;

        total += frames->items[i].length;
        fill_part(socket->channels, &frames->items[i], &part);
        while (zmq_msg_send(&part, socket->handle, more | ZMQ_DONTWAIT) < 0 && errno == EINTR)
            continue;
        zmq_msg_close(&part);
    }
    frames_release(frames);
    look_again(socket);
    return total;
}

void channels_send(struct channels *channels, enum channel channel, const struct message *request,
                   const char *type, json_t *content)
{
    struct frames frames = {0};

    for (size_t i = 0; i < request->route.count; i++)
        frames_add(&frames, request->route.items[i].data, request->route.items[i].length);
    wire_encode(channels->wire, request, type, content, &frames);
    send_frames(&channels->sockets[channel], &frames);
}

size_t channels_publish(struct channels *channels, const struct message *parent, const char *type,
                        json_t *content)
{
    struct frames frames = {0};

    frames_add(&frames, type, strlen(type));
    wire_encode(channels->wire, parent, type, content, &frames);
    return send_frames(&channels->sockets[CHANNEL_IOPUB], &frames);
}

/* A subscription is the byte 1 and a topic. The welcome goes out under that topic. */
static void welcome(struct channels *channels, const struct buf *subscription)
{
    struct frames frames = {0};

    if (!subscription->length || subscription->data[0] != 1)
        return;

    const char *topic = subscription->data + 1;
    size_t length = subscription->length - 1;
    frames_add(&frames, topic, length);
    wire_encode(channels->wire, NULL, "iopub_welcome",
                json_pack("{so}", "subscription", json_bytes(topic, length)), &frames);
    send_frames(&channels->sockets[CHANNEL_IOPUB], &frames);
}

bool channels_receive_frames(void *handle, struct frames *frames)
{
    zmq_msg_t part;

    zmq_msg_init(&part);
    while (zmq_msg_recv(&part, handle, ZMQ_DONTWAIT) >= 0) {
        frames_add(frames, zmq_msg_data(&part), zmq_msg_size(&part));
        if (!zmq_msg_more(&part))
            break;
    }
    zmq_msg_close(&part);
    return frames->count > 0;
}

void channels_receive(struct channels *channels, enum channel channel)
{
    struct socket *socket = &channels->sockets[channel];
    struct frames frames = {0};
    struct error err;

    for (int i = 0; i < MESSAGES_IN_A_ROW; i++) {
        if (!channels_receive_frames(socket->handle, &frames))
            return;

        struct message *message = NULL;
        if (channel == CHANNEL_IOPUB)
            welcome(channels, &frames.items[0]);
        else if (!(message = wire_decode(channels->wire, &frames, &err)))
            fprintf(stderr, "jupyter-cuda: dropped a message: %s\n", err.message);
        frames_release(&frames);
        if (message)
            channels->handler(channels->context, channel, message);
    }
    look_again(socket);
}

static void on_socket_ready(void *context)
{
    struct socket *socket = context;

    channels_receive(socket->channels, (enum channel)(socket - socket->channels->sockets));
}

/* A thread of its own, so that the echo is on time whatever the loop is doing. */
static void *echo_heartbeats(void *handle)
{
    zmq_proxy(handle, handle, NULL);
    zmq_close(handle);
    return NULL;
}

static bool set_integer(void *handle, int option, int value)
{
    return zmq_setsockopt(handle, option, &value, sizeof value) == 0;
}

static bool set_curve(void *handle, const struct connection *connection)
{
    size_t size = strlen(connection->curve_secret_key) + 1;

    return set_integer(handle, ZMQ_CURVE_SERVER, 1) &&
           zmq_setsockopt(handle, ZMQ_CURVE_SECRETKEY, connection->curve_secret_key, size) == 0 &&
           zmq_setsockopt(handle, ZMQ_CURVE_PUBLICKEY, connection->curve_public_key, size) == 0;
}

static bool open_socket(struct channels *channels, enum channel channel,
                        const struct connection *connection, struct error *err)
{
    const char *endpoint = connection->endpoints[channel];
    void *handle = zmq_socket(channels->zmq, channel == CHANNEL_IOPUB ? ZMQ_XPUB : ZMQ_ROUTER);

    channels->sockets[channel].handle = handle;
    if (!handle)
        return error_set(err, "cannot open a socket: %s", zmq_strerror(errno));
    set_integer(handle, ZMQ_LINGER, channel == CHANNEL_HEARTBEAT ? 0 : LINGER_MS);
    set_integer(handle, ZMQ_IPV6, strchr(endpoint, '[') != NULL);
    if (channel == CHANNEL_IOPUB) {
        /* Or a second subscriber to the same topic would never be greeted. */
        set_integer(handle, ZMQ_XPUB_VERBOSE, 1);
        set_integer(handle, ZMQ_SNDHWM, IOPUB_BACKLOG);
    } else {
        /* A client that reconnects comes back under its old identity. */
        set_integer(handle, ZMQ_ROUTER_HANDOVER, 1);
    }
    if (connection->curve_secret_key && !set_curve(handle, connection))
        return error_set(err, "cannot use CurveZMQ: %s",
                         channels_support_curve() ? "the keys are not valid Z85"
                                                  : "this libzmq was built without it");
    if (zmq_bind(handle, endpoint) != 0)
        return error_set(err, "cannot listen on %s: %s", endpoint, zmq_strerror(errno));
    return true;
}

static void watch_socket(struct channels *channels, struct socket *socket)
{
    size_t size = sizeof socket->watch.fd;

    socket->channels = channels;
    socket->watch =
        (struct watch){.events = POLLIN, .callback = on_socket_ready, .context = socket};
    zmq_getsockopt(socket->handle, ZMQ_FD, &socket->watch.fd, &size);
    look_again(socket);
    loop_add(channels->loop, &socket->watch);
}

struct channels *channels_open(struct loop *loop, const struct connection *connection,
                               channels_handler *handler, void *context, struct error *err)
{
    struct channels *channels = xcalloc(1, sizeof *channels);

    *channels = (struct channels){
        .loop = loop, .zmq = zmq_ctx_new(), .handler = handler, .context = context};
    channels->wire = wire_new(connection->signature_scheme, connection->key, err);
    if (!channels->wire)
        goto fail;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!open_socket(channels, channel, connection, err))
            goto fail;
        if (channel != CHANNEL_HEARTBEAT)
            watch_socket(channels, &channels->sockets[channel]);
    }
    channels->beating = pthread_create(&channels->heartbeat, NULL, echo_heartbeats,
                                       channels->sockets[CHANNEL_HEARTBEAT].handle) == 0;
    if (channels->beating)
        return channels;
    error_set(err, "cannot start the heartbeat's thread");
fail:
    channels_close(channels);
    return NULL;
}

void channels_close(struct channels *channels)
{
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        struct socket *socket = &channels->sockets[channel];

        loop_remove(channels->loop, &socket->watch);
        if (socket->handle && !(channel == CHANNEL_HEARTBEAT && channels->beating))
            zmq_close(socket->handle);
    }
    zmq_ctx_term(channels->zmq);
    if (channels->beating)
        pthread_join(channels->heartbeat, NULL);
    wire_free(channels->wire);
    free(channels);
}
