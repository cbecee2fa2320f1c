/* Asynchronous copies to shared memory, which here have finished by the time that they return. */
#ifndef JC_CUDA_PIPELINE_PRIMITIVES_H
#define JC_CUDA_PIPELINE_PRIMITIVES_H

#include "cuda_runtime.h"

JC_INLINE void __pipeline_memcpy_async(void *to, const void *from, size_t bytes,
                                       size_t zero_fill = 0)
{
    memcpy(to, from, bytes - zero_fill);
    memset((char *)to + bytes - zero_fill, 0, zero_fill);
}

JC_INLINE void __pipeline_commit() {}
JC_INLINE void __pipeline_wait_prior(size_t) {}

#endif
