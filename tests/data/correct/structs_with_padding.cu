// Correct: every member is written, and only the padding between members is copied unwritten.
#include <cstdio>
#include <initializer_list>

struct alignas(16) Record {
    char tag;
    double value;
    short count;
};

const int n = 64;

__global__ void make(Record *a)
{
    int i = threadIdx.x;
    a[i].tag = 'a' + i % 26;
    a[i].value = i / 2.0;
    a[i].count = i;
}

__global__ void reverse(Record *out, const Record *in)
{
    __shared__ Record tile[n];
    tile[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = tile[n - 1 - threadIdx.x];
}

int main()
{
    Record *a, *b, forward[n], backward[n];
    cudaMalloc(&a, sizeof forward);
    cudaMalloc(&b, sizeof backward);
    make<<<1, n>>>(a);
    reverse<<<1, n>>>(b, a);
    cudaMemcpy(forward, a, sizeof forward, cudaMemcpyDeviceToHost);
    cudaMemcpy(backward, b, sizeof backward, cudaMemcpyDeviceToHost);
    int bad = 0;
    for (int i = 0; i < n; i++)
        for (const Record *r : {&forward[i], &backward[n - 1 - i]})
            bad += r->tag != 'a' + i % 26 || r->value != i / 2.0 || r->count != i;
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
