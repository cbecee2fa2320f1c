/*
 * Each line has a connection of its own, so there is no descriptor for the program to close,
 * inherit or fight over.
 */
#include "common/delivery.h"

#include "common/event_kinds.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

/* Set by the IPython extension. The file starts with FILE_MARK and the number of the round. */
static const char FILE_VARIABLE[] = "JUPYTER_CUDA_EVENT_FILE", FILE_MARK[] = "jupyter-cuda round ";

static struct sockaddr_un kernel = {.sun_family = AF_UNIX};

static void remember_socket(const char *path)
{
    if (strlen(path) < sizeof kernel.sun_path)
        memcpy(kernel.sun_path, path, strlen(path) + 1);
}

/* Under a notebook that is the job's reaper, whose environment no `env -i` has touched. */
static void ask_session_leader(void)
{
    static const char SETTING[] = JC_SOCKET_VARIABLE "=";
    char path[64], *entry = NULL;
    size_t size = 0;

    snprintf(path, sizeof path, "/proc/%d/environ", getsid(0));

    FILE *environment = fopen(path, "re");
    if (!environment)
        return;
    while (getdelim(&entry, &size, '\0', environment) > 0)
        if (strncmp(entry, SETTING, strlen(SETTING)) == 0)
            remember_socket(entry + strlen(SETTING));
    free(entry);
    fclose(environment);
}

/* Before the program can change its environment. */
__attribute__((constructor(101))) static void find_kernel(void)
{
    const char *path = getenv(JC_SOCKET_VARIABLE);
    int saved = errno;
    struct stat found;

    if (path)
        remember_socket(path);
    if (!path || stat(path, &found) != 0 || !S_ISSOCK(found.st_mode))
        ask_session_leader();
    errno = saved;
}

static bool send_on(int connection, const char *line, size_t length, bool wait)
{
    char answer;

    while (connect(connection, (struct sockaddr *)&kernel, sizeof kernel) != 0)
        if (errno != EINTR)
            return false;
    for (size_t sent = 0; sent < length;) {
        ssize_t more = send(connection, line + sent, length - sent, MSG_NOSIGNAL);

        if (more < 0 && errno != EINTR)
            return false;
        sent += more > 0 ? (size_t)more : 0;
    }
    while (wait && recv(connection, &answer, 1, 0) < 0 && errno == EINTR)
        continue;
    return true;
}

/* The path is that of a descriptor, which may be another file's once the extension has gone. */
static int open_event_file(const char *path, long *round)
{
    char start[64] = "";
    int fd = open(path, O_RDWR | O_APPEND | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);

    if (fd < 0)
        return -1;
    if (pread(fd, start, sizeof start - 1, 0) > 0 &&
        strncmp(start, FILE_MARK, strlen(FILE_MARK)) == 0) {
        *round = strtol(start + strlen(FILE_MARK), NULL, 10);
        return fd;
    }
    close(fd);
    errno = ENOENT;
    return -1;
}

/* Leaves errno at EMFILE if it failed for want of a descriptor. */
static bool try_once(const char *file, const char *line, size_t length, bool wait)
{
    long unused;
    int fd = file ? open_event_file(file, &unused) : socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

    if (fd < 0)
        return false;

    bool ok = file ? write(fd, line, length) == (ssize_t)length : send_on(fd, line, length, wait);
    close(fd);
    errno = 0;
    return ok;
}

/* A child can give up a descriptor of its own. Unlike fork(), this runs none of the program's
 * handlers. */
static bool try_from_child(const char *file, const char *line, size_t length, bool wait)
{
    pid_t child = (pid_t)syscall(SYS_clone, 0, NULL, NULL, NULL, NULL);
    int status = -1;

    if (child == 0) {
        close(STDIN_FILENO);
        _exit(!try_once(file, line, length, wait));
    }
    while (child > 0 && waitpid(child, &status, __WALL) < 0 && errno == EINTR)
        continue;
    return status == 0;
}

static const char *event_file(void)
{
    return kernel.sun_path[0] ? NULL : getenv(FILE_VARIABLE);
}

enum jc_delivery jc_delivery_send(const char *line, size_t length, bool wait)
{
    const char *file = wait ? NULL : event_file();
    int saved = errno;

    if (!file && !kernel.sun_path[0])
        return JC_NO_NOTEBOOK;

    bool ok = try_once(file, line, length, wait) ||
              (errno == EMFILE && try_from_child(file, line, length, wait));
    errno = saved;
    if (file)
        return ok ? JC_FILED : JC_NO_NOTEBOOK;
    return ok ? JC_SENT : JC_UNDELIVERED;
}

bool jc_delivery_is_new_round(long *round)
{
    const char *file = event_file();

    long before = *round;
    int saved = errno, fd = file ? open_event_file(file, round) : -1;

    if (fd >= 0)
        close(fd);
    errno = saved;
    return *round != before;
}
