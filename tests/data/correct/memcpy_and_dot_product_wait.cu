// Correct: a copy or a dot product that returns to the host waits for its stream's earlier work.
#include <cstdio>
#include <cublas_v2.h>

__global__ void fill(float *dev, float *mapped, float value)
{
    dev[threadIdx.x] = value;
    mapped[threadIdx.x] = value + threadIdx.x;
}

int main()
{
    const int n = 128;
    float *dev, *mapped, first = 0, dot = 0, ms;
    int bad = 0;
    cudaMalloc(&dev, n * sizeof(float));
    cudaHostAlloc(&mapped, n * sizeof(float), cudaHostAllocMapped);
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaStream_t s;
    cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
    cublasHandle_t blas;
    if (cublasCreate(&blas) != CUBLAS_STATUS_SUCCESS)
        return 1;
    bad += cublasSetStream(blas, s) != CUBLAS_STATUS_SUCCESS;

    cudaEventRecord(start);
    fill<<<1, n>>>(dev, mapped, 2);
    cudaEventRecord(stop);
    cudaMemcpy(&first, dev, sizeof first, cudaMemcpyDeviceToHost);
    bad += first != 2 || cudaEventElapsedTime(&ms, start, stop) != cudaSuccess;
    for (int i = 0; i < n; i++)
        bad += mapped[i] != 2 + i;

    fill<<<1, n, 0, s>>>(dev, mapped, 3);
    bad += cublasSdot(blas, n, dev, 1, dev, 1, &dot) != CUBLAS_STATUS_SUCCESS;
    bad += dot != 9 * n;
    for (int i = 0; i < n; i++)
        bad += mapped[i] != 3 + i;
    cublasDestroy(blas);
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
