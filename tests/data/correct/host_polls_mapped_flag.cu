// Correct: the kernel fences its data before it raises the flag that the host waits for.
#include <atomic>
#include <cstdio>

__global__ void produce(int *data, volatile int *flag)
{
    data[threadIdx.x] = 5 * threadIdx.x + 1;
    __threadfence_system();
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence_system();
        *flag = 1;
    }
}

int main()
{
    const int n = 256;
    int *data, *flag, *dev_data, *dev_flag, bad = 0;
    cudaHostAlloc(&data, n * sizeof(int), cudaHostAllocMapped);
    cudaHostAlloc(&flag, sizeof(int), cudaHostAllocMapped);
    cudaHostGetDevicePointer(&dev_data, data, 0);
    cudaHostGetDevicePointer(&dev_flag, flag, 0);
    *flag = 0;
    produce<<<1, n>>>(dev_data, dev_flag);
    if (cudaGetLastError() != cudaSuccess)
        return 1;
    while (*(volatile int *)flag == 0) {
    }
    std::atomic_thread_fence(std::memory_order_acquire);
    for (int i = 0; i < n; i++)
        bad += data[i] != 5 * i + 1;
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
