// The report says: use after free
#include <cstdio>
__global__ void fill(int *a) { a[threadIdx.x] = 7; } // BUG
int main() {
    int *a;
    cudaMalloc(&a, 256 * sizeof(int));
    cudaFree(a);
    fill<<<1, 32>>>(a);
    cudaDeviceSynchronize();
}
