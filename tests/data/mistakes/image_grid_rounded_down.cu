// The report says: never written | 96 threads in x for 100 elements
#include <cstdio>
__global__ void paint(int *a, int w, int h) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    if (x < w && y < h) a[y * w + x] = 1;
}
int main() {
    static int h[100 * 64];
    int *a;
    cudaMalloc(&a, 100 * 64 * sizeof(int));
    paint<<<dim3(100 / 16, 64 / 16), dim3(16, 16)>>>(a, 100, 64);
    cudaMemcpy(h, a, sizeof h, cudaMemcpyDeviceToHost); // BUG
}
