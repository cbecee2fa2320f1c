// Correct: work in the legacy default stream waits for blocking streams, and they wait for it.
#include <cstdio>

__global__ void append(int *a, int digit)
{
    a[threadIdx.x] = 10 * a[threadIdx.x] + digit;
}
__global__ void nothing() {}

int main()
{
    const int n = 96;
    int *dev, *host, bad = 0;
    cudaMalloc(&dev, n * sizeof(int));
    cudaMallocHost(&host, n * sizeof(int));
    cudaStream_t one, two;
    cudaStreamCreate(&one);
    cudaStreamCreate(&two);
    cudaEvent_t between, end;
    cudaEventCreate(&between);
    cudaEventCreate(&end);
    cudaMemsetAsync(dev, 0, n * sizeof(int));
    append<<<1, n, 0, one>>>(dev, 1);
    append<<<1, n>>>(dev, 2);
    append<<<1, n, 0, two>>>(dev, 3);
    nothing<<<1, 1>>>();
    append<<<1, n, 0, one>>>(dev, 4);
    cudaEventRecord(between, cudaStreamLegacy);
    append<<<1, n, 0, cudaStreamPerThread>>>(dev, 5);
    append<<<1, n, 0, cudaStreamLegacy>>>(dev, 6);
    cudaMemcpyAsync(host, dev, n * sizeof(int), cudaMemcpyDeviceToHost, two);
    cudaEventRecord(end);
    cudaEventSynchronize(end);
    for (int i = 0; i < n; i++)
        bad += host[i] != 123456;
    float ms;
    bad += cudaEventElapsedTime(&ms, between, end) != cudaSuccess;
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
