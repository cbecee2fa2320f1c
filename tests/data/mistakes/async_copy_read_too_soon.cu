// The report says: cudaMemcpyAsync may still be writing | cudaStreamSynchronize
#include <cstdio>
__global__ void fill(int *a) { a[threadIdx.x] = 7; }
int main() {
    int *a;
    cudaMalloc(&a, 256 * sizeof(int));
    int *h;
    cudaMallocHost(&h, 128);
    cudaStream_t s;
    cudaStreamCreate(&s);
    fill<<<1, 32, 0, s>>>(a);
    cudaMemcpyAsync(h, a, 128, cudaMemcpyDeviceToHost, s);
    printf("%d\n", h[3]); // BUG
}
