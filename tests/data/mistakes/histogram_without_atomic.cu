// The report says: race in global memory | atomicAdd
#include <cstdio>
__global__ void tally(int *bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    bins[i * 7 % 256]++; // BUG
}
int main() {
    int *bins;
    cudaMallocManaged(&bins, 256 * sizeof(int));
    tally<<<1024, 256>>>(bins);
    cudaDeviceSynchronize();
    printf("%d of 1024\n", bins[5]);
}
