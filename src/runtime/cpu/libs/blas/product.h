/* The innermost step of a matrix product. */
#ifndef JC_CPU_LIBS_BLAS_PRODUCT_H
#define JC_CPU_LIBS_BLAS_PRODUCT_H

#include "cpu/libs/blas/matrix.h"

/* sum += a * b. All three are top-left windows of matrices from jc_matrix_allocate(). */
void jc_product_add(const struct jc_matrix *a, const struct jc_matrix *b,
                    const struct jc_matrix *sum);

#endif
