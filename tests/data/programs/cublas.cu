// Every level of cuBLAS in four precisions. The data are small integers, so results are exact.
#include <cstdio>
#include <cublas_v2.h>
const int SIZE = 400, M = 5, N = 4, K = 3, LD = 9, STRIDE = 100, BATCH = 3;
const cublasOperation_t OPS[] = {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C};
static cublasHandle_t h;

// Three buffers that are filled before each call and hashed after it.
template <class Real, int PARTS> struct Bench {
    Real host[3 * SIZE * PARTS], *device;
    unsigned hash = 0;
    Bench() { cudaMalloc(&device, sizeof host); reset(); }
    ~Bench() { cudaFree(device); }
    void reset() {
        for (int i = 0; i < 3 * SIZE * PARTS; i++) host[i] = (int)(i * 2654435761u >> 13) % 7 - 3;
        cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
    }
    // Powers of two on the diagonal keep the solutions of triangular systems exact.
    void diagonal(int first, int step, int growth) {
        for (int i = 0; i < M; i++, first += step, step += growth) {
            host[first * PARTS + PARTS - 1] = 0;
            host[first * PARTS] = i % 2 ? -1 : 2;
        }
        cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
    }
    void add(cublasStatus_t status) {
        cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
        for (Real value : host) hash = hash * 31 + (int)lrint(value * 256) + status;
        reset();
    }
    void show(const char *name) { printf("%-20s %08x\n", name, hash); hash = 0; }
};

#define OP for (cublasOperation_t op : OPS)
#define OP2 for (cublasOperation_t op2 : OPS)
#define UPLO for (cublasFillMode_t uplo : {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER})
#define SIDE for (cublasSideMode_t side : {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT})
#define DIAG for (cublasDiagType_t diag : {CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT})
#define INC for (int inc : {1, 2, -3})
#define OR_NOT(other) for (cublasOperation_t op : {CUBLAS_OP_N, other})
#define UPPER (uplo == CUBLAS_FILL_MODE_UPPER)
#define AFTER(setup, loops, name, ...) loops { setup; bench.add(cublas##name(h, __VA_ARGS__)); } bench.show(#name);
#define RUN(...) AFTER(, __VA_ARGS__)

