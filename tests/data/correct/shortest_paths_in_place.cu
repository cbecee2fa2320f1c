// Correct: in round k, the row and the column that other threads read are stored unchanged.
#include <cstdio>

const int N = 32;

__global__ void relax(int *d, int k)
{
    int i = blockIdx.x, j = threadIdx.x;
    d[i * N + j] = min(d[i * N + j], d[i * N + k] + d[k * N + j]);
}

int main()
{
    int *d;
    cudaMallocManaged(&d, N * N * sizeof(int));
    for (int i = 0; i < N * N; i++)
        d[i] = i / N == i % N ? 0 : (i / N + 1) % N == i % N ? 1 : 1000;
    for (int k = 0; k < N; k++)
        relax<<<N, N>>>(d, k);
    cudaDeviceSynchronize();
    puts(d[N] == N - 1 ? "ok" : "wrong");
}
