"""--hotspots on a GPU."""

import pytest
from client import line_of
from views import LAUNCH, html, rows

KERNELS = """#include <cublas_v2.h>
__global__ void gather(const int *from, int *to, int n, int turns) {
    int at = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
    for (int turn = 0; turn < turns; turn++)
        at = (from[at] + at * 33u + 77777) & (n - 1), sum += at; // <chase>
    to[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}"""
DATA = """int n = 1 << 26, *from, *to;
cudaMalloc(&from, n * sizeof(int)), cudaMalloc(&to, n * sizeof(int));
cudaMemset(from, 0, n * sizeof(int));
"""


def hottest(cell):
    lines = [each for each in rows(cell) if each[0].startswith("In[") and len(each) == 4]
    return max(lines, key=lambda each: float(each[1].removesuffix("%")))


def assert_finds_the_chase(cell, defined):
    place, share, source, reason = hottest(cell)
    assert place == f"{defined.label}:{line_of(KERNELS, 'chase')}", cell
    assert source.endswith("<chase>") and "&lt;chase&gt;" in html(cell)
    assert float(share.removesuffix("%")) > 60 and "global memory" in reason


@pytest.mark.gpu(alone=True)
def test_the_slow_line_is_found_in_short_runs_and_long_ones(nvcc_kernel):
    defined = nvcc_kernel.ok(KERNELS)
    for blocks, turns, ending in [(1, 50, ""), (4096, 50, "cudaDeviceReset();"), (4096, 8000, "")]:
        launch = f'gather<<<{blocks}, 256>>>(from, to, n, {turns}); puts("once");\n'
        cell = nvcc_kernel.ok(f"%%cu --hotspots\n{DATA}{launch}cudaDeviceSynchronize(); {ending}")
        assert_finds_the_chase(cell, defined)
        assert cell.stdout == "once\n" and "is missing" not in cell.displays


@pytest.mark.gpu(alone=True)
def test_a_live_cell_is_sampled_each_time_and_a_library_has_no_lines(nvcc_kernel):
    nvcc_kernel.ok("%live on")
    defined = nvcc_kernel.ok(KERNELS)
    launch = "gather<<<1024, 256>>>(from, to, n, 50);"
    nvcc_kernel.ok(DATA + launch)
    for _ in range(2):
        assert_finds_the_chase(nvcc_kernel.ok("%%cu --hotspots\n" + launch), defined)
    assert "gather" in nvcc_kernel.ok("%%cu --profile\n" + launch).displays
    library = """%%cu --hotspots
cublasHandle_t blas; cublasCreate(&blas);
float two = 2; cublasSscal(blas, n, &two, (float *)to, 1);"""
    assert "Kernels whose lines are not shown" in nvcc_kernel.ok(library).displays


@pytest.mark.no_gpu
def test_without_a_gpu_it_points_to_the_cpu_device(nvcc_kernel):
    cell = nvcc_kernel.fails("UsageError", "%%cu --hotspots\n" + LAUNCH)
    assert "With --device cpu it gives estimates" in cell.traceback
