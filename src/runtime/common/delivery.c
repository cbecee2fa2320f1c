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

static _Thread_local struct {
    bool is_running, has_events;
    int file;
} call;

static void remember_socket(const char *path)
{
    if (strlen(path) < sizeof kernel.sun_path)
        memcpy(kernel.sun_path, path, strlen(path) + 1);
}

/* What follows `start` in the first entry of that file of /proc that has it. To be freed. */
static char *look_up(pid_t process, const char *file, int separator, const char *start)
{
    char path[64], *entry = NULL, *value = NULL;
    size_t size = 0;

    snprintf(path, sizeof path, "/proc/%d/%s", process, file);

    FILE *entries = fopen(path, "re");
    if (!entries)
        return NULL;
    while (!value && getdelim(&entry, &size, separator, entries) > 0)
        if (strncmp(entry, start, strlen(start)) == 0)
            value = strdup(entry + strlen(start));
    free(entry);
    fclose(entries);
    return value;
}

static bool is_socket(const char *path)
{
    struct stat found;

    return path && stat(path, &found) == 0 && S_ISSOCK(found.st_mode);
}

/* Under a notebook one of them is the job's reaper, whose environment no `env -i` has touched. */
static void ask_ancestors(void)
{
    for (pid_t process = getppid(); process > 1;) {
        char *path = look_up(process, "environ", '\0', JC_SOCKET_VARIABLE "=");
        char *parent = is_socket(path) ? NULL : look_up(process, "status", '\n', "PPid:");

        if (path)
            remember_socket(path);
        process = parent ? (pid_t)strtol(parent, NULL, 10) : 0;
        free(parent);
        free(path);
    }
}

/* The extension may be loaded after the library, and Python may clear its environment later. */
static int file_descriptor(void)
{
    static _Atomic int latest = -1;
    const char *number = getenv(JC_FILE_VARIABLE);

    if (number)
        latest = (int)strtol(number, NULL, 10);
    return latest;
}

/* Before the program can change its environment. */
__attribute__((constructor(101))) static void find_kernel(void)
{
    const char *path = getenv(JC_SOCKET_VARIABLE);
    int saved = errno;

    if (path)
        remember_socket(path);
    if (!is_socket(path))
        ask_ancestors();
    file_descriptor();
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

/* A child can give up a descriptor of its own. fork() would run the program's handlers. */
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
    int fd = kernel.sun_path[0] ? -1 : file_descriptor(), saved = errno;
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

    call.has_events |= call.is_running && !wait;
    if (call.is_running)
        delivery = !wait && write(call.file, line, length) > 0 ? JC_FILED : JC_NO_NOTEBOOK;
    else if (kernel.sun_path[0])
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

bool jc_delivery_is_immediate(void)
{
    return kernel.sun_path[0];
}

static _Atomic long live_cell;

void jc_delivery_begin_cell(void)
{
    live_cell++;
}

void jc_delivery_begin_call(int file)
{
    jc_delivery_begin_cell();
    call.is_running = true;
    call.has_events = false;
    call.file = file;
}

bool jc_delivery_end_call(void)
{
    call.is_running = false;
    return call.has_events;
}

bool jc_delivery_starts_afresh(struct jc_reporter *reporter)
{
    struct jc_reporter before = *reporter;

    reporter->process = getpid();
    event_file(&reporter->cell);
    reporter->cell += live_cell;
    return reporter->process != before.process || reporter->cell != before.cell;
}
