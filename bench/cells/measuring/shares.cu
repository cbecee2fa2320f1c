#include <cublas_v2.h>
#include <notebook.h>

__global__ void copy(const float4 *in, float4 *out) {
    size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    out[i] = in[i];
}

int main() {
    const size_t bytes = 1 << 30;
    const int n = 4096;
    float *in, *out, one = 1, zero = 0;
    cublasHandle_t blas;
    cudaMalloc(&in, bytes), cudaMalloc(&out, bytes), cudaMemset(in, 60, bytes);
    cublasCreate(&blas);
    nb_bench("copy", [&] { copy<<<bytes / 4096, 256>>>((float4 *)in, (float4 *)out); }, {.bytes = 2 * bytes});
    nb_bench("sgemm", [&] {
        cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, in, n, in + n * n, n, &zero, out, n);
    }, {.flops = 2.0 * n * n * n});
}
