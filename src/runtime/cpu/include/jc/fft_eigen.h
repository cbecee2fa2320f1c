/*
 * Eigen's FFT, for a program that uses cuFFT. It is built as a unit of its own, so that it is built
 * once, is always optimised, and meets none of the program's names and macros.
 */
#include "fft_engine.h"

/* The program may use another version of Eigen. */
#define Eigen jc_eigen
#define EIGEN_MPL2_ONLY
#include <unsupported/Eigen/FFT>

using Tables = Eigen::FFT<double>;

static const struct jc_fft_engine eigen_engine = {
    []() -> void * { return new Tables; },
    [](void *tables, void *out, const void *in, long count) {
        static_cast<Tables *>(tables)->fwd(static_cast<Tables::Complex *>(out),
                                           static_cast<const Tables::Complex *>(in), count);
    },
    [](void *tables) { delete static_cast<Tables *>(tables); },
};

/* Before the program's own constructors, which may run a transform. */
__attribute__((constructor(101))) static void offer_engine()
{
    jc_fft_engine = &eigen_engine;
}
