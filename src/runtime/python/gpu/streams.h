/* Sends what a host function means for the default stream to the stream of its Python caller. */
#ifndef JC_PYTHON_GPU_STREAMS_H
#define JC_PYTHON_GPU_STREAMS_H

#include <stdbool.h>

enum { JC_STREAMS_MOST_HANDLES = 255 };

/* cuBLAS's handles that are on the default stream. All libraries share one list, as a handle may
 * outlast an edit. */
struct jc_streams_handles {
    void *_Atomic items[JC_STREAMS_MOST_HANDLES];
};

/* For the calling thread, until the end. */
void jc_streams_begin(void *stream, bool is_captured, struct jc_streams_handles *shared);
void jc_streams_end(void);

#endif
