// The report says: race in global memory | two kernels
#include <cstdio>
__global__ void sum(float *parts, float *total) {
    if (threadIdx.x == 0) parts[blockIdx.x] = 1.5f;
    __syncthreads();
    if (blockIdx.x == 0 && threadIdx.x == 0)
        for (int i = 0; i < gridDim.x; i++) *total += parts[i]; // BUG
}
int main() {
    float *parts, *total;
    cudaMallocManaged(&parts, 4 * sizeof(float));
    cudaMallocManaged(&total, 4 * sizeof(float));
    sum<<<4, 32>>>(parts, total);
    cudaDeviceSynchronize();
}
