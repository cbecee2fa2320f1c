// Correct: fread and fwrite use one half of the pinned buffer while only the other is in flight.
#include <cstdio>

__global__ void increment(int *a, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        a[i]++;
}

int main()
{
    const size_t n = 5003;
    const int rounds = 6, all = rounds * n;
    FILE *in = tmpfile(), *out = tmpfile();
    if (!in || !out)
        return 1;
    int *host, *dev, bad = 0;
    for (int i = 0; i < all; i++)
        bad += fwrite(&i, sizeof i, 1, in) != 1;
    rewind(in);
    cudaMallocHost(&host, 2 * n * sizeof(int));
    cudaMalloc(&dev, 2 * n * sizeof(int));
    cudaStream_t s[2];
    for (auto &stream : s)
        cudaStreamCreate(&stream);
    for (int r = 0; r < rounds + 2; r++) {
        int k = r % 2, *h = host + k * n, *d = dev + k * n;
        cudaStreamSynchronize(s[k]);
        if (r >= 2)
            bad += fwrite(h, sizeof(int), n, out) != n;
        if (r >= rounds)
            continue;
        bad += fread(h, sizeof(int), n, in) != n;
        cudaMemcpyAsync(d, h, n * sizeof(int), cudaMemcpyHostToDevice, s[k]);
        increment<<<(n + 255) / 256, 256, 0, s[k]>>>(d, n);
        cudaMemcpyAsync(h, d, n * sizeof(int), cudaMemcpyDeviceToHost, s[k]);
    }
    rewind(out);
    for (int i = 0, v; i < all; i++)
        bad += fread(&v, sizeof v, 1, out) != 1 || v != i + 1;
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
