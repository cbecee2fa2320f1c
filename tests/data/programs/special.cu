// The maths functions that only CUDA has, complex numbers, constants and the layout of vector types.
#include <cstdio>
#include <cuComplex.h>
#include <math_constants.h>
using namespace std;

// nvcc leaves these names to the program.
__device__ float saturate(float x) { return min(max(x, 0.0f), 1.0f); }
__device__ float norm(float2 v) { return hypotf(v.x, v.y); }
__device__ float lerp(float a, float b) { return (a + b) / 2; }
int mulhi, float2int, half;

// A NaN's sign is not defined.
__device__ double plain(double x) { return isnan(x) ? 999 : x; }

#define SHOW(name, ...) { \
    const double xs[] = {__VA_ARGS__}; \
    printf("%-13s", #name); \
    for (double x : xs) printf(" %.11g", plain(name(x + zero))); \
    printf(" | %.4g %.4g %d\n", plain(name##f(xs[0] + zero)), plain(name((float)xs[1])), (int)sizeof name(1.0f)); }

__global__ void table(double zero) {
    SHOW(sinpi, 0.3, -7.25, 1, -2, 1e15 + 0.5, INFINITY) SHOW(cospi, 0.3, -7.25, 0.5, 1.5, 1e300)
    SHOW(erfinv, 0.3, -0.97, 1e-200, 1 - 1e-15, 1, -1, 2) SHOW(erfcinv, 0.3, 1.97, 1e-300, 0.75, 0, 2, -1)
    SHOW(erfcx, 0.3, -2.5, 30, 1e5, 1e200, -40, INFINITY) SHOW(normcdf, 0.3, -4.5, -37, 9, -INFINITY)
    SHOW(normcdfinv, 0.3, 0.975, 1e-100, 0, 1, 1.5) SHOW(rcbrt, 0.3, -27, 0, INFINITY) SHOW(rsqrt, 0.3, 1e30, 0, -1, INFINITY)
    SHOW(cyl_bessel_i0, 0.3, -12, 700, 0, 1000) SHOW(cyl_bessel_i1, 0.3, -12, 700, 0, -1000)
    SHOW(exp10, 0.3, -3) SHOW(j0, 0.3, 11) SHOW(y1, 0.3, 11) SHOW(tgamma, 0.3, 7.5) SHOW(log1p, 0.3, 1e-9)
    double v[] = {3e200, -4e200, 12e200, 1}, sine, cosine;
    float w[] = {1, 2, 3, 4, 5}, s, c;
    sincospi(0.4 + zero, &sine, &cosine);
    sincos(0.4f, &s, &c);
    printf("%.11g %.11g %.4g %.4g\n", sine, cosine, s, c);
    printf("%.11g %.11g %.11g %.11g %g\n", norm(4, v), rnorm3d(v[0], v[1], v[2]), norm4d(1, 2, 3, 4), rhypot(5, 12), norm3d(NAN, INFINITY, zero));
    printf("%.4g %.4g %.4g %.4g\n", normf(5, w), rnormf(5, w), norm3df(1, 2, 3), rnorm4df(1, 2, 3, 4));
    float x = 0.7f + zero;
    __sincosf(x, &s, &c);
    printf("%.4g %.4g %.4g %.4g %.4g %.4g %.4g\n", s, c, __tanf(x), __exp10f(x), __log2f(x), __log10f(x), fdividef(1, x));
    printf("%g %g %g %g %g\n", plain(__powf(-x, 2)), __fdividef(x, 2e38f), saturate(3 * x), norm(make_float2(3, 4)), lerp(x, 1));
    cuDoubleComplex a = make_cuDoubleComplex(1.5, -2), b = cuComplexFloatToDouble(make_cuComplex(0.25f, 3));
    cuDoubleComplex results[] = {cuCadd(a, b), cuCsub(a, cuConj(b)), cuCmul(a, b), cuCdiv(a, b), cuCfma(a, b, a)};
    for (cuDoubleComplex z : results) printf("%.11g%+.11gi, size %.4g\n", cuCreal(z), cuCimag(z), cuCabsf(cuComplexDoubleToFloat(z)));
    printf("%.9g %.9g %.9g %g %g %x\n", CUDART_PI_F, CUDART_L2E_F, CUDART_SQRT_HALF_F, CUDART_INF_F, CUDART_MIN_DENORM_F, __float_as_uint(CUDART_NAN_F));
    printf("%.17g %.17g %.17g %.17g\n", CUDART_PI, CUDART_PI_LO, CUDART_LN2, CUDART_SQRT_2PI);
}

#define LAYOUT(name) printf("%-9s %zu/%zu %zu/%zu %zu/%zu\n", #name, sizeof(name##1), alignof(name##1), sizeof(name##2), alignof(name##2), sizeof(name##3), alignof(name##3));

int main() {
    table<<<1, 1>>>(0);
    cudaDeviceSynchronize();
    LAYOUT(char) LAYOUT(ushort) LAYOUT(int) LAYOUT(float) LAYOUT(ulong) LAYOUT(longlong) LAYOUT(double)
    printf("%zu %zu %zu, on the host %.4g %d\n", alignof(uchar4), alignof(short4), alignof(float4), rsqrtf(2), max(3, 4));
    return 0;
}
