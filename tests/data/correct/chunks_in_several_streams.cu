// Correct: each stream has its own chunk of the arrays, and the table they share is only read.
#include <cstdio>

__global__ void look_up(int *a, const int *table, int first, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        a[first + i] += table[(first + i) % 16];
}

int main()
{
    const int chunks = 4, each = 777, n = chunks * each;
    int *host, *dev, *table, squares[16], bad = 0;
    cudaMallocHost(&host, n * sizeof(int));
    cudaMalloc(&dev, n * sizeof(int));
    cudaMalloc(&table, sizeof squares);
    for (int i = 0; i < 16; i++)
        squares[i] = i * i;
    for (int i = 0; i < n; i++)
        host[i] = i;
    cudaMemcpy(table, squares, sizeof squares, cudaMemcpyHostToDevice);
    cudaStream_t s[chunks];
    const size_t bytes = each * sizeof(int);
    for (int c = 0; c < chunks; c++)
        cudaStreamCreate(&s[c]);
    for (int c = 0; c < chunks; c++)
        cudaMemcpyAsync(dev + c * each, host + c * each, bytes, cudaMemcpyHostToDevice, s[c]);
    for (int c = 0; c < chunks; c++)
        look_up<<<7, 128, 0, s[c]>>>(dev, table, c * each, each);
    for (int c = 0; c < chunks; c++)
        cudaMemcpyAsync(host + c * each, dev + c * each, bytes, cudaMemcpyDeviceToHost, s[c]);
    for (int c = chunks - 1; c >= 0; c--) {
        cudaStreamSynchronize(s[c]);
        for (int i = c * each; i < (c + 1) * each; i++)
            bad += host[i] != i + squares[i % 16];
    }
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
