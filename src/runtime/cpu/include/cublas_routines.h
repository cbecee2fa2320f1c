/* Part of cublas_v2.h: the routines. Each JC_BLAS_ macro is the parameter list of those declared
 * under it, for a type of element and the type of its real part. */
#ifndef JC_CUBLAS_ROUTINES_H
#define JC_CUBLAS_ROUTINES_H

#ifdef __cplusplus
typedef __half jc_blas_half;
#else
typedef __half_raw jc_blas_half;
#endif

/* A routine also goes by its name with _v2. */
#define JC_ROUTINE(name, PARAMETERS, Element, Real)                                                \
    cublasStatus_t name(cublasHandle_t handle, PARAMETERS(Element, Real));                         \
    cublasStatus_t name##_v2(cublasHandle_t handle, PARAMETERS(Element, Real)) __asm__(#name);

#define JC_REAL_NAMED(s, d, PARAMETERS)                                                            \
    JC_ROUTINE(s, PARAMETERS, float, float)                                                        \
    JC_ROUTINE(d, PARAMETERS, double, double)
#define JC_COMPLEX_NAMED(c, z, PARAMETERS)                                                         \
    JC_ROUTINE(c, PARAMETERS, cuComplex, float)                                                    \
    JC_ROUTINE(z, PARAMETERS, cuDoubleComplex, double)

#define JC_HALF(name, PARAMETERS) JC_ROUTINE(cublasH##name, PARAMETERS, jc_blas_half, jc_blas_half)
#define JC_REAL(name, PARAMETERS) JC_REAL_NAMED(cublasS##name, cublasD##name, PARAMETERS)
#define JC_COMPLEX(name, PARAMETERS) JC_COMPLEX_NAMED(cublasC##name, cublasZ##name, PARAMETERS)
#define JC_ALL(name, PARAMETERS) JC_REAL(name, PARAMETERS) JC_COMPLEX(name, PARAMETERS)

JC_BEGIN_C

/* Level 1 */

#define JC_BLAS_AXPY(Element, Real)                                                                \
    int n, const Element *alpha, const Element *x, int incx, Element *y, int incy
JC_ALL(axpy, JC_BLAS_AXPY)

#define JC_BLAS_COPY(Element, Real) int n, const Element *x, int incx, Element *y, int incy
JC_ALL(copy, JC_BLAS_COPY)

#define JC_BLAS_SWAP(Element, Real) int n, Element *x, int incx, Element *y, int incy
JC_ALL(swap, JC_BLAS_SWAP)

#define JC_BLAS_SCAL(Element, Real) int n, const Element *alpha, Element *x, int incx
JC_ALL(scal, JC_BLAS_SCAL)

#define JC_BLAS_SCAL_BY_REAL(Element, Real) int n, const Real *alpha, Element *x, int incx
JC_COMPLEX_NAMED(cublasCsscal, cublasZdscal, JC_BLAS_SCAL_BY_REAL)

#define JC_BLAS_DOT(Element, Real)                                                                 \
    int n, const Element *x, int incx, const Element *y, int incy, Element *result
JC_REAL(dot, JC_BLAS_DOT)
JC_COMPLEX(dotu, JC_BLAS_DOT)
JC_COMPLEX(dotc, JC_BLAS_DOT)

#define JC_BLAS_NORM(Element, Real) int n, const Element *x, int incx, Real *result
JC_REAL(asum, JC_BLAS_NORM)
JC_REAL(nrm2, JC_BLAS_NORM)
JC_COMPLEX_NAMED(cublasScasum, cublasDzasum, JC_BLAS_NORM)
JC_COMPLEX_NAMED(cublasScnrm2, cublasDznrm2, JC_BLAS_NORM)

#define JC_BLAS_INDEX(Element, Real) int n, const Element *x, int incx, int *result
JC_REAL_NAMED(cublasIsamax, cublasIdamax, JC_BLAS_INDEX)
JC_COMPLEX_NAMED(cublasIcamax, cublasIzamax, JC_BLAS_INDEX)
JC_REAL_NAMED(cublasIsamin, cublasIdamin, JC_BLAS_INDEX)
JC_COMPLEX_NAMED(cublasIcamin, cublasIzamin, JC_BLAS_INDEX)

