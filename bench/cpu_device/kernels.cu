// Times each kernel beside its scalar twin, and prints "NAME KERNEL_MS SCALAR_MS", the best of argv[1] runs.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

extern "C" {
void scalar_add(const float *a, const float *b, float *c, int n);
void scalar_naive(const float *a, const float *b, float *c, int n);
void scalar_tiled(const float *a, const float *b, float *c, int n);
}

const int LENGTH = 1 << 24, SIDE = 496, TILE = 16;

__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

__global__ void naive(const float *a, const float *b, float *c, int n) {
    int row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n || column >= n) return;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

__global__ void tiled(const float *a, const float *b, float *c, int n) {
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int step = 0; step < n; step += TILE) {
        left[y][x] = a[row * n + step + x];
        right[y][x] = b[(step + y) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

typedef void Routine(const float *, const float *, float *, int);

template <class Work> double milliseconds(Work work) {
    auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

// Small whole numbers keep every sum exact, so that the two results must be equal.
void compare(const char *name, Routine *kernel, Routine *scalar, dim3 grid, dim3 block, int n, size_t count, int runs) {
    std::vector<float> a(count), b(count), expected(count), got(count);
    float *device[3];
    double best[2] = {1e9, 1e9};
    for (size_t i = 0; i < count; i++) { a[i] = i % 7; b[i] = i % 5; }
    for (float *&each : device) cudaMalloc(&each, count * sizeof(float));
    cudaMemcpy(device[0], a.data(), count * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(device[1], b.data(), count * sizeof(float), cudaMemcpyHostToDevice);
    for (int run = 0; run < runs; run++) {
        best[0] = std::min(best[0], milliseconds([&] { kernel<<<grid, block>>>(device[0], device[1], device[2], n); cudaDeviceSynchronize(); }));
        best[1] = std::min(best[1], milliseconds([&] { scalar(a.data(), b.data(), expected.data(), n); }));
    }
    cudaMemcpy(got.data(), device[2], count * sizeof(float), cudaMemcpyDeviceToHost);
    for (float *each : device) cudaFree(each);
    if (got != expected) { fprintf(stderr, "%s gave a wrong result\n", name); exit(1); }
    printf("%s %f %f\n", name, best[0], best[1]);
}

int main(int, char **argv) {
    int runs = atoi(argv[1]);
    dim3 tiles(SIDE / TILE, SIDE / TILE), tile(TILE, TILE);
    compare("add", add, scalar_add, LENGTH / 256, 256, LENGTH, LENGTH, runs);
    compare("naive", naive, scalar_naive, tiles, tile, SIDE, SIDE * SIDE, runs);
    compare("tiled", tiled, scalar_tiled, tiles, tile, SIDE, SIDE * SIDE, runs);
}
