#include <stdio.h>
#ifndef ROWS
#define ROWS 2
#define TILE 32
#endif
const int N = 1024;

__global__ void multiply(const float *a, const float *b, float *c) {
    __shared__ float tile_a[TILE * ROWS][TILE], tile_b[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * TILE + x, top = blockIdx.y * TILE * ROWS;
    float sums[ROWS] = {};
    for (int start = 0; start < N; start += TILE) {
        for (int i = 0; i < ROWS; i++)
            tile_a[y + i * TILE][x] = a[(top + y + i * TILE) * N + start + x];
        tile_b[y][x] = b[(start + y) * N + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            for (int i = 0; i < ROWS; i++)
                sums[i] += tile_a[y + i * TILE][k] * tile_b[k][x];
        __syncthreads();
    }
    for (int i = 0; i < ROWS; i++)
        c[(top + y + i * TILE) * N + column] = sums[i];
}

int main() {
    float *m;
    cudaMalloc(&m, 3 * N * N * sizeof(float)), cudaMemset(m, 0, 3 * N * N * sizeof(float));
    auto launch = [&] {
        multiply<<<dim3(N / TILE, N / TILE / ROWS), dim3(TILE, TILE)>>>(m, m + N * N, m + 2 * N * N);
    };
    launch();
    printf("%d %d\n", 1000, cudaDeviceSynchronize());
}
