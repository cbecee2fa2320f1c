"""Programs for the tests of modes, and ways to read what they show."""

import re

from client import DATA, program

TRANSPOSES = """
#include <stdio.h>
#define N 128
__global__ void naive(const float *in, float *out) {
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    out[x * N + y] = in[y * N + x];
}
template <int PAD> __global__ void tiled(const float *in, float *out) {
    __shared__ float tile[32][32 + PAD];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * 32;
    tile[y][x] = in[(top + y) * N + left + x];
    __syncthreads();
    out[(left + y) * N + top + x] = tile[x][y];
}
__global__ void strided(double *out) {
    extern __shared__ double row[];
    row[threadIdx.x] = row[32 + 2 * threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = row[0];
}
int main() {
    static float host[N * N];
    float *a, *b;
    cudaMalloc(&a, sizeof host), cudaMalloc(&b, sizeof host);
    cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice);
    dim3 grid(N / 32, N / 32), block(32, 32);
    for (int i = 0; i < 3; i++) naive<<<grid, block>>>(a, b);
    tiled<0><<<grid, block>>>(a, b);
    tiled<1><<<grid, block>>>(a, b);
    strided<<<1, 32, 1024>>>((double *)b);
    cudaMemcpy(host, b, sizeof host, cudaMemcpyDeviceToHost);
    puts("done");
}
"""
EMPTY_KERNEL = "__global__ void empty() {}"
LAUNCH = program('empty<<<1, 1>>>(); cudaDeviceSynchronize(); puts("ran");', EMPTY_KERNEL)


def rows(cell):
    """The plain-text tables, as lists of cells."""
    return [re.split(r"\s{2,}", line) for line in cell.displays.splitlines()]


def row(cell, *start):
    (found,) = [each for each in rows(cell) if each[: len(start)] == list(start)]
    return found[len(start) :]


def html(cell):
    return "".join(c["data"].get("text/html", "") for c in cell.contents("display_data"))


def fault(name):
    return (DATA / "faults" / f"{name}.cu").read_text()


def install(kernel, name, text):
    (kernel.folder / name).write_text(text)
    (kernel.folder / name).chmod(0o755)
