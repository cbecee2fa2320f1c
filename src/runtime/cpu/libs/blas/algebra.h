/* The few operations that all cuBLAS routines come down to. They compute in double precision, round
 * once when they store, and store only where the result has storage. An operand whose factor is
 * zero is not read. */
#ifndef JC_CPU_LIBS_BLAS_ALGEBRA_H
#define JC_CPU_LIBS_BLAS_ALGEBRA_H

#include "cpu/libs/blas/matrix.h"

/* Real operands stay real, even infinite ones. */
static inline double complex jc_times(double complex a, double complex b)
{
    return cimag(a) == 0 && cimag(b) == 0 ? creal(a) * creal(b) : a * b;
}

static inline double complex jc_over(double complex a, double complex b)
{
    return cimag(a) == 0 && cimag(b) == 0 ? creal(a) / creal(b) : a / b;
}

/* The size by which BLAS compares and sums complex numbers. */
static inline double jc_magnitude(double complex a)
{
    return fabs(creal(a)) + fabs(cimag(a));
}

/* Room in host memory for a matrix of doubles, complex if `like` is. Release it with free(data). */
struct jc_matrix jc_matrix_allocate(cudaDataType like, long rows, long columns);

/* c = alpha * a + beta * b */
void jc_matrix_combine(double complex alpha, const struct jc_matrix *a, double complex beta,
                       const struct jc_matrix *b, const struct jc_matrix *c);

/* c = alpha * a * b + beta * c, where c overlaps neither a nor b */
void jc_matrix_multiply(double complex alpha, const struct jc_matrix *a, const struct jc_matrix *b,
                        double complex beta, const struct jc_matrix *c);

/* x = inverse(triangle) * x */
void jc_matrix_solve(const struct jc_matrix *triangle, const struct jc_matrix *x);

#endif
