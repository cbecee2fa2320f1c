/* The arithmetic of cuFFT. Knows nothing of plans, layouts or devices. */
#ifndef JC_CPU_LIBS_FFT_FOURIER_H
#define JC_CPU_LIBS_FFT_FOURIER_H

#include <complex.h>

/* Transforms `data` forward along its middle axis, taking it as [outer][length][inner]. */
void jc_fourier_along(double complex *data, long outer, long length, long inner);

#endif
