/*
 * Tells the kernel when the program is about to wait for stdin. Linked in only on systems that do
 * not show a blocked read in /proc.
 */
#include "common/event.h"

#include <poll.h>
#include <unistd.h>

ssize_t __real_read(int fd, void *buffer, size_t size);

ssize_t __wrap_read(int fd, void *buffer, size_t size)
{
    if (fd == STDIN_FILENO && poll(&(struct pollfd){fd, POLLIN, 0}, 1, 0) == 0) {
        struct jc_event event;

        jc_event_begin(&event, JC_EVENT_INPUT);
        jc_event_send(&event);
    }
    return __real_read(fd, buffer, size);
}
