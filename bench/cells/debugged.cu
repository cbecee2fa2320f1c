#include <cstdio>

__global__ void mirror(float *data) {
    __shared__ float tile[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    tile[threadIdx.x] = i;
    __syncthreads();
    float v = tile[255 - threadIdx.x];
    if (i % 2 == 0)
        v += 1000;
    data[i] = v;
}

int main() {
    float *data;
    cudaMalloc(&data, BLOCKS * 256 * sizeof(float));
    mirror<<<BLOCKS, 256>>>(data);
    cudaDeviceSynchronize();
}
