/*
 * Preloaded into one of nvcc's front ends, so that it parses the headers before the source exists.
 * The tool is given a path that ends in .held.ii, and reads two files in its place: PATH.headers,
 * and then PATH.body. (It refuses a pipe, and takes quadratic time over a large #include.)
 *
 * It stops before the body, or earlier once it has grown to JUPYTER_CUDA_HOLD_MB. It then writes
 * its size in MB to PATH.note, and waits for the end of its stdin.
 *
 * Freeing its memory takes the system up to 30 ms. So that the next stage need not wait for that, a
 * tool that has succeeded makes PATH.done, and then closes its output.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUFFER_SIZE = 65536 };

struct input {
    int headers, body;
    off64_t header_bytes, position;
    char buffer[BUFFER_SIZE];
};

static char held_path[PATH_MAX];

static int open_beside(const char *extension, int flags)
{
    char path[PATH_MAX + 16];

    snprintf(path, sizeof path, "%s.%s", held_path, extension);
    return open(path, flags | O_CLOEXEC, 0600);
}

static long resident_megabytes(void)
{
    char text[128] = "";
    int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    bool known = file >= 0 && read(file, text, sizeof text - 1) > 0 && strchr(text, ' ');

    if (file >= 0)
        close(file);
    return known ? strtol(strchr(text, ' '), NULL, 10) * sysconf(_SC_PAGESIZE) >> 20 : 0;
}

static void hold_if_due(const struct input *input)
{
    static bool has_held;
    const char *limit = getenv("JUPYTER_CUDA_HOLD_MB");
    long megabytes = has_held ? 0 : resident_megabytes();
    char byte;

    if (has_held ||
        (input->position < input->header_bytes && limit && megabytes < strtol(limit, NULL, 10)))
        return;
    has_held = true;

    int note = open_beside("note", O_WRONLY | O_CREAT);
    if (note >= 0) {
        dprintf(note, "%ld\n", megabytes);
        close(note);
    }
    while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR)
        continue;
}

static ssize_t read_input(void *cookie, char *bytes, size_t size)
{
    struct input *input = cookie;
    bool in_body = input->position >= input->header_bytes;

    hold_if_due(input);
    if (in_body && input->body < 0)
        input->body = open_beside("body", O_RDONLY);

    ssize_t got = in_body ? pread(input->body, bytes, size, input->position - input->header_bytes)
                          : pread(input->headers, bytes, size, input->position);
    /* The tool would take an error for the end of its input, and build half a program. */
    if (got < 0)
        _exit(EXIT_FAILURE);
    input->position += got;
    return got;
}

static int seek_input(void *cookie, off64_t *offset, int whence)
{
    struct input *input = cookie;

    if (whence == SEEK_END)
        _exit(EXIT_FAILURE);
    *offset = input->position = *offset + (whence == SEEK_CUR ? input->position : 0);
    return 0;
}

static int close_input(void *cookie)
{
    struct input *input = cookie;

    close(input->headers);
    if (input->body >= 0)
        close(input->body);
    free(input);
    return 0;
}

/* To quote an earlier line, the tool opens its input a second time while it is still reading. */
static FILE *open_held(const char *path)
{
    cookie_io_functions_t functions = {
        .read = read_input, .seek = seek_input, .close = close_input};
    struct input *input = calloc(1, sizeof *input);

    if (!input)
        _exit(EXIT_FAILURE);
    snprintf(held_path, sizeof held_path, "%s", path);
    input->headers = open_beside("headers", O_RDONLY);
    input->body = -1;
    input->header_bytes = lseek(input->headers, 0, SEEK_END);

    FILE *stream = input->header_bytes > 0 ? fopencookie(input, "r", functions) : NULL;
    if (!stream)
        _exit(EXIT_FAILURE);
    setvbuf(stream, input->buffer, _IOFBF, sizeof input->buffer);
    return stream;
}

FILE *open_stream(const char *path, const char *mode) __asm__("fopen");

FILE *open_stream(const char *path, const char *mode)
{
    FILE *(*next)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen");
    const char *extension = strstr(path, ".held.ii");

    return extension && !extension[strlen(".held.ii")] ? open_held(path) : next(path, mode);
}

static void announce_success(int status, void *unused)
{
    (void)unused;
    if (status != 0 || !*held_path || fflush(NULL) != 0 ||
        open_beside("done", O_WRONLY | O_CREAT) < 0)
        return;
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
}

/* Registered before the tool's own handlers, and so run after them. */
__attribute__((constructor)) static void watch_exit(void)
{
    on_exit(announce_success, NULL);
}
