// Correct: the host touches a half only after its event, though both halves share a page.
#include <cstdio>

__global__ void triple(int *a, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        a[i] *= 3;
}

int main()
{
    const int n = 1501, rounds = 8;
    int *host, *dev, bad = 0;
    cudaMallocHost(&host, 2 * n * sizeof(int));
    cudaMalloc(&dev, 2 * n * sizeof(int));
    cudaStream_t stream[2];
    cudaEvent_t done[2];
    for (int k = 0; k < 2; k++) {
        cudaStreamCreate(&stream[k]);
        cudaEventCreateWithFlags(&done[k], cudaEventDisableTiming);
    }
    for (int r = 0; r < rounds + 2; r++) {
        int k = r % 2, *h = host + k * n, *d = dev + k * n;
        if (r >= 2) {
            cudaEventSynchronize(done[k]);
            for (int i = 0; i < n; i++)
                bad += h[i] != 3 * (i + r - 2);
        }
        if (r >= rounds)
            continue;
        for (int i = 0; i < n; i++)
            h[i] = i + r;
        cudaMemcpyAsync(d, h, n * sizeof(int), cudaMemcpyHostToDevice, stream[k]);
        triple<<<(n + 127) / 128, 128, 0, stream[k]>>>(d, n);
        cudaMemcpyAsync(h, d, n * sizeof(int), cudaMemcpyDeviceToHost, stream[k]);
        cudaEventRecord(done[k], stream[k]);
    }
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
