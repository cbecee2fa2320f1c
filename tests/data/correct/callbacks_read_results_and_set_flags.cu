// Correct: a callback runs after its stream's earlier work, and the host waits for its flag.
#include <atomic>
#include <cstdio>
#include <thread>

const int n = 100;
struct Job {
    int *host, sum = 0;
    std::atomic<bool> done{false};
};

__global__ void fill(int *a, int k)
{
    a[threadIdx.x] = k * threadIdx.x;
}

void CUDART_CB total(void *data)
{
    Job *job = static_cast<Job *>(data);
    for (int i = 0; i < n; i++)
        job->sum += job->host[i];
    job->done.store(true, std::memory_order_release);
}

void CUDART_CB total_with_status(cudaStream_t, cudaError_t, void *data)
{
    total(data);
}

int main()
{
    Job jobs[2];
    cudaStream_t s[2];
    int *dev, bad = 0;
    cudaMalloc(&dev, 2 * n * sizeof(int));
    for (int k = 0; k < 2; k++) {
        cudaStreamCreate(&s[k]);
        cudaMallocHost(&jobs[k].host, n * sizeof(int));
    }
    for (int k = 0; k < 2; k++) {
        fill<<<1, n, 0, s[k]>>>(dev + k * n, k + 1);
        cudaMemcpyAsync(jobs[k].host, dev + k * n, n * sizeof(int), cudaMemcpyDeviceToHost, s[k]);
    }
    if (cudaLaunchHostFunc(s[0], total, &jobs[0]) != cudaSuccess)
        return 1;
    if (cudaStreamAddCallback(s[1], total_with_status, &jobs[1], 0) != cudaSuccess)
        return 1;
    for (int k = 0; k < 2; k++) {
        while (!jobs[k].done.load(std::memory_order_acquire))
            std::this_thread::yield();
        bad += jobs[k].sum != (k + 1) * n * (n - 1) / 2;
        for (int i = 0; i < n; i++)
            bad += jobs[k].host[i] != (k + 1) * i;
    }
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
