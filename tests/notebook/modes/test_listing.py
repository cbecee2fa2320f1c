"""--ptx, --sass and --resources."""

import re
import shutil

import pytest
from client import CPU
from views import LAUNCH, TRANSPOSES, html, rows


@pytest.mark.nvcc
def test_code_is_shown_without_main_or_gpu(start_kernel):
    code = """%%cu --ptx --resources -arch=sm_90a
template <class T> __global__ void scale(T *p) {
    __shared__ T s[256];
    s[threadIdx.x] = p[0] < 1;
    __syncthreads();
    atomicAdd(p, s[255 - threadIdx.x]);
}
template __global__ void scale(float *);"""
    kernel = start_kernel({"JUPYTER_CUDA_DEVICE": "cpu"})
    cell = kernel.ok(code)
    assert "PTX for sm_90a\n\nvoid scale<float>(float*)\n" in cell.displays
    assert re.search(r"In\[1\]:6  atomicAdd.*\n(    .*\n)*    atom\.global", cell.displays)
    usage, occupancy = [each[1:] for each in rows(cell) if each[0] == "scale<float>"]
    assert usage[1:] == ["1 KiB", "0 B", "0 B", "0 B"] and occupancy == ["50%"] + ["100%"] * 5
    assert "p[0] &lt; 1" in html(cell)


@pytest.mark.nvcc
def test_sass_or_the_name_of_what_it_needs(nvcc_kernel):
    cell = nvcc_kernel.run("%%cu --sass -arch=sm_120\n" + LAUNCH)
    if cell.ename:
        assert not shutil.which("nvdisasm")
        assert cell.ename == "UsageError" and "nvidia-cuda-nvdisasm" in cell.traceback
    else:
        assert re.search(r"SASS for sm_120\n\nempty\(\)\nIn\[1\]:3 (.*\n)+.*EXIT ;", cell.displays)
        assert cell.stdout == "ran\n" or "was not run" in cell.notes


def test_code_needs_nvcc(start_kernel):
    assert "toolkit" in start_kernel(CPU).fails("UsageError", "%%cu --ptx\n" + LAUNCH).traceback


@pytest.mark.gpu
@pytest.mark.skipif(not shutil.which("nvdisasm"), reason="needs nvdisasm")
def test_code_views_go_with_a_run(nvcc_kernel):
    cell = nvcc_kernel.ok("%%cu --ptx --sass --resources" + TRANSPOSES)
    assert cell.stdout == "done\n"
    assert all(text in cell.displays for text in ("bar.sync", "BAR.SYNC", "4.12 KiB"))
