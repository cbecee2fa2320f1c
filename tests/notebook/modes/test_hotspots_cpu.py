"""--hotspots on the CPU device, whose figures can be worked out by hand."""

import re
from html import unescape

from client import WAYS, line_of
from views import html

KERNELS = """%%cu --hotspots
#include <stdio.h>
__device__ float weights[64];
__global__ void interleaved(float *v) {
    __shared__ float part[256];
    int tid = threadIdx.x;
    part[tid] = 1;
    for (int s = 1; s < 256; s *= 2) {
        __syncthreads();
        if (tid % (2 * s) == 0)
            part[tid] += part[tid + s];
    }
    if (tid == 0) v[blockIdx.x] = part[0];
}
__global__ void sequential(float *v) {
    extern __shared__ float sums[];
    sums[threadIdx.x] = 1;
#pragma GCC unroll 2
    for (int s = 128; s > 0; s /= 2) {
        __syncthreads();
        if (threadIdx.x < s)
            sums[threadIdx.x] += sums[threadIdx.x + s];
    }
}
template <class T> __device__ T halve(T x) {
    if (x % 2)
        x -= 1;
    return x / 2;
}
__global__ void paths(int *out) {
    auto twice = [](int x) { return 2 * x; };
    static_assert(twice(2) == 4, "still a constant");
    int lane = threadIdx.x, n = halve(lane) + halve(lane / 2);
    for (int i = 0; i < 3200; i++) {
        if (i % 32 != lane) continue;
        n += twice(1);
    }
    switch (lane % 4) {
    case 0:
        n += 1000;
        break;
    default:
        n += 2000;
    }
    out[lane] = n;
}
__global__ void gather(const float *a, const float *b, float *c, float *same) {
    __shared__ float tile[32][32];
    int i = threadIdx.x;
    tile[i][0] = a[32 * i] + b[i] + weights[0];
    c[i] = tile[i][0];
}
int main() {
    float *a, *b, *c;
    int *out;
    cudaMallocManaged(&a, 4096), cudaMallocManaged(&b, 4096), cudaMallocManaged(&c, 4096);
    cudaMallocManaged(&out, 128);
    for (int i = 0; i < 1024; i++) a[i] = b[i] = 0;
    gather<<<1, 32>>>(a, b, c, c);
    interleaved<<<100, 256>>>(a);
    sequential<<<1, 256, 1024>>>(a);
    paths<<<1, 32>>>(out);
    cudaDeviceSynchronize();
    printf("%g %d\\n", a[99], out[31]);
}
"""
ODD = """__global__ void odd(int *v) {
    if (threadIdx.x % 2)
        v[threadIdx.x] = 1;
}
"""


def figures(cell, place):
    """The row's cells, less its place and its source."""
    (found,) = [each for each in html(cell).splitlines() if f">{place}<" in each]
    cells = re.findall(r"<td(.*?)>(?:<span.*?</span> )?(.*?)</td>", found)
    return [unescape(text) for style, text in cells[1:] if "monospace" not in style]


def test_runs_lanes_and_arrays_of_textbook_kernels(cpu_kernel):
    cell = cpu_kernel.ok(KERNELS)

    def at(text):
        return figures(cell, f"In[1]:{line_of(KERNELS, text)}")

    assert cell.stdout == "256 2222\n"
    assert re.findall(r"Lines of (\w+)", cell.displays) == [
        "interleaved",
        "paths",
        "sequential",
        "gather",
    ]
    assert at("part[tid] = 1") == ["25,600", "32", "write part: no conflict"]
    assert at("if (tid % (2")[:2] == ["204,800", "32"]
    assert at("part[tid] +=")[:2] == ["25,500", f"only {255 / 47:.3g}"]
    assert at("if (tid == 0)") == ["25,600", "only 1", "read part: no conflict; write v: 1 sector"]
    assert at("sums[threadIdx.x] +=") == [
        "255",
        f"{255 / 12:.3g}",
        "read sums: no conflict; write sums: no conflict",
    ]
    assert at("x -= 1")[:2] == ["32", "only 16"]
    assert at("return x / 2")[:2] == ["64", "32"]
    assert at("n += twice")[:2] == at("auto twice")[:2] == ["3,200", "only 1"]
    assert at("n += 1000")[:2] == ["8", "only 8"]
    assert at("n += 2000")[:2] == ["24", "24"]
    assert at("out[lane] =")[:2] == ["32", "32"]
    assert at("tile[i][0] = a")[2].split("; ") == [
        "read a: 32 sectors, at best 4 (uncoalesced)",
        "write tile: 32-way bank conflict",
        "read b: 4 sectors",
        "read weights: 1 sector",
    ]
    assert at("c[i] =")[2].endswith("write global memory: 4 sectors")
    assert "s &lt; 256" in html(cell) and "estimates" in cell.displays


def test_a_remembered_kernel_without_checks(cpu_kernel):
    cpu_kernel.ok(ODD)
    cell = cpu_kernel.ok(
        "%%cu --hotspots --no-check\nint *v; cudaMalloc(&v, 256); odd<<<9, 64>>>(v);"
    )
    assert figures(cell, "In[1]:2") == ["576", "32"]
    assert figures(cell, "In[1]:3") == ["288", "only 16"]
    assert "With --no-check there are no memory figures" in cell.displays


def test_each_live_cell_counts_afresh(start_kernel):
    live = start_kernel(WAYS["cpu"] | {"JUPYTER_CUDA_LIVE": "on"})
    first = live.ok(f"%%cu --hotspots\n{ODD}int *v; cudaMalloc(&v, 256); odd<<<1, 64>>>(v);")
    second = live.ok("%%cu --hotspots --check\nodd<<<1, 8>>>(v);")
    assert figures(first, "In[1]:4") == [
        "32",
        "only 16",
        "write v: 4 sectors, at best 2 (uncoalesced)",
    ]
    assert figures(second, "In[1]:4") == ["4", "only 4", "write v: 1 sector"]