#define JC_BLAS_ROT(Element, Real)                                                                 \
    int n, Element *x, int incx, Element *y, int incy, const Real *c, const Element *s
JC_ALL(rot, JC_BLAS_ROT)

#define JC_BLAS_ROT_BY_REAL(Element, Real)                                                         \
    int n, Element *x, int incx, Element *y, int incy, const Real *c, const Real *s
JC_COMPLEX_NAMED(cublasCsrot, cublasZdrot, JC_BLAS_ROT_BY_REAL)

#define JC_BLAS_ROTG(Element, Real) Real *a, Real *b, Real *c, Real *s
JC_REAL(rotg, JC_BLAS_ROTG)

#define JC_BLAS_ROTM(Element, Real)                                                                \
    int n, Element *x, int incx, Element *y, int incy, const Real *param
JC_REAL(rotm, JC_BLAS_ROTM)

/* Level 2 */

#define JC_BLAS_GEMV(Element, Real)                                                                \
    cublasOperation_t trans, int m, int n, const Element *alpha, const Element *A, int lda,        \
        const Element *x, int incx, const Element *beta, Element *y, int incy
JC_ALL(gemv, JC_BLAS_GEMV)

#define JC_BLAS_GEMV_BATCHED(Element, Real)                                                        \
    cublasOperation_t trans, int m, int n, const Element *alpha, const Element *const A[],         \
        int lda, const Element *const x[], int incx, const Element *beta, Element *const y[],      \
        int incy, int batchCount
JC_ALL(gemvBatched, JC_BLAS_GEMV_BATCHED)

#define JC_BLAS_GEMV_STRIDED(Element, Real)                                                        \
    cublasOperation_t trans, int m, int n, const Element *alpha, const Element *A, int lda,        \
        long long strideA, const Element *x, int incx, long long stridex, const Element *beta,     \
        Element *y, int incy, long long stridey, int batchCount
JC_ALL(gemvStridedBatched, JC_BLAS_GEMV_STRIDED)

#define JC_BLAS_GBMV(Element, Real)                                                                \
    cublasOperation_t trans, int m, int n, int kl, int ku, const Element *alpha, const Element *A, \
        int lda, const Element *x, int incx, const Element *beta, Element *y, int incy
JC_ALL(gbmv, JC_BLAS_GBMV)

#define JC_BLAS_SYMV(Element, Real)                                                                \
    cublasFillMode_t uplo, int n, const Element *alpha, const Element *A, int lda,                 \
        const Element *x, int incx, const Element *beta, Element *y, int incy
JC_ALL(symv, JC_BLAS_SYMV)
JC_COMPLEX(hemv, JC_BLAS_SYMV)

#define JC_BLAS_SBMV(Element, Real)                                                                \
    cublasFillMode_t uplo, int n, int k, const Element *alpha, const Element *A, int lda,          \
        const Element *x, int incx, const Element *beta, Element *y, int incy
JC_REAL(sbmv, JC_BLAS_SBMV)
JC_COMPLEX(hbmv, JC_BLAS_SBMV)

#define JC_BLAS_SPMV(Element, Real)                                                                \
    cublasFillMode_t uplo, int n, const Element *alpha, const Element *A, const Element *x,        \
        int incx, const Element *beta, Element *y, int incy
JC_REAL(spmv, JC_BLAS_SPMV)
JC_COMPLEX(hpmv, JC_BLAS_SPMV)

#define JC_BLAS_TRMV(Element, Real)                                                                \
    cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, int n,                  \
        const Element *A, int lda, Element *x, int incx
JC_ALL(trmv, JC_BLAS_TRMV)
JC_ALL(trsv, JC_BLAS_TRMV)

#define JC_BLAS_TBMV(Element, Real)                                                                \
    cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, int n, int k,           \
        const Element *A, int lda, Element *x, int incx
JC_ALL(tbmv, JC_BLAS_TBMV)
JC_ALL(tbsv, JC_BLAS_TBMV)

