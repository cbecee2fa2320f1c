/* Maths functions that CUDA has and the C library lacks. Their definitions are weak, so a program
 * may bring its own. */
#ifndef JC_MATH_SPECIAL_H
#define JC_MATH_SPECIAL_H

#ifdef __cplusplus
#define JC_NOEXCEPT noexcept
extern "C" {
#else
#define JC_NOEXCEPT
#endif

double cospi(double x) JC_NOEXCEPT;
double cyl_bessel_i0(double x) JC_NOEXCEPT;
double cyl_bessel_i1(double x) JC_NOEXCEPT;
double erfcinv(double x) JC_NOEXCEPT;
double erfcx(double x) JC_NOEXCEPT;
double erfinv(double x) JC_NOEXCEPT;
double norm(int count, const double *values) JC_NOEXCEPT;
double norm3d(double a, double b, double c) JC_NOEXCEPT;
double norm4d(double a, double b, double c, double d) JC_NOEXCEPT;
double normcdf(double x) JC_NOEXCEPT;
double normcdfinv(double x) JC_NOEXCEPT;
double rcbrt(double x) JC_NOEXCEPT;
double rhypot(double a, double b) JC_NOEXCEPT;
double rnorm(int count, const double *values) JC_NOEXCEPT;
double rnorm3d(double a, double b, double c) JC_NOEXCEPT;
double rnorm4d(double a, double b, double c, double d) JC_NOEXCEPT;
double rsqrt(double x) JC_NOEXCEPT;
double sinpi(double x) JC_NOEXCEPT;
void sincospi(double x, double *sine, double *cosine) JC_NOEXCEPT;

float cospif(float x) JC_NOEXCEPT;
float cyl_bessel_i0f(float x) JC_NOEXCEPT;
float cyl_bessel_i1f(float x) JC_NOEXCEPT;
float erfcinvf(float x) JC_NOEXCEPT;
float erfcxf(float x) JC_NOEXCEPT;
float erfinvf(float x) JC_NOEXCEPT;
float normf(int count, const float *values) JC_NOEXCEPT;
float norm3df(float a, float b, float c) JC_NOEXCEPT;
float norm4df(float a, float b, float c, float d) JC_NOEXCEPT;
float normcdff(float x) JC_NOEXCEPT;
float normcdfinvf(float x) JC_NOEXCEPT;
float rcbrtf(float x) JC_NOEXCEPT;
float rhypotf(float a, float b) JC_NOEXCEPT;
float rnormf(int count, const float *values) JC_NOEXCEPT;
float rnorm3df(float a, float b, float c) JC_NOEXCEPT;
float rnorm4df(float a, float b, float c, float d) JC_NOEXCEPT;
float rsqrtf(float x) JC_NOEXCEPT;
float sinpif(float x) JC_NOEXCEPT;
void sincospif(float x, float *sine, float *cosine) JC_NOEXCEPT;

#ifdef __cplusplus
}
#endif
#undef JC_NOEXCEPT

#endif
