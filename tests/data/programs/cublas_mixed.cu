// cuBLAS beyond the classic routines: mixed precision, large and batched problems, transfers, streams and graphs.
#include <cstdio>
#include <vector>
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
static cublasHandle_t h;
const cublasOperation_t PLAIN = CUBLAS_OP_N, TURNED = CUBLAS_OP_T;

template <class Value> struct Buffer {
    Value *data;
    std::vector<Value> host;
    Buffer(int n, unsigned seed) : host(n) {
        for (int i = 0; i < n; i++) host[i] = (Value)(float)((int)((i + seed) * 2654435761u >> 13) % 5 - 2);
        cudaMalloc(&data, n * sizeof(Value));
        cublasSetVector(n, sizeof(Value), host.data(), 1, data, 1);
    }
    ~Buffer() { cudaFree(data); }
    void show(const char *name, cublasStatus_t status) {
        cublasGetVector(host.size(), sizeof(Value), data, 1, host.data(), 1);
        unsigned hash = 0;
        for (Value value : host) hash = hash * 31 + (int)lrint((float)value * 64);
        printf("%-22s %s %g %08x\n", name, cublasGetStatusName(status), (float)host.back() + 0, hash);
    }
};

template <class In, class Out, class Scalar>
static void mixed(const char *name, cudaDataType in, cudaDataType out, cublasComputeType_t compute) {
    const int m = 16, n = 8, k = 12;
    Buffer<In> a(2 * m * k, 1), b(2 * k * n, 500);
    Buffer<Out> c(2 * m * n, 900);
    Scalar alpha = 2, beta = -1;
    c.show(name, cublasGemmEx(h, TURNED, PLAIN, m, n, k, &alpha, a.data, in, k, b.data, in, k, &beta, c.data, out, m, compute, CUBLAS_GEMM_DEFAULT));
    c.show("  strided", cublasGemmStridedBatchedEx(h, TURNED, PLAIN, m, n, k, &alpha, a.data, in, k, m * k, b.data, in, k, k * n, &beta, c.data, out, m, m * n, 2,
                                                   compute, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
}

static void halves() {
    Buffer<half> a(128, 1), b(128, 200), c(128, 400);
    half alpha = 2, beta = 1, result;
    float wideAlpha = 0.5f, wideBeta = 2;
    c.show("Hgemm", cublasHgemm(h, PLAIN, TURNED, 8, 8, 8, &alpha, a.data, 8, b.data, 8, &beta, c.data, 8));
    c.show("HgemmStridedBatched", cublasHgemmStridedBatched(h, PLAIN, PLAIN, 8, 8, 8, &alpha, a.data, 8, 64, b.data, 8, 64, &beta, c.data, 8, 64, 2));
    c.show("SgemmEx", cublasSgemmEx(h, PLAIN, PLAIN, 8, 8, 8, &wideAlpha, a.data, CUDA_R_16F, 8, b.data, CUDA_R_16F, 8, &wideBeta, c.data, CUDA_R_16F, 8));
    c.show("GemmEx, older form", cublasGemmEx(h, PLAIN, PLAIN, 8, 8, 8, &wideAlpha, a.data, CUDA_R_16F, 8, b.data, CUDA_R_16F, 8, &wideBeta, c.data, CUDA_R_16F, 8,
                                              CUDA_R_32F, CUBLAS_GEMM_DEFAULT));
    b.show("AxpyEx", cublasAxpyEx(h, 128, &wideAlpha, CUDA_R_32F, a.data, CUDA_R_16F, 1, b.data, CUDA_R_16F, 1, CUDA_R_32F));
    b.show("ScalEx", cublasScalEx(h, 64, &wideBeta, CUDA_R_32F, b.data, CUDA_R_16F, 2, CUDA_R_32F));
    cublasDotEx(h, 128, a.data, CUDA_R_16F, 1, b.data, CUDA_R_16F, 1, &result, CUDA_R_16F, CUDA_R_32F);
    printf("DotEx %g", (float)result);
    cublasNrm2Ex(h, 128, a.data, CUDA_R_16F, 1, &result, CUDA_R_16F, CUDA_R_32F);
    printf(", Nrm2Ex %g\n", (float)result);
}

static void large() {
    const int m = 531, n = 70, k = 601;
    Buffer<float> a(m * k, 1), b(k * n, 7), c(m * n, 11), triangle(m * m, 0);
    float one = 1, two = 2, dot;
    c.show("large Sgemm", cublasSgemm(h, PLAIN, TURNED, m, n, k, &two, a.data, m, b.data, n, &one, c.data, m));
    c.show("large Sgemv", cublasSgemv(h, TURNED, m, k, &one, a.data, m, b.data, 1, &two, c.data, 1));
    cublasSdot(h, m * n, a.data, 1, b.data, 1, &dot);
    printf("large Sdot %g\n", dot);
    for (int i = 0; i < m * m; i++) triangle.host[i] = i % m - i / m == 200 ? -1 : i % m - i / m == 333;
    cublasSetMatrix(m, m, sizeof(float), triangle.host.data(), m, triangle.data, m);
    c.show("large Strsm", cublasStrsm(h, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, PLAIN, CUBLAS_DIAG_UNIT, m, n, &one, triangle.data, m, c.data, m));
    c.show("large Strmm", cublasStrmm(h, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, PLAIN, CUBLAS_DIAG_UNIT, m, n, &one, triangle.data, m, c.data, m, c.data, m));
}

static void inverses() {
    struct Problem { double a[2][9], inverse[2][9], b[3], *pointers[5]; int pivots[6], info[4]; } *p;
    cudaMallocManaged(&p, sizeof *p);
    *p = {{{2, 4, -2, 1, -6, 7, 1, 0, 2}, {1, 2, 4, 2, 4, 8, 0, 1, 1}}, {}, {5, -2, 9}, {p->a[0], p->a[1], p->inverse[0], p->inverse[1], p->b}};
    int info = -1;
    cublasDgetrfBatched(h, 3, p->pointers, 3, p->pivots, p->info, 2);
    cublasDgetriBatched(h, 3, p->pointers, 3, p->pivots, p->pointers + 2, 3, p->info + 2, 2);
    cublasDgetrsBatched(h, PLAIN, 3, 1, p->pointers, 3, p->pivots, p->pointers + 4, 3, &info, 1);
    cublasDgetrsBatched(h, TURNED, 3, 1, p->pointers, 3, p->pivots, p->pointers + 4, 3, &info, 1);
    cudaDeviceSynchronize();
    for (int i = 0; i < 9; i++) printf("LU %7.4f %7.4f inverse %7.4f\n", p->a[0][i] + 0, p->a[1][i] + 0, p->inverse[0][i] + 0);
    for (int pivot : p->pivots) printf("%d ", pivot);
    printf("info %d %d %d %d %d, solution %.4f %.4f %.4f\n", p->info[0], p->info[1], p->info[2], p->info[3], info, p->b[0], p->b[1], p->b[2]);
    cudaFree(p);
}

static void streamsAndTransfers() {
    Buffer<float> x(24, 3), y(24, 40);
    float alpha = 2, block[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    cudaStream_t stream, seen;
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    cudaStreamCreate(&stream);
    cublasSetStream(h, stream);
    cublasGetStream(h, &seen);
    x.show("SetMatrixAsync", cublasSetMatrixAsync(3, 2, sizeof(float), block, 4, x.data, 6, stream));
    x.show("strided SetVector", cublasSetVector(4, sizeof(float), block, 2, x.data + 1, 5));
    cublasGetMatrix(2, 3, sizeof(float), x.data, 6, block, 3);
    for (float value : block) printf("%g ", value);
    printf("same stream %d\n", seen == stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cublasStatus_t status = cublasSaxpy(h, 24, &alpha, x.data, 1, y.data, 1);
    cudaStreamEndCapture(stream, &graph);
    alpha = 100;
    cudaGraphInstantiate(&replay, graph, 0);
    for (int i = 0; i < 3; i++) cudaGraphLaunch(replay, stream);
    cudaStreamSynchronize(stream);
    y.show("Saxpy, replayed", status);
    cublasSetStream(h, 0);
    cudaGraphExecDestroy(replay);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
}

int main() {
    cublasCreate(&h);
    mixed<half, half, half>("half", CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
    mixed<half, float, float>("half to float", CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
    mixed<nv_bfloat16, nv_bfloat16, float>("bfloat16", CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F);
    mixed<signed char, int, int>("int8", CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
    mixed<float, float, float>("tf32", CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
    mixed<double, double, double>("double", CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F);
    mixed<float, half, float>("float to half", CUDA_R_32F, CUDA_R_16F, CUBLAS_COMPUTE_32F);
    halves();
    large();
    inverses();
    streamsAndTransfers();
    cublasMath_t math;
    cublasSetMathMode(h, CUBLAS_TF32_TENSOR_OP_MATH);
    cublasGetMathMode(h, &math);
    printf("math mode %d, no handle %d\n", math, cublasSetStream(nullptr, 0));
    for (int status : {0, 1, 3, 7, 8, 11, 13, 14, 15, 16})
        printf("%s: %s\n", cublasGetStatusName((cublasStatus_t)status), cublasGetStatusString((cublasStatus_t)status));
    cublasDestroy(h);
    return 0;
}
