// The report says: 0 bytes of dynamic shared memory | threads, bytes>>>
#include <cstdio>
__global__ void k(int *a) {
    extern __shared__ int s[];
    s[threadIdx.x] = 1; // BUG
}
int main() {
    int *a;
    cudaMallocManaged(&a, 256 * sizeof(int));
    k<<<1, 32>>>(a);
    cudaDeviceSynchronize();
}
