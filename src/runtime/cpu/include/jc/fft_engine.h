/* What cuFFT needs of an FFT library. */
#ifndef JC_FFT_ENGINE_H
#define JC_FFT_ENGINE_H

#include "../driver_types.h"

JC_BEGIN_C

struct jc_fft_engine {
    void *(*open)(void); /* returns the tables that transforms of one thread share */
    /* Both arrays hold `count` complex doubles, at least two, and do not overlap. */
    void (*forward)(void *tables, void *out, const void *in, long count);
    void (*close)(void *tables);
};

/* NULL unless the program was linked with -lcufft, and the library was found. */
extern const struct jc_fft_engine *jc_fft_engine;

JC_END_C

#endif
