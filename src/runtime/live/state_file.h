/* The file in which a process leaves its state to the next. A failed write shows as a short read.
 */
#ifndef JC_LIVE_STATE_FILE_H
#define JC_LIVE_STATE_FILE_H

#include <stdbool.h>
#include <unistd.h>

static inline void jc_state_write(int file, const void *bytes, size_t size)
{
    for (ssize_t done; size && (done = write(file, bytes, size)) > 0; size -= (size_t)done)
        bytes = (const char *)bytes + done;
}

static inline bool jc_state_read(int file, void *bytes, size_t size)
{
    for (ssize_t done; size && (done = read(file, bytes, size)) > 0; size -= (size_t)done)
        bytes = (char *)bytes + done;
    return size == 0;
}

#endif
