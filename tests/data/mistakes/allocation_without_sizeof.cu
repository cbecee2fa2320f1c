// The report says: out-of-bounds write | 1024 bytes that cudaMalloc
#include <cstdio>
__global__ void zeros(float *a) { a[threadIdx.x] = 0; } // BUG
int main() {
    float *a;
    cudaMalloc(&a, 1024); // MADE
    zeros<<<1, 1024>>>(a);
}
