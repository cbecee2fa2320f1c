// The report says: out-of-bounds write in shared memory | __shared__ first
#include <cstdio>
__global__ void k(int *a, int shift) {
    __shared__ int first[64], second[8192];
    int t = threadIdx.x;
    for (int i = t; i < 8192; i += 64) second[i] = 0;
    first[t] = 0;
    __syncthreads();
    first[t + shift] = 1; // BUG
    __syncthreads();
    a[t] = first[t] + second[t];
}
int main() {
    int *a;
    cudaMallocManaged(&a, 256 * sizeof(int));
    k<<<1, 64>>>(a, 1);
    cudaDeviceSynchronize();
}
