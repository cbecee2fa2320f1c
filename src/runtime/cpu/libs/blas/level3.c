/* cuBLAS's routines on several matrices. */
#include "cpu/libs/blas/call.h"

/* An argument that is `rows` x `columns` once the operation has been applied to it. */
static struct jc_matrix operand(const char *name, cudaDataType type, const void *data, int leading,
                                cublasOperation_t operation, int rows, int columns)
{
    if (operation == CUBLAS_OP_N)
        return jc_matrix_full(name, type, data, rows, columns, leading);
    return jc_matrix_operated(jc_matrix_full(name, type, data, columns, rows, leading), operation);
}

#define TYPED_A(type, operation, rows, columns) operand("A", type, A, lda, operation, rows, columns)
#define TYPED_B(type, operation, rows, columns) operand("B", type, B, ldb, operation, rows, columns)
#define TYPED_C(type, rows, columns) jc_matrix_full("C", type, C, rows, columns, ldc)

#define MATRIX_A(...) TYPED_A(call->type, __VA_ARGS__)
#define MATRIX_B(...) TYPED_B(call->type, __VA_ARGS__)
#define MATRIX_C(...) TYPED_C(call->type, __VA_ARGS__)

static struct jc_blas_call *describe(struct jc_blas_call *call, const void *alpha,
                                     struct jc_matrix a, struct jc_matrix b, const void *beta,
                                     struct jc_matrix c)
{
    jc_blas_scale(call, alpha, beta);
    call->a = a;
    call->b = b;
    call->c = c;
    return call;
}

#define TYPED_GEMM(a_type, b_type, c_type)                                                         \
    describe(call, alpha, TYPED_A(a_type, transa, m, k), TYPED_B(b_type, transb, k, n), beta,      \
             TYPED_C(c_type, m, n))
#define GEMM TYPED_GEMM(call->type, call->type, call->type)
#define INDIRECT(described) jc_blas_indirect(described, batchCount)
#define STRIDED(described) jc_blas_strided(described, strideA, strideB, strideC, batchCount)
#define MULTIPLY(described) jc_blas_submit(described, jc_blas_multiply)

JC_DEFINE_ALL(gemm, JC_BLAS_GEMM, MULTIPLY(GEMM))
JC_DEFINE_HALF(gemm, JC_BLAS_GEMM, MULTIPLY(GEMM))
JC_DEFINE_COMPLEX(gemm3m, JC_BLAS_GEMM, MULTIPLY(GEMM))
JC_DEFINE_ALL(gemmBatched, JC_BLAS_GEMM_BATCHED, MULTIPLY(INDIRECT(GEMM)))
JC_DEFINE_HALF(gemmBatched, JC_BLAS_GEMM_BATCHED, MULTIPLY(INDIRECT(GEMM)))
JC_DEFINE_ALL(gemmStridedBatched, JC_BLAS_GEMM_STRIDED, MULTIPLY(STRIDED(GEMM)))
JC_DEFINE_HALF(gemmStridedBatched, JC_BLAS_GEMM_STRIDED, MULTIPLY(STRIDED(GEMM)))

/* The type of alpha and beta in a mixed-precision product. */
static cudaDataType scale_type(cublasComputeType_t compute, cudaDataType result)
{
    switch (compute) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC:
        return CUDA_R_16F;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
        return CUDA_R_32I;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
        return jc_type_is_complex(result) ? CUDA_C_64F : CUDA_R_64F;
    default:
        return jc_type_is_complex(result) ? CUDA_C_32F : CUDA_R_32F;
    }
}

