// The report says: race in global memory | second array
#include <cstdio>
__global__ void smooth(float *a, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i > 0 && i < n - 1) a[i] = a[i - 1] + a[i + 1]; // BUG
}
int main() {
    float *a;
    cudaMallocManaged(&a, 256 * sizeof(float));
    for (int i = 0; i < 256; i++) a[i] = i;
    smooth<<<4, 64>>>(a, 256);
    cudaDeviceSynchronize();
}