#define JC_BLAS_TPMV(Element, Real)                                                                \
    cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, int n,                  \
        const Element *A, Element *x, int incx
JC_ALL(tpmv, JC_BLAS_TPMV)
JC_ALL(tpsv, JC_BLAS_TPMV)

#define JC_BLAS_GER(Element, Real)                                                                 \
    int m, int n, const Element *alpha, const Element *x, int incx, const Element *y, int incy,    \
        Element *A, int lda
JC_REAL(ger, JC_BLAS_GER)
JC_COMPLEX(geru, JC_BLAS_GER)
JC_COMPLEX(gerc, JC_BLAS_GER)

#define JC_BLAS_SYR(Element, Real)                                                                 \
    cublasFillMode_t uplo, int n, const Element *alpha, const Element *x, int incx, Element *A,    \
        int lda
JC_ALL(syr, JC_BLAS_SYR)

#define JC_BLAS_HER(Element, Real)                                                                 \
    cublasFillMode_t uplo, int n, const Real *alpha, const Element *x, int incx, Element *A, int lda
JC_COMPLEX(her, JC_BLAS_HER)

#define JC_BLAS_SPR(Element, Real)                                                                 \
    cublasFillMode_t uplo, int n, const Real *alpha, const Element *x, int incx, Element *A
JC_REAL(spr, JC_BLAS_SPR)
JC_COMPLEX(hpr, JC_BLAS_SPR)

#define JC_BLAS_SYR2(Element, Real)                                                                \
    cublasFillMode_t uplo, int n, const Element *alpha, const Element *x, int incx,                \
        const Element *y, int incy, Element *A, int lda
JC_ALL(syr2, JC_BLAS_SYR2)
JC_COMPLEX(her2, JC_BLAS_SYR2)

#define JC_BLAS_SPR2(Element, Real)                                                                \
    cublasFillMode_t uplo, int n, const Element *alpha, const Element *x, int incx,                \
        const Element *y, int incy, Element *A
JC_REAL(spr2, JC_BLAS_SPR2)
JC_COMPLEX(hpr2, JC_BLAS_SPR2)

/* Level 3 */

#define JC_BLAS_GEMM(Element, Real)                                                                \
    cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k, const Element *alpha, \
        const Element *A, int lda, const Element *B, int ldb, const Element *beta, Element *C,     \
        int ldc
JC_ALL(gemm, JC_BLAS_GEMM)
JC_COMPLEX(gemm3m, JC_BLAS_GEMM)
JC_HALF(gemm, JC_BLAS_GEMM)

#define JC_BLAS_GEMM_BATCHED(Element, Real)                                                        \
    cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k, const Element *alpha, \
        const Element *const A[], int lda, const Element *const B[], int ldb, const Element *beta, \
        Element *const C[], int ldc, int batchCount
JC_ALL(gemmBatched, JC_BLAS_GEMM_BATCHED)
JC_HALF(gemmBatched, JC_BLAS_GEMM_BATCHED)

#define JC_BLAS_GEMM_STRIDED(Element, Real)                                                        \
    cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k, const Element *alpha, \
        const Element *A, int lda, long long strideA, const Element *B, int ldb,                   \
        long long strideB, const Element *beta, Element *C, int ldc, long long strideC,            \
        int batchCount
JC_ALL(gemmStridedBatched, JC_BLAS_GEMM_STRIDED)
JC_HALF(gemmStridedBatched, JC_BLAS_GEMM_STRIDED)

#define JC_BLAS_SYMM(Element, Real)                                                                \
    cublasSideMode_t side, cublasFillMode_t uplo, int m, int n, const Element *alpha,              \
        const Element *A, int lda, const Element *B, int ldb, const Element *beta, Element *C,     \
        int ldc
JC_ALL(symm, JC_BLAS_SYMM)
JC_COMPLEX(hemm, JC_BLAS_SYMM)

#define JC_BLAS_SYRK(Element, Real)                                                                \
    cublasFillMode_t uplo, cublasOperation_t trans, int n, int k, const Element *alpha,            \
        const Element *A, int lda, const Element *beta, Element *C, int ldc
