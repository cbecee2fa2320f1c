// The report says: race in shared memory | the value that atomicAdd returns
#include <cstdio>
__global__ void append(int *a) {
    __shared__ int count;
    if (threadIdx.x == 0) count = 0;
    __syncthreads();
    int slot = count; // BUG
    atomicAdd(&count, 1);
    a[slot] = 1;
}
int main() {
    int *a;
    cudaMallocManaged(&a, 256 * sizeof(int));
    append<<<1, 128>>>(a);
    cudaDeviceSynchronize();
}
