// The report says: never written | 256 threads for 1000 elements
#include <cstdio>
__global__ void ones(int *a, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) a[i] = 1;
}
int main() {
    int h[1000];
    int *a;
    cudaMalloc(&a, 1000 * sizeof(int));
    ones<<<1, 256>>>(a, 1000);
    cudaMemcpy(h, a, sizeof h, cudaMemcpyDeviceToHost); // BUG
}
