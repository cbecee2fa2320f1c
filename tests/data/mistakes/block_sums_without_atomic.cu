// The report says: race in global memory | atomicAdd
#include <cstdio>
__global__ void add(int *total) {
    if (threadIdx.x == 0) *total += 1; // BUG
}
int main() {
    int *total;
    cudaMallocManaged(&total, 1 * sizeof(int));
    add<<<100, 64>>>(total);
    cudaDeviceSynchronize();
    printf("%d of 100\n", *total);
}
