// The report says: never written | cudaMemset
#include <cstdio>
__global__ void vote(int *box) { atomicAdd(box, 1); } // BUG
int main() {
    int *box;
    cudaMalloc(&box, 1 * sizeof(int));
    vote<<<4, 64>>>(box);
    cudaDeviceSynchronize();
}
