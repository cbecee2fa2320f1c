// Correct: while kernels run, the host only reads their input and writes chunks they do not use.
#include <cstdio>

__global__ void square(int *out, const int *in, int first)
{
    int i = first + threadIdx.x;
    out[i] = in[i] * in[i];
}

int main()
{
    const int chunks = 5, each = 301, n = chunks * each;
    int *in, *out, expected[n], concurrent = 0, bad = 0;
    cudaDeviceGetAttribute(&concurrent, cudaDevAttrConcurrentManagedAccess, 0);
    cudaMallocManaged(&in, n * sizeof(int));
    cudaMallocManaged(&out, n * sizeof(int));
    for (int first = 0; first < n; first += each) {
        for (int i = first; i < first + each; i++)
            in[i] = i - 700;
        square<<<1, each>>>(out, in, first);
        if (!concurrent)
            cudaDeviceSynchronize();
        for (int i = first; i < first + each; i++)
            expected[i] = in[i] * in[i];
    }
    cudaDeviceSynchronize();
    for (int i = 0; i < n; i++)
        bad += out[i] != expected[i];
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
