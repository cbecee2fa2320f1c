// The report says: out-of-bounds write | they run from 0 to 999
#include <cstdio>
__global__ void ones(int *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 1; } // BUG
int main() {
    int *a;
    cudaMalloc(&a, 1000 * sizeof(int)); // MADE
    ones<<<4, 256>>>(a);
    cudaFree(a);
}
