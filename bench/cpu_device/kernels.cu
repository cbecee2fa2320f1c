// Times each kernel beside its scalar twin, and with -DWITH_POCL beside its twin in kernels.cl. Prints
// "NAME KERNEL_MS SCALAR_MS POCL_MS", the best of argv[1] runs; inf for what did not run.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <vector>

extern "C" {
void scalar_add(const float *a, const float *b, float *c, int n);
void scalar_naive(const float *a, const float *b, float *c, int n);
void scalar_tiled(const float *a, const float *b, float *c, int n);
void scalar_tree(const float *a, const float *b, float *c, int n);
#include "pocl.h"
}

const int LENGTH = 1 << 24, SIDE = 496, TILE = 16, TERMS = 1 << 21, BLOCK = 256;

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

// Each block of these two sums its part of a dot product.
__global__ void tree(const float *a, const float *b, float *c, int n) {
    __shared__ float sums[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    sums[t] = i < n ? a[i] * b[i] : 0;
    __syncthreads();
    for (int step = BLOCK / 2; step > 0; step /= 2) {
        if (t < step) sums[t] += sums[t + step];
        __syncthreads();
    }
    if (t == 0) c[blockIdx.x] = sums[0];
}

__device__ float warp_sum(float sum) {
    for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    return sum;
}

__global__ void shuffle(const float *a, const float *b, float *c, int n) {
    __shared__ float sums[BLOCK / 32];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    float sum = warp_sum(i < n ? a[i] * b[i] : 0);
    if (t % 32 == 0) sums[t / 32] = sum;
    __syncthreads();
    if (t < 32) sum = warp_sum(t < BLOCK / 32 ? sums[t] : 0);
    if (t == 0) c[blockIdx.x] = sum;
}

typedef void Routine(const float *, const float *, float *, int);

struct Case {
    const char *name;
    Routine *kernel, *scalar;
    dim3 grid, block;
    int n;
    size_t count, result_count;
};

template <class Work> double best_milliseconds(int runs, Work work) {
    double best = INFINITY;
    while (runs--) {
        auto start = std::chrono::steady_clock::now();
        work();
        best = std::min(best, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    return best;
}

// Small whole numbers keep every sum exact, so that the results must be equal.
void compare(const Case &c, int runs) {
    std::vector<float> a(c.count), b(c.count), expected(c.result_count), got(c.result_count);
    auto check = [&](const char *who) {
        if (got != expected) { fprintf(stderr, "%s gave a wrong result for %s\n", who, c.name); exit(1); }
        got.assign(got.size(), 0);
    };
    for (size_t i = 0; i < c.count; i++) { a[i] = i % 7; b[i] = i % 5; }
    double scalar = best_milliseconds(runs, [&] { c.scalar(a.data(), b.data(), expected.data(), c.n); });

    float *device[3];
    for (float *&each : device) cudaMalloc(&each, c.count * sizeof(float));
    cudaMemcpy(device[0], a.data(), c.count * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(device[1], b.data(), c.count * sizeof(float), cudaMemcpyHostToDevice);
    double kernel = best_milliseconds(runs, [&] { c.kernel<<<c.grid, c.block>>>(device[0], device[1], device[2], c.n); cudaDeviceSynchronize(); });
    cudaMemcpy(got.data(), device[2], c.result_count * sizeof(float), cudaMemcpyDeviceToHost);
    for (float *each : device) cudaFree(each);
    check("The CPU device");

    double pocl = INFINITY;
#ifdef WITH_POCL
    if (pocl_prepare(c.name, a.data(), b.data(), c.count, c.n)) {
        size_t block[] = {c.block.x, c.block.y}, threads[] = {c.grid.x * block[0], c.grid.y * block[1]};
        pocl = best_milliseconds(runs, [&] { pocl_launch(threads, block); });
        pocl_finish(got.data(), c.result_count);
        check("PoCL");
    }
#endif
    printf("%s %f %f %f\n", c.name, kernel, scalar, pocl);
}

int main(int, char **argv) {
    dim3 tiles(SIDE / TILE, SIDE / TILE), tile(TILE, TILE);
    Case cases[] = {
        {"add", add, scalar_add, LENGTH / BLOCK, BLOCK, LENGTH, LENGTH, LENGTH},
        {"naive", naive, scalar_naive, tiles, tile, SIDE, SIDE * SIDE, SIDE * SIDE},
        {"tiled", tiled, scalar_tiled, tiles, tile, SIDE, SIDE * SIDE, SIDE * SIDE},
        {"tree", tree, scalar_tree, TERMS / BLOCK, BLOCK, TERMS, TERMS, TERMS / BLOCK},
        {"shuffle", shuffle, scalar_tree, TERMS / BLOCK, BLOCK, TERMS, TERMS, TERMS / BLOCK},
    };
    for (const Case &each : cases) compare(each, atoi(argv[1]));
}
