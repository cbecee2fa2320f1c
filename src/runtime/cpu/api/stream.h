/* Streams. Work has been done by the time that it is submitted, unless it is being captured. */
#ifndef JC_CPU_API_STREAM_H
#define JC_CPU_API_STREAM_H

#include "cpu/api/graph.h"

struct CUstream_st {
    unsigned flags;
    unsigned long long id;
    struct jc_attributes attributes;
    struct jc_capture *capture; /* NULL unless it is being captured */
    struct jc_nodes last;       /* what the next captured node depends on */
};

/* Turns a program's handle, the default streams' included, into a stream, or fails the call. */
cudaError_t jc_stream_find(cudaStream_t handle, struct CUstream_st **stream);
bool jc_stream_is_legacy(const struct CUstream_st *stream);

/* Does the work, or captures it. In a kernel, it is done once the grid has ended. */
cudaError_t jc_stream_enqueue(cudaStream_t handle, const struct jc_work *work);

/* Does the work on the default stream and waits, as a call without "Async" does. */
cudaError_t jc_stream_run_and_wait(const struct jc_work *work);

#endif
