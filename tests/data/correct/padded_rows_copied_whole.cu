// Correct: the padding after each row belongs to the allocation, and is copied but never used.
#include <cstdio>
#include <vector>

const int width = 37, height = 19;

__global__ void number(int *a, size_t stride)
{
    a[blockIdx.x * stride + threadIdx.x] = blockIdx.x * width + threadIdx.x;
}

int wrong_cells(const int *dev, size_t stride)
{
    std::vector<int> host(stride * height);
    cudaMemcpy(host.data(), dev, host.size() * sizeof(int), cudaMemcpyDeviceToHost);
    int bad = 0;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            bad += host[y * stride + x] != y * width + x;
    return bad;
}

int main()
{
    const size_t stride = 64, row = width * sizeof(int);
    int *pitched, *padded, *copy;
    size_t pitch;
    cudaMallocPitch(&pitched, &pitch, row, height);
    cudaMalloc(&padded, stride * height * sizeof(int));
    cudaMalloc(&copy, stride * height * sizeof(int));
    number<<<height, width>>>(pitched, pitch / sizeof(int));
    number<<<height, width>>>(padded, stride);
    cudaMemcpy(copy, padded, stride * height * sizeof(int), cudaMemcpyDeviceToDevice);
    int bad = wrong_cells(pitched, pitch / sizeof(int));
    bad += wrong_cells(padded, stride) + wrong_cells(copy, stride);
    cudaMemset2D(pitched, pitch, 0, pitch, height);
    int tight[height][width];
    cudaMemcpy2D(tight, row, pitched, pitch, row, height, cudaMemcpyDeviceToHost);
    for (auto &line : tight)
        for (int cell : line)
            bad += cell != 0;
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
