/* cuFFT's plans. Running one is execute.c. */
#ifndef JC_CPU_LIBS_FFT_PLAN_H
#define JC_CPU_LIBS_FFT_PLAN_H

#include "cpu/include/cufft.h"

#include <stdbool.h>

enum { JC_FFT_AXES = 3, JC_FFT_LAST = JC_FFT_AXES - 1 };

/* In elements. `extents` are those of the array that the data is a part of. */
struct jc_fft_layout {
    long extents[JC_FFT_AXES], stride, distance;
};

struct jc_fft_plan {
    cufftType type;
    long sizes[JC_FFT_AXES], batch; /* a lower rank has leading axes of size 1 */
    bool has_layouts;               /* otherwise they depend on whether a call is in place */
    struct jc_fft_layout in, out;
    cudaStream_t stream;
};

/* Copies a plan that has been made. Otherwise reports `call`, and returns its status. */
cufftResult jc_fft_plan_get(const char *call, cufftHandle handle, struct jc_fft_plan *plan);

/* As "R2C"; NULL for a value that is not a type. */
const char *jc_fft_type_name(cufftType type);

/* Reports a refused call, and returns its status. */
cufftResult jc_fft_refuse(const char *call, cufftResult status, const char *cause, ...)
    __attribute__((format(printf, 3, 4)));

#endif
