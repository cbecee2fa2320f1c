// Correct: during the copies the host only reads their source and writes beside their target.
#include <cstdio>
#include <vector>

__global__ void negate(int *a, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        a[i] = -a[i];
}

int main()
{
    const int n = 900;
    std::vector<int> in(n), out(2 * n);
    for (int i = 0; i < n; i++)
        in[i] = 3 * i + 1;
    int *dev, last = 0, bad = 0;
    cudaMalloc(&dev, n * sizeof(int));
    cudaStream_t s;
    cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
    cudaMemcpyAsync(dev, in.data(), n * sizeof(int), cudaMemcpyHostToDevice, s);
    negate<<<8, 128, 0, s>>>(dev, n);
    cudaMemcpyAsync(out.data(), dev, n * sizeof(int), cudaMemcpyDeviceToHost, s);
    cudaMemcpyAsync(&last, dev + n - 1, sizeof last, cudaMemcpyDeviceToHost, s);
    for (int i = 0; i < n; i++)
        out[n + i] = -in[i];
    cudaStreamSynchronize(s);
    for (int i = 0; i < n; i++)
        bad += out[i] != out[n + i];
    bad += last != -in.back();
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
