// The report says: event that has not been waited for | cudaEventSynchronize
#include <cstdio>
__global__ void fill(int *a) { a[threadIdx.x] = 7; }
int main() {
    int *a;
    cudaMalloc(&a, 256 * sizeof(int));
    cudaEvent_t start, stop;
    float ms = 0;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    fill<<<1, 32>>>(a);
    cudaEventRecord(stop);
    cudaEventElapsedTime(&ms, start, stop); // BUG
}
