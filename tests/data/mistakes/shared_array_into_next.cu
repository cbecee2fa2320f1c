// The report says: of middle | from 0 to 2047
#include <cstdio>
__global__ void k(int *a, int shift) {
    __shared__ int first[2048], middle[2048], last[2048];
    int t = threadIdx.x;
    for (int i = t; i < 2048; i += 64) first[i] = middle[i] = last[i] = 0;
    __syncthreads();
    middle[t + shift] = 1; // BUG
    __syncthreads();
    a[t] = first[t] + middle[t] + last[t];
}
int main() {
    int *a;
    cudaMallocManaged(&a, 256 * sizeof(int));
    k<<<1, 64>>>(a, 3500);
    cudaDeviceSynchronize();
}
