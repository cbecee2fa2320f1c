// The report says: two streams | record an event after the first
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
    cudaEvent_t done;
    cudaEventCreate(&done);
    cudaEventRecord(done, s);
    fill<<<1, 32, 0, s>>>(a);
    cudaStreamWaitEvent(t, done);
    twice<<<1, 32, 0, t>>>(a, b); // BUG
    cudaDeviceSynchronize();
}