#define ANY_TYPE(X, x, Element, Real, PARTS, ...) \
    Bench<Real, PARTS> bench; \
    Element *A = (Element *)bench.device, *B = A + SIZE, *C = B + SIZE, **pointers, scalars[] = {__VA_ARGS__}; \
    Element *alpha = scalars, *beta = scalars + 1, *zero = scalars + 2, *all[] = {A, A, A, B + STRIDE, B, B, C + 2 * STRIDE, C, C + STRIDE}; \
    Real real[] = {3, -2}; \
    cudaMalloc(&pointers, sizeof all); \
    cudaMemcpy(pointers, all, sizeof all, cudaMemcpyHostToDevice); \
    RUN(INC, X##axpy, 20, alpha, A, inc, B, 2) RUN(INC, X##copy, 20, A, 2, B, inc) RUN(INC, X##swap, 20, A, inc, B, 1) \
    RUN(INC, X##scal, 20, alpha, A, inc) RUN(INC, X##rot, 20, A, inc, B, 1, real, alpha) \
    RUN(OP INC, X##gemv, op, M, N, alpha, A, LD, B, inc, beta, C, -inc) \
    RUN(OP, X##gemvStridedBatched, op, M, N, alpha, A, LD, STRIDE, B, 1, 0, zero, C, 2, STRIDE, BATCH) \
    RUN(OP, X##gemvBatched, op, M, N, alpha, pointers, LD, pointers + 3, 1, beta, pointers + 6, 2, BATCH) \
    RUN(OP INC, X##gbmv, op, M, N, 2, 1, alpha, A, LD, B, inc, beta, C, 1) \
    RUN(UPLO INC, X##symv, uplo, M, alpha, A, LD, B, inc, beta, C, 1) \
    RUN(UPLO INC, X##syr, uplo, M, alpha, B, inc, A, LD) RUN(UPLO INC, X##syr2, uplo, M, alpha, B, inc, C, 2, A, LD) \
    RUN(UPLO OP DIAG INC, X##trmv, uplo, op, diag, M, A, LD, B, inc) \
    RUN(UPLO OP DIAG, X##tbmv, uplo, op, diag, M, 2, A, LD, B, 2) RUN(UPLO OP DIAG, X##tpmv, uplo, op, diag, M, A, B, 2) \
    AFTER(bench.diagonal(0, LD + 1, 0), UPLO OP DIAG INC, X##trsv, uplo, op, diag, M, A, LD, B, inc) \
    AFTER(bench.diagonal(UPPER ? 2 : 0, LD, 0), UPLO OP DIAG, X##tbsv, uplo, op, diag, M, 2, A, LD, B, 2) \
    AFTER(bench.diagonal(0, UPPER ? 2 : M, UPPER ? 1 : -1), UPLO OP DIAG, X##tpsv, uplo, op, diag, M, A, B, 2) \
    RUN(OP OP2, X##gemm, op, op2, M, N, K, alpha, A, LD, B, LD - 1, beta, C, M) \
    RUN(, X##gemm, CUBLAS_OP_N, CUBLAS_OP_N, M, N, 0, alpha, A, LD, B, LD, beta, C, LD) \
    RUN(OP, X##gemmStridedBatched, op, CUBLAS_OP_T, M, N, K, alpha, A, LD, STRIDE, B, LD, 0, zero, C, LD, STRIDE, BATCH) \
    RUN(OP, X##gemmBatched, CUBLAS_OP_N, op, M, N, K, alpha, pointers, LD, pointers + 3, LD, beta, pointers + 6, LD, BATCH) \
    RUN(SIDE UPLO, X##symm, side, uplo, M, N, alpha, A, LD, B, LD, beta, C, LD) \
    RUN(UPLO OR_NOT(CUBLAS_OP_T), X##syrk, uplo, op, M, K, alpha, A, LD, beta, C, LD) \
    RUN(UPLO OR_NOT(CUBLAS_OP_T), X##syr2k, uplo, op, M, K, alpha, A, LD, B, LD, beta, C, LD) \
    RUN(SIDE UPLO OP DIAG, X##trmm, side, uplo, op, diag, M, N, alpha, A, LD, B, LD, op == CUBLAS_OP_T ? B : C, LD) \
    AFTER(bench.diagonal(0, LD + 1, 0), SIDE UPLO OP DIAG, X##trsm, side, uplo, op, diag, M, N, alpha, A, LD, B, LD) \
    AFTER(bench.diagonal(0, LD + 1, 0), SIDE UPLO OP DIAG, X##trsmBatched, side, uplo, op, diag, M, N, alpha, pointers, LD, pointers + 6, LD, BATCH) \
    RUN(OP OP2, X##geam, op, op2, M, N, alpha, A, LD, beta, B, LD, C, M) \
    RUN(OP, X##geam, op, CUBLAS_OP_N, M, N, alpha, A, LD, zero, nullptr, LD, C, LD) \
    RUN(SIDE INC, X##dgmm, side, M, N, A, LD, B, inc, C, LD) \
    INC { \
        int greatest = -1, least = -1; \
        cublasI##x##amax(h, 30, B + 1, inc, &greatest); \
        cublasI##x##amin(h, 30, B + 1, inc, &least); \
        printf("amax %d amin %d\n", greatest, least); \
    } \
    cudaFree(pointers);

// Results go to device memory, where they are hashed with the rest.
#define ON_DEVICE(...) cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE); __VA_ARGS__ cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);

#define REAL_TYPE(X, x, Real) { \
    ANY_TYPE(X, x, Real, Real, 1, 2, -3, 0) \
    ON_DEVICE(RUN(INC, X##dot, 20, A, inc, B, 2, C) RUN(INC, X##asum, 20, A, inc, C) RUN(INC, X##nrm2, 20, A, inc, C) \
              RUN(, X##axpy, 20, C + 1, A, 1, B, 1) RUN(, X##rotg, A, A + 1, C, C + 1)) \
    RUN(INC, X##ger, M, N, alpha, B, inc, C, 2, A, LD) \
    RUN(UPLO, X##sbmv, uplo, M, 2, alpha, A, LD, B, 1, beta, C, 2) RUN(UPLO, X##spmv, uplo, M, alpha, A, B, 1, beta, C, 2) \
    RUN(UPLO, X##spr, uplo, M, alpha, B, 2, A) RUN(UPLO, X##spr2, uplo, M, alpha, B, 2, C, 1, A) \
    Real rotation[] = {0, 2, 3, -4, 5}; \
    AFTER(rotation[0] = flag, for (int flag = -2; flag < 2; flag++), X##rotm, 20, A, 1, B, 2, rotation) }

#define COMPLEX_TYPE(X, x, Y, y, Element, Real) { \
    ANY_TYPE(X, x, Element, Real, 2, {2, 1}, {-3, 2}, {0, 0}) \
    ON_DEVICE(RUN(INC, X##dotu, 20, A, inc, B, 2, C) RUN(INC, X##dotc, 20, A, inc, B, 2, C) \
              RUN(INC, Y##x##asum, 20, A, inc, (Real *)C) RUN(INC, Y##x##nrm2, 20, A, inc, (Real *)C)) \
    RUN(, X##y##scal, 20, real, A, 2) RUN(, X##y##rot, 20, A, 2, B, 1, real, real + 1) \
    RUN(INC, X##geru, M, N, alpha, B, inc, C, 2, A, LD) RUN(INC, X##gerc, M, N, alpha, B, inc, C, 2, A, LD) \
    RUN(UPLO, X##hemv, uplo, M, alpha, A, LD, B, 1, beta, C, 2) \
    RUN(UPLO, X##hbmv, uplo, M, 2, alpha, A, LD, B, 1, beta, C, 2) RUN(UPLO, X##hpmv, uplo, M, alpha, A, B, 1, beta, C, 2) \
    RUN(UPLO, X##her, uplo, M, real, B, 2, A, LD) RUN(UPLO, X##her2, uplo, M, alpha, B, 2, C, 1, A, LD) \
    RUN(UPLO, X##hpr, uplo, M, real, B, 2, A) RUN(UPLO, X##hpr2, uplo, M, alpha, B, 2, C, 1, A) \
    RUN(OP, X##gemm3m, op, CUBLAS_OP_N, M, N, K, alpha, A, LD, B, LD, beta, C, M) \
    RUN(SIDE UPLO, X##hemm, side, uplo, M, N, alpha, A, LD, B, LD, beta, C, LD) \
    RUN(UPLO OR_NOT(CUBLAS_OP_C), X##herk, uplo, op, M, K, real, A, LD, real + 1, C, LD) \
    RUN(UPLO OR_NOT(CUBLAS_OP_C), X##her2k, uplo, op, M, K, alpha, A, LD, B, LD, real, C, LD) }

int main() {
    cublasCreate(&h);
    REAL_TYPE(S, s, float)
    REAL_TYPE(D, d, double)
    COMPLEX_TYPE(C, c, S, s, cuComplex, float)
    COMPLEX_TYPE(Z, z, D, d, cuDoubleComplex, double)
    cublasDestroy(h);
    return 0;
}
