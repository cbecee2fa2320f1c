// The report says: race in global memory | before the launch
#include <cstdio>
__global__ void vote(int *box) {
    if (blockIdx.x == 0 && threadIdx.x == 0) *box = 0; // BUG
    atomicAdd(box, 1);
}
int main() {
    int *box;
    cudaMallocManaged(&box, 1 * sizeof(int));
    vote<<<4, 64>>>(box);
    cudaDeviceSynchronize();
}
