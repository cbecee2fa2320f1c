// The report says: race in shared memory | atomicAdd
#include <cstdio>
__global__ void vote(int *a) {
    __shared__ int count;
    if (threadIdx.x == 0) count = 0;
    __syncthreads();
    count += a[threadIdx.x]; // BUG
    __syncthreads();
    if (threadIdx.x == 0) a[0] = count;
}
int main() {
    int *a;
    cudaMallocManaged(&a, 256 * sizeof(int));
    for (int i = 0; i < 256; i++) a[i] = i;
    vote<<<1, 128>>>(a);
    cudaDeviceSynchronize();
}
