// The report says: without having waited | cudaStreamSynchronize on its stream
#include <cstdio>
__global__ void fill(int *a) { a[threadIdx.x] = 7; }
int main() {
    int *a;
    cudaMallocManaged(&a, 256 * sizeof(int));
    cudaStream_t s, t;
    cudaStreamCreate(&s);
    cudaStreamCreate(&t);
    fill<<<1, 32, 0, s>>>(a);
    cudaStreamSynchronize(t);
    printf("%d\n", a[0]); // BUG
}
