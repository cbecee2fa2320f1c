// The report says: never written | 999936 threads for 1000000 elements | round up
#include <cstdio>
__global__ void ones(int *a, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) a[i] = 1;
}
int main() {
    const int n = 1000000;
    static int h[n];
    int *a;
    cudaMalloc(&a, n * sizeof(int));
    ones<<<n / 256, 256>>>(a, n);
    cudaMemcpy(h, a, sizeof h, cudaMemcpyDeviceToHost); // BUG
}
