// Correct: threads past the end add up unwritten shared memory, but no result depends on them.
#include <cstdio>

const int threads = 128;

__global__ void scan_each_block(unsigned *out, const unsigned *in, int n)
{
    __shared__ unsigned tile[threads];
    int t = threadIdx.x, i = blockIdx.x * threads + t;
    if (i < n)
        tile[t] = in[i];
    __syncthreads();
    for (int step = 1; step < threads; step *= 2) {
        unsigned left = t >= step ? tile[t - step] : 0;
        __syncthreads();
        tile[t] += left;
        __syncthreads();
    }
    if (i < n)
        out[i] = tile[t];
}

int main()
{
    const int n = 300;
    unsigned *in, *out, values[n], sums[n], running = 0;
    for (int i = 0; i < n; i++)
        values[i] = i % 7;
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&out, sizeof sums);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    scan_each_block<<<(n + threads - 1) / threads, threads>>>(out, in, n);
    cudaMemcpy(sums, out, sizeof sums, cudaMemcpyDeviceToHost);
    int bad = 0;
    for (int i = 0; i < n; i++) {
        running = (i % threads ? running : 0) + values[i];
        bad += sums[i] != running;
    }
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
