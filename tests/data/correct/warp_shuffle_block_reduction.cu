// Correct: only the slots of warps that exist are read, and unused slots stay unwritten.
#include <cstdio>
#include <initializer_list>

__device__ int warp_total(int v)
{
    for (int distance = 1; distance < 32; distance *= 2)
        v += __shfl_xor_sync(~0u, v, distance);
    return v;
}

__global__ void block_totals(int *out)
{
    __shared__ int of_warp[32];
    unsigned t = threadIdx.x;
    int v = warp_total(blockIdx.x + t);
    if (t % 32 == 31)
        of_warp[t / 32] = v;
    __syncthreads();
    if (t >= 32)
        return;
    v = warp_total(t < blockDim.x / 32 ? of_warp[t] : 0);
    if (t == 0)
        out[blockIdx.x] = v;
}

int main()
{
    const int blocks = 5;
    int *dev, host[blocks], bad = 0;
    cudaMalloc(&dev, sizeof host);
    for (int threads : {32, 96, 1024}) {
        block_totals<<<blocks, threads>>>(dev);
        cudaMemcpy(host, dev, sizeof host, cudaMemcpyDeviceToHost);
        for (int b = 0; b < blocks; b++)
            bad += host[b] != b * threads + threads * (threads - 1) / 2;
    }
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
