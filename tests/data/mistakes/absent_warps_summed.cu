// The report says: uninitialized shared memory | __shared__ sums
#include <cstdio>
__global__ void sum(int *out) {
    __shared__ int sums[32];
    if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = 1;
    __syncthreads();
    if (threadIdx.x >= 32) return;
    int v = sums[threadIdx.x]; // BUG
    for (int d = 16; d; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
    if (threadIdx.x == 0) *out = v;
}
int main() {
    int *out;
    cudaMallocManaged(&out, 256 * sizeof(int));
    sum<<<1, 128>>>(out);
    cudaDeviceSynchronize();
}
