// The report says: race in shared memory | __syncthreads() between them
#include <cstdio>
__global__ void reverse(int *a) {
    __shared__ int s[64];
    s[threadIdx.x] = a[threadIdx.x];
    a[threadIdx.x] = s[63 - threadIdx.x]; // BUG
}
int main() {
    int *a;
    cudaMallocManaged(&a, 256 * sizeof(int));
    for (int i = 0; i < 256; i++) a[i] = i;
    reverse<<<1, 64>>>(a);
    cudaDeviceSynchronize();
}
