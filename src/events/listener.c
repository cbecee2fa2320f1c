/* Listens for the events of a running program. Uses libc only, because a launcher's rank links it.
 */
#include "events/listener.h"

#include "base/files.h"
#include "events/event.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { SENDER_LIMIT = 64, CHUNK_SIZE = 65536 };

struct sender {
    struct watch watch;
    struct listener *listener;
    struct buf received;
};

struct listener {
    struct loop *loop;
    struct watch socket;
    struct sender senders[SENDER_LIMIT]; /* a free one has no descriptor */
    size_t next_evicted;
    char *path;
    listener_handler *handler;
    void *context;
};

static void hang_up(struct sender *sender)
{
    loop_remove(sender->listener->loop, &sender->watch);
    file_close(&sender->watch.fd);
    buf_release(&sender->received);
}

static void handle_line(struct sender *sender, const char *line, size_t length)
{
    sender->listener->handler(sender->listener->context, line, length);
    send(sender->watch.fd, "\n", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
}

/* Over all senders, or each of them could take as much memory. */
static size_t bytes_received(const struct listener *listener)
{
    size_t total = 0;

    for (int i = 0; i < SENDER_LIMIT; i++)
        total += listener->senders[i].received.length;
    return total;
}

/* Returns whether there may be more to read. */
static bool read_sender(struct sender *sender)
{
    char chunk[CHUNK_SIZE];
    ssize_t got = recv(sender->watch.fd, chunk, sizeof chunk, 0);
    size_t handled = 0, searched = sender->received.length;

    if (got < 0 && (errno == EAGAIN || errno == EINTR))
        return false;
    if (got <= 0 || (searched > CHUNK_SIZE && bytes_received(sender->listener) > LONGEST_EVENT)) {
        hang_up(sender);
        return false;
    }
    buf_add(&sender->received, chunk, (size_t)got);
    for (size_t at = searched; at < sender->received.length; at++) {
        if (sender->received.data[at] == '\n') {
            handle_line(sender, sender->received.data + handled, at - handled);
            handled = at + 1;
        }
    }
    buf_drop_front(&sender->received, handled);
    return true;
}

static void on_sender_ready(void *context)
{
    enum { READS_IN_A_ROW = 8 };

    for (int i = 0; i < READS_IN_A_ROW && read_sender(context); i++)
        continue;
}

/* An earlier connection's event must be handled before a later one's. */
static struct sender *catch_up(struct listener *listener)
{
    struct sender *unused = NULL;

    for (struct sender *each = listener->senders; each < listener->senders + SENDER_LIMIT; each++) {
        if (each->watch.fd >= 0)
            on_sender_ready(each);
        if (each->watch.fd < 0)
            unused = each;
    }
    if (!unused) {
        unused = &listener->senders[listener->next_evicted++ % SENDER_LIMIT];
        /* What it has sent by now is read. Anything later fails, so its sender knows. */
        shutdown(unused->watch.fd, SHUT_RD);
        on_sender_ready(unused);
        hang_up(unused);
    }
    return unused;
}

static bool accept_sender(struct listener *listener)
{
    int fd = accept4(listener->socket.fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);

    if (fd < 0)
        return false;

    struct sender *sender = catch_up(listener);
    sender->watch =
        (struct watch){.fd = fd, .events = POLLIN, .callback = on_sender_ready, .context = sender};
    loop_add(listener->loop, &sender->watch);
    on_sender_ready(sender);
    return true;
}

static void on_listener_ready(void *context)
{
    accept_sender(context);
}

void listener_drain(struct listener *listener)
{
    for (int i = 0; i <= SOMAXCONN && accept_sender(listener); i++)
        continue;
    catch_up(listener);
}

void listener_pause(struct listener *listener, bool paused)
{
    listener->socket.events = paused ? 0 : POLLIN;
    for (int i = 0; i < SENDER_LIMIT; i++)
        listener->senders[i].watch.events = listener->socket.events;
}

struct listener *listener_open(struct loop *loop, const char *path, listener_handler *handler,
                               void *context, struct error *err)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof address) != 0 ||
        listen(fd, SENDER_LIMIT) != 0) {
        error_set_errno(err, "cannot open a socket in the temporary folder");
        file_close(&fd);
        return NULL;
    }

    struct listener *listener = xcalloc(1, sizeof *listener);
    listener->loop = loop;
    listener->path = xstrdup(path);
    listener->handler = handler;
    listener->context = context;
    listener->socket = (struct watch){
        .fd = fd, .events = POLLIN, .callback = on_listener_ready, .context = listener};
    for (int i = 0; i < SENDER_LIMIT; i++)
        listener->senders[i] = (struct sender){.watch.fd = -1, .listener = listener};
    loop_add(loop, &listener->socket);
    return listener;
}

void listener_close(struct listener *listener)
{
    for (int i = 0; i < SENDER_LIMIT; i++)
        hang_up(&listener->senders[i]);
    loop_remove(listener->loop, &listener->socket);
    file_close(&listener->socket.fd);
    unlink(listener->path);
    free(listener->path);
    free(listener);
}
