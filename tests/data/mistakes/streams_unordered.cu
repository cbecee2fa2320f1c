// The report says: two streams | kernel fill may still be writing | cudaStreamWaitEvent
#include <cstdio>
__global__ void fill(int *a) { a[threadIdx.x] = 7; }
__global__ void twice(const int *a, int *b) { b[threadIdx.x] = 2 * a[threadIdx.x]; }
int main() {
    int *a, *b;
    cudaMallocManaged(&a, 256 * sizeof(int));
    cudaMallocManaged(&b, 256 * sizeof(int));
    cudaStream_t s, t;
    cudaStreamCreate(&s);
    cudaStreamCreate(&t);
    fill<<<1, 32, 0, s>>>(a);
    twice<<<1, 32, 0, t>>>(a, b); // BUG
    cudaDeviceSynchronize();
}
