/* The FFT library under the CPU device's cuFFT. */
#ifndef DEVICE_CPU_FFT_ENGINE_H
#define DEVICE_CPU_FFT_ENGINE_H

#include "compile/spec.h"

/*
 * Appends its object to `link` if the spec links cuFFT. Without the library it appends nothing:
 * many programs name -lcufft and run no transform, and the runtime tells those that do.
 */
enum tool_result fft_engine_add(const struct workspace *workspace, const struct build_spec *spec,
                                struct strv *link, struct buf *messages);

#endif