static cublasStatus_t multiply_mixed(struct jc_blas_call *call)
{
    static const struct {
        cudaDataType scale, operands, result;
    } combinations[] = {
        {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F},  {CUDA_R_32I, CUDA_R_8I, CUDA_R_32I},
        {CUDA_R_32F, CUDA_R_16F, CUDA_R_16F},  {CUDA_R_32F, CUDA_R_16BF, CUDA_R_16BF},
        {CUDA_R_32F, CUDA_R_8I, CUDA_R_32F},   {CUDA_R_32F, CUDA_R_16F, CUDA_R_32F},
        {CUDA_R_32F, CUDA_R_16BF, CUDA_R_32F}, {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
        {CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},  {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
        {CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
    };

    for (size_t i = 0; i < sizeof combinations / sizeof *combinations; i++)
        if (combinations[i].scale == call->type && combinations[i].result == call->c.type &&
            combinations[i].operands == call->a.type && call->a.type == call->b.type)
            return MULTIPLY(call);
    return jc_blas_refuse(call->name, CUBLAS_STATUS_NOT_SUPPORTED,
                          "the types of A, B, C and the computation do not go together");
}

cublasStatus_t cublasSgemmEx(cublasHandle_t handle, cublasOperation_t transa,
                             cublasOperation_t transb, int m, int n, int k, const float *alpha,
                             const void *A, cudaDataType Atype, int lda, const void *B,
                             cudaDataType Btype, int ldb, const float *beta, void *C,
                             cudaDataType Ctype, int ldc)
{
    struct jc_blas_call *call = &JC_BLAS_CALL(CUDA_R_32F);

    return multiply_mixed(TYPED_GEMM(Atype, Btype, Ctype));
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                            cublasOperation_t transb, int m, int n, int k, const void *alpha,
                            const void *A, cudaDataType Atype, int lda, const void *B,
                            cudaDataType Btype, int ldb, const void *beta, void *C,
                            cudaDataType Ctype, int ldc, cublasComputeType_t computeType,
                            cublasGemmAlgo_t algo)
{
    struct jc_blas_call *call = &JC_BLAS_CALL(scale_type(computeType, Ctype));

    (void)algo;
    return multiply_mixed(TYPED_GEMM(Atype, Btype, Ctype));
}

cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                   cublasOperation_t transb, int m, int n, int k, const void *alpha,
                                   const void *const A[], cudaDataType Atype, int lda,
                                   const void *const B[], cudaDataType Btype, int ldb,
                                   const void *beta, void *const C[], cudaDataType Ctype, int ldc,
                                   int batchCount, cublasComputeType_t computeType,
                                   cublasGemmAlgo_t algo)
{
    struct jc_blas_call *call = &JC_BLAS_CALL(scale_type(computeType, Ctype));

    (void)algo;
    return multiply_mixed(INDIRECT(TYPED_GEMM(Atype, Btype, Ctype)));
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                          cublasOperation_t transb, int m, int n, int k,
                                          const void *alpha, const void *A, cudaDataType Atype,
                                          int lda, long long strideA, const void *B,
                                          cudaDataType Btype, int ldb, long long strideB,
                                          const void *beta, void *C, cudaDataType Ctype, int ldc,
                                          long long strideC, int batchCount,
                                          cublasComputeType_t computeType, cublasGemmAlgo_t algo)
{
    struct jc_blas_call *call = &JC_BLAS_CALL(scale_type(computeType, Ctype));

    (void)algo;
    return multiply_mixed(STRIDED(TYPED_GEMM(Atype, Btype, Ctype)));
}

/* With A on the right, c = b * a is the same as transposed(c) = transposed(a) * transposed(b). */
static struct jc_blas_call *on_side(struct jc_blas_call *call, cublasSideMode_t side)
{
    if (side == CUBLAS_SIDE_RIGHT) {
        call->a = jc_matrix_transposed(call->a);
        call->b = jc_matrix_transposed(call->b);
        call->c = jc_matrix_transposed(call->c);
    } else if (side != CUBLAS_SIDE_LEFT) {
        call->problem = "the side must be CUBLAS_SIDE_LEFT or CUBLAS_SIDE_RIGHT";
    }
    return call;
}

#define ORDER (side == CUBLAS_SIDE_LEFT ? m : n)
#define SQUARE_A MATRIX_A(CUBLAS_OP_N, ORDER, ORDER)
#define PLAIN_B MATRIX_B(CUBLAS_OP_N, m, n)
#define SYMM(symmetry)                                                                             \
    on_side(describe(call, alpha, jc_matrix_half(SQUARE_A, uplo, symmetry), PLAIN_B, beta,         \
                     MATRIX_C(m, n)),                                                              \
            side)

JC_DEFINE_ALL(symm, JC_BLAS_SYMM, MULTIPLY(SYMM(JC_SYMMETRIC)))
JC_DEFINE_COMPLEX(hemm, JC_BLAS_SYMM, MULTIPLY(SYMM(JC_HERMITIAN)))

static struct jc_blas_call *triangular(struct jc_blas_call *call, const void *alpha,
                                       struct jc_matrix a, struct jc_matrix b, struct jc_matrix c)
{
    call->alpha = jc_blas_scalar(call, "alpha", call->type, alpha);
    call->a = a;
    call->b = b;
    call->c = c;
    return call;
}

#define TRIANGULAR(result)                                                                         \
    on_side(triangular(call, alpha,                                                                \
                       jc_matrix_operated(jc_matrix_triangle(SQUARE_A, uplo, diag), trans),        \
                       PLAIN_B, result),                                                           \
            side)

JC_DEFINE_ALL(trmm, JC_BLAS_TRMM, jc_blas_submit(TRIANGULAR(MATRIX_C(m, n)), jc_blas_transform))
JC_DEFINE_ALL(trsm, JC_BLAS_TRSM, jc_blas_submit(TRIANGULAR(PLAIN_B), jc_blas_solve))
JC_DEFINE_ALL(trsmBatched, JC_BLAS_TRSM_BATCHED,
              jc_blas_submit(INDIRECT(TRIANGULAR(PLAIN_B)), jc_blas_solve))

/* c = alpha * a * mirrored(b) + beta * c. A Hermitian c takes a real beta. */
static struct jc_blas_call *rank_k(struct jc_blas_call *call, cudaDataType alpha_type,
                                   const void *alpha, struct jc_matrix a, struct jc_matrix b,
                                   const void *beta, struct jc_matrix c)
{
    bool is_hermitian = c.symmetry == JC_HERMITIAN;

    if (jc_type_is_complex(call->type) && a.transposed && a.conjugated != is_hermitian)
        a.problem =
            is_hermitian ? "needs CUBLAS_OP_N or CUBLAS_OP_C" : "needs CUBLAS_OP_N or CUBLAS_OP_T";
    call->alpha = jc_blas_scalar(call, "alpha", alpha_type, alpha);
    call->beta = jc_blas_scalar(call, "beta",
                                is_hermitian ? jc_type_real_part(call->type) : call->type, beta);
    call->a = a;
    call->b = jc_matrix_operated(b, is_hermitian ? CUBLAS_OP_C : CUBLAS_OP_T);
    call->c = c;
    return call;
}

#define RANK_K(alpha_type, SECOND, symmetry)                                                       \
    rank_k(call, alpha_type, alpha, MATRIX_A(trans, n, k), SECOND(trans, n, k), beta,              \
           jc_matrix_half(MATRIX_C(n, n), uplo, symmetry))
#define RANK_2K(symmetry)                                                                          \
    jc_blas_submit(RANK_K(call->type, MATRIX_B, symmetry), jc_blas_multiply_twice)

JC_DEFINE_ALL(syrk, JC_BLAS_SYRK, MULTIPLY(RANK_K(call->type, MATRIX_A, JC_SYMMETRIC)))
JC_DEFINE_COMPLEX(herk, JC_BLAS_HERK, MULTIPLY(RANK_K(real, MATRIX_A, JC_HERMITIAN)))
JC_DEFINE_ALL(syr2k, JC_BLAS_SYR2K, RANK_2K(JC_SYMMETRIC))
JC_DEFINE_COMPLEX(her2k, JC_BLAS_HER2K, RANK_2K(JC_HERMITIAN))

static bool is_overwritten(const struct jc_matrix *term, struct jc_scalar factor,
                           const struct jc_matrix *sum)
{
    bool is_read = factor.source.name || factor.value != 0;

    return is_read && term->data == sum->data && (term->transposed || term->step != sum->step);
}

static cublasStatus_t add(struct jc_blas_call *call)
{
    if (is_overwritten(&call->a, call->alpha, &call->c) ||
        is_overwritten(&call->b, call->beta, &call->c))
        call->problem =
            "C can be A or B only if that is not transposed and has C's leading dimension";
    return jc_blas_submit(call, jc_blas_combine);
}

JC_DEFINE_ALL(geam, JC_BLAS_GEAM,
              add(describe(call, alpha, MATRIX_A(transa, m, n), MATRIX_B(transb, m, n), beta,
                           MATRIX_C(m, n))))

static void scale_rows(const struct jc_blas_call *call)
{
    if (!jc_blas_reads(call, &call->a) || !jc_blas_reads(call, &call->d) ||
        !jc_blas_writes(call, &call->c))
        return;
    for (long column = 0; column < call->c.columns; column++)
        for (long row = 0; row < call->c.rows; row++)
            jc_matrix_set(
                &call->c, row, column,
                jc_times(jc_matrix_get(&call->d, row, 0), jc_matrix_get(&call->a, row, column)));
}

static cublasStatus_t dgmm(struct jc_blas_call *call, cublasSideMode_t side, struct jc_matrix a,
                           struct jc_matrix diagonal, struct jc_matrix c)
{
    call->a = a;
    call->c = c;
    call->d = diagonal;
    return jc_blas_submit(on_side(call, side), scale_rows);
}

JC_DEFINE_ALL(dgmm, JC_BLAS_DGMM,
              dgmm(call, side, MATRIX_A(CUBLAS_OP_N, m, n),
                   jc_matrix_vector("x", call->type, x, ORDER, incx), MATRIX_C(m, n)))
