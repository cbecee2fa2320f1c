/* Capturing streams into a graph, and the calls that are refused meanwhile. */
#ifndef JC_CPU_API_CAPTURE_H
#define JC_CPU_API_CAPTURE_H

#include "cpu/api/stream.h"

/* The stream is being captured. */
cudaError_t jc_capture_add(struct CUstream_st *stream, const struct jc_work *work);
cudaError_t jc_capture_record(struct CUstream_st *stream, cudaEvent_t event);

/* The stream is being captured, or the event was recorded in a capture. */
cudaError_t jc_capture_wait(struct CUstream_st *stream, cudaEvent_t event);

/* Each fails the call, and spoils the capture that it offends, if there is one. */
cudaError_t jc_capture_allow_legacy_stream(void);
/* A NULL stream stands for the whole device. */
cudaError_t jc_capture_allow_waiting(const struct CUstream_st *stream);
cudaError_t jc_capture_allow_allocation(void);
cudaError_t jc_capture_allow_event(cudaEvent_t event);

void jc_capture_forget_stream(struct CUstream_st *stream);

/* Ends those that a cell has left open by failing. */
void jc_capture_abandon_all(void);

#endif
