// The report says: different barriers
#include <cstdio>
__global__ void k(int *a) {
    if (threadIdx.x < 32) {
        a[threadIdx.x] = 1;
        __syncthreads(); // BUG
    } else {
        __syncthreads();
    }
}
int main() {
    int *a;
    cudaMallocManaged(&a, 256 * sizeof(int));
    k<<<1, 64>>>(a);
    cudaDeviceSynchronize();
}