JC_ALL(syrk, JC_BLAS_SYRK)

#define JC_BLAS_HERK(Element, Real)                                                                \
    cublasFillMode_t uplo, cublasOperation_t trans, int n, int k, const Real *alpha,               \
        const Element *A, int lda, const Real *beta, Element *C, int ldc
JC_COMPLEX(herk, JC_BLAS_HERK)

#define JC_BLAS_SYR2K(Element, Real)                                                               \
    cublasFillMode_t uplo, cublasOperation_t trans, int n, int k, const Element *alpha,            \
        const Element *A, int lda, const Element *B, int ldb, const Element *beta, Element *C,     \
        int ldc
JC_ALL(syr2k, JC_BLAS_SYR2K)

#define JC_BLAS_HER2K(Element, Real)                                                               \
    cublasFillMode_t uplo, cublasOperation_t trans, int n, int k, const Element *alpha,            \
        const Element *A, int lda, const Element *B, int ldb, const Real *beta, Element *C,        \
        int ldc
JC_COMPLEX(her2k, JC_BLAS_HER2K)

#define JC_BLAS_TRMM(Element, Real)                                                                \
    cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag,  \
        int m, int n, const Element *alpha, const Element *A, int lda, const Element *B, int ldb,  \
        Element *C, int ldc
JC_ALL(trmm, JC_BLAS_TRMM)

#define JC_BLAS_TRSM(Element, Real)                                                                \
    cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag,  \
        int m, int n, const Element *alpha, const Element *A, int lda, Element *B, int ldb
JC_ALL(trsm, JC_BLAS_TRSM)

#define JC_BLAS_TRSM_BATCHED(Element, Real)                                                        \
    cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag,  \
        int m, int n, const Element *alpha, const Element *const A[], int lda, Element *const B[], \
        int ldb, int batchCount
JC_ALL(trsmBatched, JC_BLAS_TRSM_BATCHED)

#define JC_BLAS_GEAM(Element, Real)                                                                \
    cublasOperation_t transa, cublasOperation_t transb, int m, int n, const Element *alpha,        \
        const Element *A, int lda, const Element *beta, const Element *B, int ldb, Element *C,     \
        int ldc
JC_ALL(geam, JC_BLAS_GEAM)

#define JC_BLAS_DGMM(Element, Real)                                                                \
    cublasSideMode_t side, int m, int n, const Element *A, int lda, const Element *x, int incx,    \
        Element *C, int ldc
JC_ALL(dgmm, JC_BLAS_DGMM)

/* LU factorisation */

#define JC_BLAS_GETRF(Element, Real)                                                               \
    int n, Element *const A[], int lda, int *P, int *info, int batchCount
JC_ALL(getrfBatched, JC_BLAS_GETRF)

#define JC_BLAS_GETRI(Element, Real)                                                               \
    int n, const Element *const A[], int lda, const int *P, Element *const C[], int ldc,           \
        int *info, int batchCount
JC_ALL(getriBatched, JC_BLAS_GETRI)

#define JC_BLAS_GETRS(Element, Real)                                                               \
    cublasOperation_t trans, int n, int nrhs, const Element *const A[], int lda, const int *P,     \
        Element *const B[], int ldb, int *info, int batchCount
JC_ALL(getrsBatched, JC_BLAS_GETRS)

#undef JC_ALL
#undef JC_COMPLEX
#undef JC_REAL
#undef JC_HALF
#undef JC_COMPLEX_NAMED
#undef JC_REAL_NAMED
#undef JC_ROUTINE

/* Mixed precision */

cublasStatus_t cublasAxpyEx(cublasHandle_t handle, int n, const void *alpha, cudaDataType alphaType,
                            const void *x, cudaDataType xType, int incx, void *y,
                            cudaDataType yType, int incy, cudaDataType executionType);
cublasStatus_t cublasScalEx(cublasHandle_t handle, int n, const void *alpha, cudaDataType alphaType,
                            void *x, cudaDataType xType, int incx, cudaDataType executionType);
