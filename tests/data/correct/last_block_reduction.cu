// Correct: blocks fence their sums before taking a ticket, and only the last one reads them.
#include <cstdio>

const int blocks = 24, threads = 64;
__device__ unsigned tickets;

__global__ void sum(int *result, int *partial, int base)
{
    __shared__ int tile[threads];
    __shared__ bool last;
    int t = threadIdx.x;
    tile[t] = base + blockIdx.x * threads + t;
    __syncthreads();
    for (int step = threads / 2; step; step /= 2) {
        if (t < step)
            tile[t] += tile[t + step];
        __syncthreads();
    }
    if (t == 0) {
        partial[blockIdx.x] = tile[0];
        __threadfence();
        last = atomicAdd(&tickets, 1) == blocks - 1;
        __threadfence();
    }
    __syncthreads();
    if (!last)
        return;
    if (t < blocks)
        atomicAdd(result, partial[t]);
    if (t == 0)
        tickets = 0;
}

int main()
{
    const int n = blocks * threads;
    int *result, *partial, bad = 0;
    cudaMalloc(&result, sizeof(int));
    cudaMalloc(&partial, blocks * sizeof(int));
    for (int base = 0; base < 3; base++) {
        int total = 0;
        cudaMemset(result, 0, sizeof(int));
        sum<<<blocks, threads>>>(result, partial, base);
        cudaMemcpy(&total, result, sizeof total, cudaMemcpyDeviceToHost);
        bad += total != n * (n - 1) / 2 + n * base;
    }
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
