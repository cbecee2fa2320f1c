// Correct: each buffer lives within one stream's order, even if the pool gives its address again.
#include <cstdio>

__global__ void fill(int *a, int k)
{
    a[threadIdx.x] = k + threadIdx.x;
}
__global__ void twice(int *out, const int *in)
{
    out[threadIdx.x] = 2 * in[threadIdx.x];
}

int main()
{
    const int n = 250, rounds = 9;
    int *host, bad = 0;
    cudaMallocHost(&host, rounds * n * sizeof(int));
    cudaStream_t s[2];
    for (auto &stream : s)
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    for (int r = 0; r < rounds; r++) {
        cudaStream_t stream = s[r % 3 == 2];
        int *scratch, *result;
        cudaMallocAsync(&scratch, n * sizeof(int), stream);
        cudaMallocAsync(&result, n * sizeof(int), stream);
        fill<<<1, n, 0, stream>>>(scratch, r * n);
        twice<<<1, n, 0, stream>>>(result, scratch);
        cudaFreeAsync(scratch, stream);
        cudaMemcpyAsync(host + r * n, result, n * sizeof(int), cudaMemcpyDeviceToHost, stream);
        cudaFreeAsync(result, stream);
    }
    for (auto stream : s)
        cudaStreamSynchronize(stream);
    for (int i = 0; i < rounds * n; i++)
        bad += host[i] != 2 * i;
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
