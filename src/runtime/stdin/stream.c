/* libc's own reads cannot be wrapped, so stdin becomes a stream that reads through read.c. */
#include <stdio.h>
#include <unistd.h>

ssize_t __wrap_read(int fd, void *buffer, size_t size);

static ssize_t read_stdin(void *cookie, char *buffer, size_t size)
{
    (void)cookie;
    return __wrap_read(STDIN_FILENO, buffer, size);
}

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
