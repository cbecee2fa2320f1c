/* Marks for an outside profiler, of which the CPU device has none. */
#ifndef JC_CUDA_PROFILER_API_H
#define JC_CUDA_PROFILER_API_H

#include "driver_types.h"

JC_BEGIN_C
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);
JC_END_C

#endif
