#include <chrono>
#include <iostream>
#include <vector>

constexpr int TILE = 16, N = 128;

__global__ void multiply(const float *a, const float *b, float *c)
{
    __shared__ float tile_a[TILE][TILE], tile_b[TILE][TILE];
    int row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
    float sum = 1000;

    for (int start = 0; start < N; start += TILE) {
        tile_a[threadIdx.y][threadIdx.x] = a[row * N + start + threadIdx.x];
        tile_b[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * N + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += tile_a[threadIdx.y][k] * tile_b[k][threadIdx.x];
        __syncthreads();
    }
    c[row * N + column] = sum;
}

int main()
{
    std::vector<float> ones(N * N, 1), product(N * N);
    size_t bytes = ones.size() * sizeof(float);
    float *a, *c;

    std::cout << "host " << 1000 << std::endl;
    cudaMalloc(&a, bytes);
    cudaMalloc(&c, bytes);
    cudaMemcpy(a, ones.data(), bytes, cudaMemcpyHostToDevice);

    auto start = std::chrono::steady_clock::now();
    multiply<<<dim3(N / TILE, N / TILE), dim3(TILE, TILE)>>>(a, a, c);
    cudaMemcpy(product.data(), c, bytes, cudaMemcpyDeviceToHost);
    std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

    std::cout << "device " << product.back() - N << ": " << seconds.count() << " s\n";
    cudaFree(a);
    cudaFree(c);
}
