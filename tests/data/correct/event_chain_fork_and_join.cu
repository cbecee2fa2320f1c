// Correct: a wait keeps the record it saw, and the last event comes after all the other work.
#include <cstdio>
#include <initializer_list>

__global__ void fill(int *a)
{
    a[threadIdx.x] = threadIdx.x;
}
__global__ void scale(int *out, const int *in, int k)
{
    out[threadIdx.x] = k * in[threadIdx.x];
}
__global__ void add(int *out, const int *a, const int *b)
{
    out[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}

int main()
{
    const int n = 200;
    int *a, *b, *c, *host, bad = 0;
    for (int **p : {&a, &b, &c})
        cudaMalloc(p, n * sizeof(int));
    cudaMallocHost(&host, n * sizeof(int));
    cudaStream_t s[4];
    for (auto &stream : s)
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaEvent_t start, link, stop;
    for (cudaEvent_t *e : {&start, &link, &stop})
        cudaEventCreate(e);
    auto order = [&](int before, int after) {
        cudaEventRecord(link, s[before]);
        cudaStreamWaitEvent(s[after], link, 0);
    };
    cudaEventRecord(start, s[0]);
    fill<<<1, n, 0, s[0]>>>(a);
    order(0, 1);
    order(0, 2);
    scale<<<1, n, 0, s[1]>>>(b, a, 2);
    scale<<<1, n, 0, s[2]>>>(c, a, 5);
    order(1, 0);
    order(2, 0);
    add<<<1, n, 0, s[0]>>>(a, b, c);
    order(0, 1);
    order(1, 3);
    cudaEventDestroy(link);
    cudaMemcpyAsync(host, a, n * sizeof(int), cudaMemcpyDeviceToHost, s[3]);
    cudaEventRecord(stop, s[3]);
    cudaStreamSynchronize(s[3]);
    float ms = -1;
    bad += cudaEventElapsedTime(&ms, start, stop) != cudaSuccess || ms < 0;
    for (int i = 0; i < n; i++)
        bad += host[i] != 7 * i;
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
