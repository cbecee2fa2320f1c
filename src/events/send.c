/* The sending end of the kernel's socket. */
#include "events/send.h"

#include "base/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static bool send_line(const char *line, struct error *err)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const char *path = getenv(JC_SOCKET_VARIABLE);
    int kernel = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    char answer;

    snprintf(address.sun_path, sizeof address.sun_path, "%s", path ? path : "/");
    bool ok = (kernel >= 0 && connect(kernel, (struct sockaddr *)&address, sizeof address) == 0 &&
               file_write_all(kernel, line, strlen(line)) && file_write_all(kernel, "\n", 1) &&
               read(kernel, &answer, 1) >= 0) ||
              error_set_errno(err, "the notebook cannot be reached");
    file_close(&kernel);
    return ok;
}

bool event_send(json_t *event, struct error *err)
{
    json_object_set_new(event, "wait", json_true());

    char *line = json_dumps(event, JSON_COMPACT);
    bool ok = line && strlen(line) < LONGEST_EVENT ? send_line(line, err)
                                                   : error_set(err, "it is too large");
    free(line);
    json_decref(event);
    return ok;
}

void event_send_note(const char *format, ...)
{
    struct buf text = BUF_INIT;
    struct error unused;
    va_list arguments;

    va_start(arguments, format);
    buf_vaddf(&text, format, arguments);
    va_end(arguments);
    if (!event_send(event_with_text(JC_EVENT_NOTE, buf_text(&text)), &unused))
        fprintf(stderr, "Note: %s\n", buf_text(&text));
    buf_release(&text);
}
