// The report says: uninitialized shared memory | __shared__ bins
#include <cstdio>
__global__ void tally(int *out) {
    __shared__ int bins[16];
    atomicAdd(&bins[threadIdx.x % 16], 1); // BUG
    __syncthreads();
    if (threadIdx.x < 16) atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}
int main() {
    int *out;
    cudaMallocManaged(&out, 256 * sizeof(int));
    tally<<<8, 64>>>(out);
    cudaDeviceSynchronize();
}
