// Correct: one stream has the even elements, the other the odd, and their shared count is atomic.
#include <cstdio>

template <class T> __global__ void add_alternate(T *a, int n, int parity, int *count)
{
    int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + parity;
    if (i >= n)
        return;
    a[i] += 1 + parity;
    atomicAdd(count, 1);
}

int main()
{
    const int n = 1001;
    int *words, *count, host_words[n], total = 0, bad = 0;
    char *bytes, host_bytes[n];
    cudaMalloc(&words, sizeof host_words);
    cudaMalloc(&bytes, sizeof host_bytes);
    cudaMalloc(&count, sizeof(int));
    cudaMemset(words, 0, sizeof host_words);
    cudaMemset(bytes, 0, sizeof host_bytes);
    cudaMemset(count, 0, sizeof(int));
    cudaStream_t s[2];
    for (int k = 0; k < 2; k++) {
        cudaStreamCreate(&s[k]);
        add_alternate<<<4, 128, 0, s[k]>>>(words, n, k, count);
        add_alternate<<<4, 128, 0, s[k]>>>(bytes, n, k, count);
    }
    cudaDeviceSynchronize();
    cudaMemcpy(host_words, words, sizeof host_words, cudaMemcpyDeviceToHost);
    cudaMemcpy(host_bytes, bytes, sizeof host_bytes, cudaMemcpyDeviceToHost);
    cudaMemcpy(&total, count, sizeof total, cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; i++)
        bad += host_words[i] != 1 + i % 2 || host_bytes[i] != 1 + i % 2;
    bad += total != 2 * n;
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
