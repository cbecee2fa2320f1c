/* What the CPU device's core offers to the libraries built on it. */
#ifndef JC_LIBRARY_H
#define JC_LIBRARY_H

#include "../driver_types.h"

#include <stdbool.h>

JC_BEGIN_C

/* In a kernel: the calling thread's lane, and a rendezvous of the lanes in `mask`. */
unsigned jc_lane(void);
void jc_warp_sync(unsigned mask);

/* In a kernel: `all` (32 * size bytes) receives each lane's bytes. Returns the lanes that came. */
unsigned jc_warp_gather(unsigned mask, const void *mine, size_t size, void *all);

/* In a kernel: checks an access that C code is about to make on the thread's behalf. */
void jc_check_read(const void *pointer, size_t bytes);
void jc_check_write(void *pointer, size_t bytes);

/* Copies `data` and runs work(copy) in stream order, with device memory open. It has run on
   return, unless the stream is being captured, where it becomes a node of the graph. */
cudaError_t jc_stream_submit(cudaStream_t stream, void (*work)(void *), const void *data,
                             size_t size);

/* For a call that returns only once a stream's work is done; or, with the second, all work. */
void jc_stream_await(cudaStream_t handle);
void jc_device_await(void);

/* Lets this host thread touch device memory. Calls nest. */
void jc_device_access_begin(void);
void jc_device_access_end(void);

/* Lets all host code touch device memory from now on, which ends the checks of unwritten memory and
 * of missing waits. */
void jc_device_access_always(void);

/* Whether a kernel could touch the range. If not, `call` is reported as a kernel's access would
   be. A range to be written counts as written from here on. */
bool jc_device_range(const char *call, const void *pointer, size_t bytes, bool write);

/* The kind of memory at `pointer`; `room`, if given, gets the bytes up to the allocation's end. */
enum cudaMemoryType jc_memory_type(const void *pointer, size_t *room);

/* Begins a runtime call: returns, and reports, the sticky error if there is one. */
cudaError_t jc_api_enter(const char *call);

/* Records and reports a failed call with its cause, and returns `code`. */
cudaError_t jc_api_fail(cudaError_t code, const char *call, const char *cause, ...)
    __attribute__((format(printf, 3, 4)));

/* In a kernel: a fault at the caller's place, which stops the grid and becomes a sticky error. */
void jc_kernel_fault(cudaError_t code, const char *cause, ...)
    __attribute__((noreturn, format(printf, 2, 3)));

/* Says that `what` needs a GPU, and ends the program. */
void jc_unsupported(const char *what) __attribute__((noreturn));
/* The same with a whole message, for what has another cure. */
void jc_cannot_run(const char *text) __attribute__((noreturn));

JC_END_C

#endif
