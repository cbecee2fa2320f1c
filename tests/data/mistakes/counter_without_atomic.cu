// The report says: race in global memory | updates are lost | atomicAdd
#include <cstdio>
__global__ void vote(int *box) { *box += 1; } // BUG
int main() {
    int *box;
    cudaMallocManaged(&box, 1 * sizeof(int));
    vote<<<64, 256>>>(box);
    cudaDeviceSynchronize();
    printf("%d of 16384\n", *box);
}
