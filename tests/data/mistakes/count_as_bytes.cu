// The report says: never written | filled only the first 1048576 bytes | times sizeof
#include <cstdio>
__global__ void twice(int *a) { a[blockIdx.x * blockDim.x + threadIdx.x] *= 2; } // BUG
int main() {
    const int n = 1 << 20;
    static int h[n];
    int *a;
    cudaMalloc(&a, n * sizeof(int));
    cudaMemcpy(a, h, n, cudaMemcpyHostToDevice);
    twice<<<n / 256, 256>>>(a);
    cudaDeviceSynchronize();
}
