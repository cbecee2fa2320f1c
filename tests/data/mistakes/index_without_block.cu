// The report says: race in global memory | blockIdx.x * blockDim.x + threadIdx.x
#include <cstdio>
__global__ void number(int *a) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    a[threadIdx.x] = i; // BUG
}
int main() {
    int *a;
    cudaMallocManaged(&a, 256 * sizeof(int));
    number<<<4, 64>>>(a);
    cudaDeviceSynchronize();
}
