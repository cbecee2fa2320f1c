// Correct: threads share words but never bytes, and pointers past an array's end are not read.
#include <cstdio>

const int blocks = 3, threads = 37, n = blocks * threads;

__device__ __noinline__ int sum_backwards(const unsigned char *begin, const unsigned char *end)
{
    int sum = 0;
    while (end != begin)
        sum += *--end;
    return sum;
}

__global__ void sums(unsigned char *out, int length)
{
    __shared__ unsigned char tile[threads];
    unsigned char local[5], grid[2][3];
    int t = threadIdx.x;
    for (unsigned char *p = local; p != &local[length]; p++)
        *p = t % 4;
    for (auto &row : grid)
        for (unsigned char *p = row; p != row + 3; p++)
            *p = blockIdx.x;
    tile[t] = t % 2;
    __syncthreads();
    const unsigned char *end = &local[length];
    out[t * blocks + blockIdx.x] = sum_backwards(local, end) + end[-1] +
                                   sum_backwards(grid[1], &grid[1][length - 2]) +
                                   sum_backwards(tile, &tile[blockDim.x]);
}

int main()
{
    unsigned char *dev, host[n];
    cudaMalloc(&dev, n);
    sums<<<blocks, threads>>>(dev, 5);
    cudaMemcpy(host, dev, n, cudaMemcpyDeviceToHost);
    int bad = 0;
    for (int i = 0; i < n; i++)
        bad += host[i] != 6 * (i / blocks % 4) + 3 * (i % blocks) + 18;
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
