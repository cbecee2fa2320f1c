// The report says: past the end of one of its own arrays
#include <cstdio>
__device__ __noinline__ void load(int *to, const int *from, int n) {
    for (int i = 0; i < n; i++) to[i] = from[i];
}
__global__ void k(int *a, int n) {
    int own[4];
    load(own, a, n);
    a[threadIdx.x + 128] = own[a[1]];
} // BUG
int main() {
    int *a;
    cudaMallocManaged(&a, 256 * sizeof(int));
    for (int i = 0; i < 256; i++) a[i] = i;
    k<<<1, 32>>>(a, 8);
    cudaDeviceSynchronize();
}
