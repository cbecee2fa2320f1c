/* Knows the sizes of some of the host's own buffers, to find a copy that is too large for one. */
#ifndef JC_CPU_CHECK_HOST_BUFFERS_H
#define JC_CPU_CHECK_HOST_BUFFERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How many of the bytes are safe to use in the buffer at `start`. If not all, `call` is reported.
 */
size_t jc_host_buffers_fit(const char *call, const void *start, size_t size, bool is_write);

/* Set by a live process, whose earlier cells' variables no compiler sees. False if there is none.
 */
extern bool (*jc_host_buffers_find_kept)(uintptr_t address, uintptr_t *start, size_t *size);

/* What jc_host_variable() said holds for one call only. */
void jc_host_buffers_end_call(void);

/* For the blocks of new and delete. `site` made the call. The first returns `memory`. */
void *jc_host_buffers_add_object(void *memory, size_t size, const char *made_by, const void *site);
void jc_host_buffers_drop_object(const void *memory);

#endif