cublasStatus_t cublasDotEx(cublasHandle_t handle, int n, const void *x, cudaDataType xType,
                           int incx, const void *y, cudaDataType yType, int incy, void *result,
                           cudaDataType resultType, cudaDataType executionType);
cublasStatus_t cublasNrm2Ex(cublasHandle_t handle, int n, const void *x, cudaDataType xType,
                            int incx, void *result, cudaDataType resultType,
                            cudaDataType executionType);
cublasStatus_t cublasSgemmEx(cublasHandle_t handle, cublasOperation_t transa,
                             cublasOperation_t transb, int m, int n, int k, const float *alpha,
                             const void *A, cudaDataType Atype, int lda, const void *B,
                             cudaDataType Btype, int ldb, const float *beta, void *C,
                             cudaDataType Ctype, int ldc);
cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                            cublasOperation_t transb, int m, int n, int k, const void *alpha,
                            const void *A, cudaDataType Atype, int lda, const void *B,
                            cudaDataType Btype, int ldb, const void *beta, void *C,
                            cudaDataType Ctype, int ldc, cublasComputeType_t computeType,
                            cublasGemmAlgo_t algo);
cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                   cublasOperation_t transb, int m, int n, int k, const void *alpha,
                                   const void *const A[], cudaDataType Atype, int lda,
                                   const void *const B[], cudaDataType Btype, int ldb,
                                   const void *beta, void *const C[], cudaDataType Ctype, int ldc,
                                   int batchCount, cublasComputeType_t computeType,
                                   cublasGemmAlgo_t algo);
cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                          cublasOperation_t transb, int m, int n, int k,
                                          const void *alpha, const void *A, cudaDataType Atype,
                                          int lda, long long strideA, const void *B,
                                          cudaDataType Btype, int ldb, long long strideB,
                                          const void *beta, void *C, cudaDataType Ctype, int ldc,
                                          long long strideC, int batchCount,
                                          cublasComputeType_t computeType, cublasGemmAlgo_t algo);

JC_END_C

#ifdef __cplusplus
extern "C++" {

/* Older programs name the precision of the computation by a type of element. */
inline cublasComputeType_t jc_compute_type(cudaDataType type)
{
    switch (type) {
    case CUDA_R_16F:
        return CUBLAS_COMPUTE_16F;
    case CUDA_R_32I:
        return CUBLAS_COMPUTE_32I;
    case CUDA_R_64F:
    case CUDA_C_64F:
        return CUBLAS_COMPUTE_64F;
    default:
        return CUBLAS_COMPUTE_32F;
    }
}

inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                                   cublasOperation_t transb, int m, int n, int k, const void *alpha,
                                   const void *A, cudaDataType Atype, int lda, const void *B,
                                   cudaDataType Btype, int ldb, const void *beta, void *C,
                                   cudaDataType Ctype, int ldc, cudaDataType computeType,
                                   cublasGemmAlgo_t algo)
{
    return cublasGemmEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta,
                        C, Ctype, ldc, jc_compute_type(computeType), algo);
}

inline cublasStatus_t
cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                    int m, int n, int k, const void *alpha, const void *const A[],
                    cudaDataType Atype, int lda, const void *const B[], cudaDataType Btype, int ldb,
                    const void *beta, void *const C[], cudaDataType Ctype, int ldc, int batchCount,
                    cudaDataType computeType, cublasGemmAlgo_t algo)
{
    return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb,
                               beta, C, Ctype, ldc, batchCount, jc_compute_type(computeType), algo);
}

inline cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
    const void *alpha, const void *A, cudaDataType Atype, int lda, long long strideA, const void *B,
    cudaDataType Btype, int ldb, long long strideB, const void *beta, void *C, cudaDataType Ctype,
    int ldc, long long strideC, int batchCount, cudaDataType computeType, cublasGemmAlgo_t algo)
{
    return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda,
                                      strideA, B, Btype, ldb, strideB, beta, C, Ctype, ldc, strideC,
                                      batchCount, jc_compute_type(computeType), algo);
}
}
#endif
#endif
