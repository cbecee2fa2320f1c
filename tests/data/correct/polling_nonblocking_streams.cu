// Correct: a query that succeeds is a wait, and an elapsed time that is not ready is asked again.
#include <cstdio>

__global__ void add(int *a, int k)
{
    a[threadIdx.x] += k;
}

int main()
{
    const int n = 128;
    int *dev, *host, bad = 0;
    cudaMalloc(&dev, n * sizeof(int));
    cudaMallocHost(&host, n * sizeof(int));
    cudaStream_t s[2];
    for (auto &stream : s)
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    auto submit = [&](cudaStream_t stream, int k) {
        cudaEventRecord(start, stream);
        cudaMemcpyAsync(dev, host, n * sizeof(int), cudaMemcpyHostToDevice, stream);
        add<<<1, n, 0, stream>>>(dev, k);
        cudaMemcpyAsync(host, dev, n * sizeof(int), cudaMemcpyDeviceToHost, stream);
        cudaEventRecord(stop, stream);
    };
    for (int i = 0; i < n; i++)
        host[i] = i;
    float ms;
    submit(s[0], 1);
    while (cudaStreamQuery(s[0]) == cudaErrorNotReady) {
    }
    bad += cudaEventElapsedTime(&ms, start, stop) != cudaSuccess;
    for (int i = 0; i < n; i++)
        bad += host[i] != i + 1;
    submit(s[1], 10);
    while (cudaEventQuery(stop) == cudaErrorNotReady) {
    }
    bad += cudaEventElapsedTime(&ms, start, stop) != cudaSuccess;
    for (int i = 0; i < n; i++)
        bad += host[i] != i + 11;
    submit(s[0], 100);
    while (cudaEventElapsedTime(&ms, start, stop) == cudaErrorNotReady) {
    }
    for (int i = 0; i < n; i++)
        bad += host[i] != i + 111;
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
