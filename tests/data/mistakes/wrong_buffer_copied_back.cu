// The report says: never written | No kernel has stored anything
#include <cstdio>
__global__ void ones(int *a, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) a[i] = 1;
}
int main() {
    int h[256];
    int *a, *b;
    cudaMalloc(&a, 256 * sizeof(int));
    cudaMalloc(&b, 256 * sizeof(int));
    ones<<<1, 256>>>(b, 256);
    cudaMemcpy(h, a, sizeof h, cudaMemcpyDeviceToHost); // BUG
}
