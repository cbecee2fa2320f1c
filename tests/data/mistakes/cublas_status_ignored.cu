// The report says: cublasSgemm returned CUBLAS_STATUS_INVALID_VALUE | never looks
#include <cstdio>
#include <cublas_v2.h>
int main() {
    float *a, *c;
    cudaMallocManaged(&a, 256 * sizeof(float));
    cudaMallocManaged(&c, 256 * sizeof(float));
    float one = 1;
    cublasHandle_t handle;
    cublasCreate(&handle);
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 8, 4, 4, // BUG
                &one, a, 4, a, 4, &one, c, 8);
}
