/*
 * Tells the kernel when the program is about to wait for stdin. Linked in only on systems that do
 * not show a blocked read in /proc.
 */
#include "common/event.h"

#include <poll.h>
#include <stdio.h>
#include <unistd.h>

ssize_t __real_read(int fd, void *buffer, size_t size);

ssize_t __wrap_read(int fd, void *buffer, size_t size)
{
    if (fd == STDIN_FILENO && poll(&(struct pollfd){fd, POLLIN, 0}, 1, 0) == 0) {
        struct jc_event event;

        jc_event_begin(&event, "input");
        jc_event_send(&event);
    }
    return __real_read(fd, buffer, size);
}

static ssize_t read_stdin(void *cookie, char *buffer, size_t size)
{
    (void)cookie;
    return __wrap_read(STDIN_FILENO, buffer, size);
}

/* libc's own reads cannot be wrapped, so stdin becomes a stream that reads through us. */
static void replace_stdin(void)
{
    FILE *stream = fopencookie(NULL, "r", (cookie_io_functions_t){.read = read_stdin});

    if (stream) {
        stream->_fileno = STDIN_FILENO;
        stdin = stream;
    }
}

/* Before any library's constructor, because libstdc++ ties std::cin to stdin in one. */
static void (*const run_first)(void)
    __attribute__((section(".preinit_array"), used)) = replace_stdin;
