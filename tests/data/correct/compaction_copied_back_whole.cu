// Correct: the whole buffer comes back, but only the counted part is used, and that may be empty.
#include <algorithm>
#include <cstdio>
#include <initializer_list>
#include <vector>

__global__ void keep_multiples(int *out, int *count, int n, int of)
{
    int value = blockIdx.x * blockDim.x + threadIdx.x + 1;
    if (value <= n && value % of == 0)
        out[atomicAdd(count, 1)] = value;
}

int main()
{
    const int n = 2000;
    int bad = 0;
    for (int of : {3, 1999, 5000}) {
        int *out, *count, kept = -1;
        cudaMalloc(&out, n * sizeof(int));
        cudaMalloc(&count, sizeof(int));
        cudaMemset(count, 0, sizeof(int));
        keep_multiples<<<8, 256>>>(out, count, n, of);
        std::vector<int> host(n);
        cudaMemcpy(host.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost);
        cudaMemcpy(&kept, count, sizeof kept, cudaMemcpyDeviceToHost);
        if (kept != n / of)
            return 1;
        std::sort(host.begin(), host.begin() + kept);
        for (int i = 0; i < kept; i++)
            bad += host[i] != (i + 1) * of;
        cudaFree(out);
        cudaFree(count);
    }
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
