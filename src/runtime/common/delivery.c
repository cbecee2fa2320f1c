/*
 * Each line has a connection of its own, so there is no descriptor for the program to close,
 * inherit or fight over.
 */
#include "common/delivery.h"

#include "common/event_kinds.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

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

/* Leaves errno at EMFILE if it failed for want of a descriptor. */
static bool try_once(const char *line, size_t length, bool wait)
{
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

    if (connection < 0)
        return false;

    bool ok = send_on(connection, line, length, wait);
    close(connection);
    errno = 0;
    return ok;
}

/* A child can give up a descriptor of its own. Unlike fork(), this runs none of the program's
 * handlers. */
static bool try_from_child(const char *line, size_t length, bool wait)
{
    pid_t child = (pid_t)syscall(SYS_clone, 0, NULL, NULL, NULL, NULL);
    int status = -1;

    if (child == 0) {
        close(STDIN_FILENO);
        _exit(!try_once(line, length, wait));
    }
    while (child > 0 && waitpid(child, &status, __WALL) < 0 && errno == EINTR)
        continue;
    return status == 0;
}

/*
 * Its descriptor, or -1. A program that Python has started gets the variable and not the file, and
 * may have anything under that number.
 */
static int event_file(long *cell)
{
    const char *number = kernel.sun_path[0] ? NULL : getenv(JC_FILE_VARIABLE);
    int fd = number ? (int)strtol(number, NULL, 10) : -1, saved = errno;
    char start[64] = "";
    struct stat found;
    bool is_ours = fd >= 0 && fstat(fd, &found) == 0 && S_ISREG(found.st_mode) &&
                   pread(fd, start, sizeof start - 1, 0) > 0 &&
                   strncmp(start, JC_FILE_MARK, strlen(JC_FILE_MARK)) == 0;

    *cell = is_ours ? strtol(start + strlen(JC_FILE_MARK), NULL, 10) : 0;
    errno = saved;
    return is_ours ? fd : -1;
}

enum jc_delivery jc_delivery_send(const char *line, size_t length, bool wait)
{
    enum jc_delivery delivery = JC_NO_NOTEBOOK;
    long unused;
    int saved = errno, file = wait ? -1 : event_file(&unused);

    if (kernel.sun_path[0])
        delivery =
            try_once(line, length, wait) || (errno == EMFILE && try_from_child(line, length, wait))
                ? JC_SENT
                : JC_UNDELIVERED;
    else if (file >= 0 && write(file, line, length) == (ssize_t)length)
        delivery = JC_FILED;
    errno = saved;
    return delivery;
}

bool jc_delivery_is_filing(void)
{
    long unused;

    return event_file(&unused) >= 0;
}

bool jc_delivery_starts_afresh(struct jc_reporter *reporter)
{
    struct jc_reporter before = *reporter;

    reporter->process = getpid();
    event_file(&reporter->cell);
    return reporter->process != before.process || reporter->cell != before.cell;
}
