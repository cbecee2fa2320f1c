// The report says: 2048 threads per block
#include <cstdio>
__global__ void fill(int *a) { a[threadIdx.x] = 7; }
int main() {
    int *a;
    cudaMalloc(&a, 2048 * sizeof(int));
    fill<<<1, 2048>>>(a); // BUG
}
