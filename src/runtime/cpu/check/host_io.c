/*
 * Stands before the calls that hand a buffer to the system, through the linker's --wrap. Where
 * memory is closed to the host they would fail, with no signal. A program's own wrapper wins.
 */
#include "cpu/check/pending.h"
#include "cpu/executor/block.h"
#include "cpu/memory/allocation.h"

#include <stdio.h>
#include <sys/types.h>

static void admit(const void *start, size_t size, bool is_write)
{
    if (size && !jc_self && jc_allocation_at(start))
        jc_pending_admit_host(start, size, is_write, NULL);
}

#define WRAP(Result, name, parameters, arguments, size, is_write)                                  \
    Result __real_##name parameters;                                                               \
    __attribute__((weak)) Result __wrap_##name parameters                                          \
    {                                                                                              \
        admit(buffer, size, is_write);                                                             \
        return __real_##name arguments;                                                            \
    }
#define WRAP_ITEMS(name, is_write)                                                                 \
    WRAP(size_t, name, (void *buffer, size_t size, size_t count, FILE *file),                      \
         (buffer, size, count, file), (size) * (count), is_write)
#define WRAP_BYTES(name, is_write)                                                                 \
    WRAP(ssize_t, name, (int file, void *buffer, size_t size), (file, buffer, size), size, is_write)
#define WRAP_BYTES_AT(name, is_write)                                                              \
    WRAP(ssize_t, name, (int file, void *buffer, size_t size, off_t place),                        \
         (file, buffer, size, place), size, is_write)
/* Weak, so as not to bring libstdc++ into a program that has no streams. */
#define WRAP_STREAM(name, is_write)                                                                \
    __attribute__((weak)) void *__real_##name(void *stream, void *buffer, size_t size);            \
    WRAP(void *, name, (void *stream, void *buffer, size_t size), (stream, buffer, size), size,    \
         is_write)

WRAP_ITEMS(fread, true)
WRAP_ITEMS(fwrite, false)
WRAP_BYTES(read, true)
WRAP_BYTES(write, false)
WRAP_BYTES_AT(pread, true)
WRAP_BYTES_AT(pwrite, false)
WRAP_STREAM(_ZNSi4readEPcl, true)    /* std::istream::read */
WRAP_STREAM(_ZNSo5writeEPKcl, false) /* std::ostream::write */
