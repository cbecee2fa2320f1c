// The report says: two streams | do not wait for each other
#include <cstdio>
__global__ void fill(int *a) { a[threadIdx.x] = 7; }
int main() {
    int *a;
    cudaMalloc(&a, 256 * sizeof(int));
    int h[32];
    cudaStream_t s;
    cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
    fill<<<1, 32, 0, s>>>(a);
    cudaMemcpy(h, a, sizeof h, cudaMemcpyDeviceToHost); // BUG
}
