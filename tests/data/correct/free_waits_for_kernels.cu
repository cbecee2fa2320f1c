// Correct: cudaFree of memory from cudaMalloc waits for the kernels that are using it.
#include <cstdio>

__global__ void fill(int *scratch)
{
    scratch[threadIdx.x] = 4 * threadIdx.x;
}

__global__ void reverse(int *out, const int *scratch)
{
    out[threadIdx.x] = scratch[blockDim.x - 1 - threadIdx.x];
}

int main()
{
    const int n = 160;
    int *scratch, *out, bad = 0;
    cudaMallocManaged(&out, n * sizeof(int));
    cudaMalloc(&scratch, n * sizeof(int));
    fill<<<1, n>>>(scratch);
    reverse<<<1, n>>>(out, scratch);
    cudaFree(scratch);
    for (int i = 0; i < n; i++)
        bad += out[i] != 4 * (n - 1 - i);
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
