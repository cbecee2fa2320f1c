/* cuBLAS's routines on a matrix and vectors. */
#include "cpu/libs/blas/call.h"

/* The ways in which the argument A is stored. */
#define GENERAL jc_matrix_full("A", call->type, A, m, n, lda)
#define SQUARE jc_matrix_full("A", call->type, A, n, n, lda)
#define BAND jc_matrix_band(SQUARE, k, k)
#define PACKED jc_matrix_packed(jc_matrix_full("A", call->type, A, n, n, 0))

#define SYMMETRIC(storage) jc_matrix_half(storage, uplo, JC_SYMMETRIC)
#define HERMITIAN(storage) jc_matrix_half(storage, uplo, JC_HERMITIAN)

static struct jc_blas_call *product(struct jc_blas_call *call, const void *alpha,
                                    struct jc_matrix a, const void *x, int incx, const void *beta,
                                    const void *y, int incy)
{
    jc_blas_scale(call, alpha, beta);
    call->a = a;
    call->b = jc_matrix_vector("x", call->type, x, a.columns, incx);
    /* With an empty matrix, y is not even scaled. */
    call->c = jc_matrix_vector("y", call->type, y, a.columns ? a.rows : 0, incy);
    return call;
}

/* y = alpha * matrix * x + beta * y */
#define PRODUCT(matrix) product(call, alpha, matrix, x, incx, beta, y, incy)
#define MULTIPLY(described) jc_blas_submit(described, jc_blas_multiply)
#define GEMV PRODUCT(jc_matrix_operated(GENERAL, trans))

JC_DEFINE_ALL(gemv, JC_BLAS_GEMV, MULTIPLY(GEMV))
JC_DEFINE_ALL(gemvBatched, JC_BLAS_GEMV_BATCHED, MULTIPLY(jc_blas_indirect(GEMV, batchCount)))
JC_DEFINE_ALL(gemvStridedBatched, JC_BLAS_GEMV_STRIDED,
              MULTIPLY(jc_blas_strided(GEMV, strideA, stridex, stridey, batchCount)))
JC_DEFINE_ALL(gbmv, JC_BLAS_GBMV,
              MULTIPLY(PRODUCT(jc_matrix_operated(jc_matrix_band(GENERAL, kl, ku), trans))))
JC_DEFINE_ALL(symv, JC_BLAS_SYMV, MULTIPLY(PRODUCT(SYMMETRIC(SQUARE))))
JC_DEFINE_REAL(sbmv, JC_BLAS_SBMV, MULTIPLY(PRODUCT(SYMMETRIC(BAND))))
JC_DEFINE_REAL(spmv, JC_BLAS_SPMV, MULTIPLY(PRODUCT(SYMMETRIC(PACKED))))
JC_DEFINE_COMPLEX(hemv, JC_BLAS_SYMV, MULTIPLY(PRODUCT(HERMITIAN(SQUARE))))
JC_DEFINE_COMPLEX(hbmv, JC_BLAS_SBMV, MULTIPLY(PRODUCT(HERMITIAN(BAND))))
JC_DEFINE_COMPLEX(hpmv, JC_BLAS_SPMV, MULTIPLY(PRODUCT(HERMITIAN(PACKED))))

static struct jc_blas_call *in_place(struct jc_blas_call *call, struct jc_matrix triangle,
                                     cublasOperation_t trans, const void *x, int incx)
{
    call->alpha.value = 1;
    call->a = jc_matrix_operated(triangle, trans);
    call->b = call->c = jc_matrix_vector("x", call->type, x, triangle.rows, incx);
    return call;
}

/* x = triangle * x, or x = inverse(triangle) * x */
#define TRIANGULAR(storage, run)                                                                   \
    jc_blas_submit(in_place(call, jc_matrix_triangle(storage, uplo, diag), trans, x, incx), run)

JC_DEFINE_ALL(trmv, JC_BLAS_TRMV, TRIANGULAR(SQUARE, jc_blas_transform))
JC_DEFINE_ALL(tbmv, JC_BLAS_TBMV, TRIANGULAR(BAND, jc_blas_transform))
JC_DEFINE_ALL(tpmv, JC_BLAS_TPMV, TRIANGULAR(PACKED, jc_blas_transform))
JC_DEFINE_ALL(trsv, JC_BLAS_TRMV, TRIANGULAR(SQUARE, jc_blas_solve))
JC_DEFINE_ALL(tbsv, JC_BLAS_TBMV, TRIANGULAR(BAND, jc_blas_solve))
JC_DEFINE_ALL(tpsv, JC_BLAS_TPMV, TRIANGULAR(PACKED, jc_blas_solve))

static struct jc_blas_call *update(struct jc_blas_call *call, cudaDataType alpha_type,
                                   const void *alpha, const void *x, int incx, const void *y,
                                   int incy, cublasOperation_t operation, struct jc_matrix a)
{
    call->alpha = jc_blas_scalar(call, "alpha", alpha_type, alpha);
    call->beta.value = 1;
    call->a = jc_matrix_vector("x", call->type, x, a.rows, incx);
    call->b = jc_matrix_operated(jc_matrix_vector("y", call->type, y, a.columns, incy), operation);
    call->c = a;
    return call;
}

/* matrix += alpha * x * operation(second), and for rank two also its mirror image */
#define RANK_ONE(matrix, alpha_type, second, operation)                                            \
    MULTIPLY(update(call, alpha_type, alpha, x, incx, second, inc##second, operation, matrix))
#define RANK_TWO(matrix, operation)                                                                \
    jc_blas_submit(update(call, call->type, alpha, x, incx, y, incy, operation, matrix),           \
                   jc_blas_multiply_twice)

JC_DEFINE_REAL(ger, JC_BLAS_GER, RANK_ONE(GENERAL, real, y, CUBLAS_OP_T))
JC_DEFINE_COMPLEX(geru, JC_BLAS_GER, RANK_ONE(GENERAL, call->type, y, CUBLAS_OP_T))
JC_DEFINE_COMPLEX(gerc, JC_BLAS_GER, RANK_ONE(GENERAL, call->type, y, CUBLAS_OP_C))
JC_DEFINE_ALL(syr, JC_BLAS_SYR, RANK_ONE(SYMMETRIC(SQUARE), call->type, x, CUBLAS_OP_T))
JC_DEFINE_REAL(spr, JC_BLAS_SPR, RANK_ONE(SYMMETRIC(PACKED), real, x, CUBLAS_OP_T))
JC_DEFINE_COMPLEX(her, JC_BLAS_HER, RANK_ONE(HERMITIAN(SQUARE), real, x, CUBLAS_OP_C))
JC_DEFINE_COMPLEX(hpr, JC_BLAS_SPR, RANK_ONE(HERMITIAN(PACKED), real, x, CUBLAS_OP_C))
JC_DEFINE_ALL(syr2, JC_BLAS_SYR2, RANK_TWO(SYMMETRIC(SQUARE), CUBLAS_OP_T))
JC_DEFINE_REAL(spr2, JC_BLAS_SPR2, RANK_TWO(SYMMETRIC(PACKED), CUBLAS_OP_T))
JC_DEFINE_COMPLEX(her2, JC_BLAS_SYR2, RANK_TWO(HERMITIAN(SQUARE), CUBLAS_OP_C))
JC_DEFINE_COMPLEX(hpr2, JC_BLAS_SPR2, RANK_TWO(HERMITIAN(PACKED), CUBLAS_OP_C))
