// The report says: never written | Fill it first
#include <cstdio>
__global__ void twice(int *a) { a[blockIdx.x * blockDim.x + threadIdx.x] *= 2; } // BUG
int main() {
    int *a;
    cudaMalloc(&a, 256 * sizeof(int));
    twice<<<1, 256>>>(a);
    cudaDeviceSynchronize();
}
