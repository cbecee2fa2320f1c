// Correct: the copies are only timed, so what the buffers hold does not matter.
#include <cstdio>

__global__ void copy(unsigned char *out, const unsigned char *in, size_t n)
{
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i] = in[i];
}

int main()
{
    const size_t bytes = 1 << 17;
    unsigned char *host, *a, *b;
    cudaMallocHost(&host, bytes);
    cudaMalloc(&a, bytes);
    cudaMalloc(&b, bytes);
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    int bad = 0;
    for (int test = 0; test < 4; test++) {
        cudaEventRecord(start);
        for (int repeat = 0; repeat < 3; repeat++) {
            if (test == 0)
                cudaMemcpy(host, a, bytes, cudaMemcpyDeviceToHost);
            if (test == 1)
                cudaMemcpyAsync(b, a, bytes, cudaMemcpyDeviceToDevice);
            if (test == 2)
                copy<<<16, 256>>>(b, a, bytes);
            if (test == 3)
                cudaMemcpyAsync(a, host, bytes, cudaMemcpyHostToDevice);
        }
        cudaEventRecord(stop);
        cudaEventSynchronize(stop);
        float ms = -1;
        bad += cudaEventElapsedTime(&ms, start, stop) != cudaSuccess || ms < 0;
    }
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
