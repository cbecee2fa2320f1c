// Correct: each thread waits for its own stream and slice, and main joins them before it goes on.
#include <cstdio>
#include <thread>
#include <vector>

const int workers = 4, each = 333, rounds = 5;

__global__ void add(int *a, int k)
{
    a[blockIdx.x * blockDim.x + threadIdx.x] += k;
}

void work(int id, int *host, int *dev)
{
    cudaStream_t s = cudaStreamPerThread;
    if (id % 2)
        cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
    for (int i = 0; i < each; i++)
        host[i] = i;
    for (int r = 0; r < rounds; r++) {
        for (int i = 0; i < each; i++)
            host[i]++;
        cudaMemcpyAsync(dev, host, each * sizeof(int), cudaMemcpyHostToDevice, s);
        add<<<1, each, 0, s>>>(dev, id);
        cudaMemcpyAsync(host, dev, each * sizeof(int), cudaMemcpyDeviceToHost, s);
        cudaStreamSynchronize(s);
    }
    if (id % 2)
        cudaStreamDestroy(s);
}

int main()
{
    const int n = workers * each;
    int *host, *dev, again[n], bad = 0;
    cudaMallocHost(&host, sizeof again);
    cudaMalloc(&dev, sizeof again);
    std::vector<std::thread> threads;
    for (int t = 0; t < workers; t++)
        threads.emplace_back(work, t, host + t * each, dev + t * each);
    for (auto &thread : threads)
        thread.join();
    for (int i = 0; i < n; i++)
        bad += host[i] != i % each + rounds * (1 + i / each);
    add<<<workers, each>>>(dev, 7);
    cudaMemcpy(again, dev, sizeof again, cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; i++)
        bad += again[i] != host[i] + 7;
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
