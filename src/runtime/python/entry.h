/* What Python, the generated entries and the code that calls those agree on. */
#ifndef JC_PYTHON_ENTRY_H
#define JC_PYTHON_ENTRY_H

#include "common/launch.h"

#include <stdint.h>

/* It has one of the two. As in include/jc_python.h. */
struct jc_python_entry {
    const void *kernel;
    void (*call)(void **arguments, void *result);
};

/* How each request for the GPU starts. */
struct jc_python_target {
    struct jc_launch_shape shape;
    void *context, *stream;
    void *function; /* the driver's handle for a kernel, or the entry of a host function */
};

/* python/jupyter_cuda/signature.py packs the arguments one after another, each aligned. */
struct jc_python_arguments {
    uint32_t count, size;
    /* Then the offset of each as a uint32_t, and then the bytes. */
};

enum { JC_PYTHON_ALIGNMENT = 256 };

/*
 * Declares `bytes`, an aligned copy of the arguments, and `addresses`, which point into it.
 * They last until the function returns.
 */
#define JC_PYTHON_UNPACK(packed, bytes, addresses)                                                 \
    char *bytes = __builtin_alloca_with_align((packed)->size + 1, 8 * JC_PYTHON_ALIGNMENT);        \
    void *addresses[(packed)->count + 1];                                                          \
    jc_python_unpack(packed, bytes, addresses)

static inline void jc_python_unpack(const struct jc_python_arguments *packed, char *bytes,
                                    void **addresses)
{
    const uint32_t *offsets = (const uint32_t *)(packed + 1);

    __builtin_memcpy(bytes, offsets + packed->count, packed->size);
    for (uint32_t i = 0; i < packed->count; i++)
        addresses[i] = bytes + offsets[i];
}

#endif
