/* The program's CUDA allocations, kept to say what is wrong with a pointer. */
#ifndef JC_GPU_ALLOCATIONS_H
#define JC_GPU_ALLOCATIONS_H

#include "gpu/watch.h"

#include <stddef.h>

/* After the calls that allocate. Shared memory here is what both host and device may touch. */
void jc_allocations_add_device(const struct jc_call *call);
void jc_allocations_add_pitched(const struct jc_call *call);
void jc_allocations_add_shared(const struct jc_call *call);
void jc_allocations_add_registered(const struct jc_call *call);
/* Device memory that an earlier process has left. */
void jc_allocations_add_earlier(uintptr_t start, size_t size);

/* The kind is "device", "managed" or "pinned". */
void jc_allocations_each(void (*visit)(uintptr_t start, size_t size, const char *kind,
                                       void *context),
                         void *context);

void jc_allocations_free(const struct jc_call *call);
void jc_allocations_reset(void);

/* Whether the range starts in device memory that is in use, and runs out of it. Not quick. */
bool jc_allocations_overruns(uintptr_t address, size_t size);

/* What a kernel's pointer is, if it is something that a kernel cannot use; else NULL. */
const char *jc_allocations_unfit_for_device(const void *pointer);

/* Each leaves `cause` alone if it has nothing to say. */
void jc_allocations_explain_request(const struct jc_call *call, int code, char *cause, size_t size);
void jc_allocations_explain_free(const struct jc_call *call, int code, char *cause, size_t size);
void jc_allocations_explain_copy(const struct jc_call *call, int code, char *cause, size_t size);
void jc_allocations_explain_fill(const struct jc_call *call, int code, char *cause, size_t size);

#endif
