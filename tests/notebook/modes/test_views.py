"""--profile, --timeit, nvprof, --check on a GPU, and the views of generated code."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from client import CPU, DATA, NVCC, line_of, program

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


def test_transposes_give_the_textbook_figures(cpu_kernel):
    code = "%%cu --profile" + TRANSPOSES
    cell = cpu_kernel.ok(code)

    def figures(name, text, access):
        return row(cell, name, f"In[1]:{line_of(code, text)}", access)[:-1]

    assert cell.stdout == "done\n"
    assert row(cell, "naive", "3") == ["4×4", "32×32"]
    assert row(cell, "copy host to device") == ["1", "64 KiB"]
    assert figures("naive", "out[x * N", "global read") == ["4", "4"]
    assert figures("naive", "out[x * N", "global write") == ["32", "4", "uncoalesced"]
    assert figures("tiled<0>", "= tile[x][y]", "global write") == ["4", "4"]
    assert figures("tiled<0>", "= tile[x][y]", "shared read") == ["32-way", "bank conflict"]
    assert figures("tiled<1>", "= tile[x][y]", "shared read") == ["none"]
    assert figures("strided", "= row[0]", "shared read") == ["none"]
    assert figures("strided", "= row[0]", "global write") == ["8", "8"]
    assert sorted(r[3] for r in rows(cell) if r[::2][:2] == ["strided", "shared write"]) == [
        "2-way",
        "none",
    ]
    assert "estimates" in cell.displays
    assert "tiled&lt;0&gt;" in html(cell) and "tiled<" not in html(cell)


def test_a_vector_load_is_one_request(cpu_kernel):
    top = "__global__ void k(float4 *p) { float4 v = p[threadIdx.x]; v.x += v.y; p[32] = v; }"
    cell = cpu_kernel.ok(f"%%cu -p\n{top}\nfloat4 *p; cudaMalloc(&p, 528); k<<<1, 32>>>(p);")
    assert row(cell, "k", "In[1]:2", "global read")[:2] == ["16", "16"]


def test_many_launches_and_shapes_are_summed(kernel):
    body = """for (int i = 0; i < 100000; i++) empty<<<1, 1>>>();
              for (int i = 1; i <= 100; i++) other<<<i, 1>>>();
              cudaDeviceSynchronize();"""
    cell = kernel.ok("%%cu -p\n" + program(body, EMPTY_KERNEL + "__global__ void other() {}"))
    assert row(cell, "empty")[0] == "100,000"
    assert sum(int(each[1]) for each in rows(cell) if each[0] == "other") == 100
    assert "various" in cell.displays and len(html(cell)) < 200_000


def test_a_missing_profile_is_explained(kernel):
    assert "launched no kernel" in kernel.ok("%%cu -p\n" + program("")).stderr
    body = "empty<<<1, 1>>>(); cudaDeviceSynchronize(); abort();"
    cell = kernel.fails("Crash", "%%cu -p\n" + program(body, EMPTY_KERNEL))
    assert "did not reach a normal exit" in cell.stderr


def test_timeit_shows_output_once_and_repeats_input(kernel):
    body = """int n = 0; scanf("%d", &n);
              for (int i = 0; i < n; i++) empty<<<1, 1>>>();
              cudaDeviceSynchronize();
              fputc('x', fopen("runs", "a"));
              printf("got %d\\n", n);"""
    cell = kernel.ok("%%cu --timeit\n" + program(body, EMPTY_KERNEL), answers=["7"])
    runs = int(re.search(r"(\d+) timed run", cell.displays)[1])
    assert (cell.stdout, cell.prompts) == ("got 7\n", 1)
    assert (kernel.folder / "runs").read_text() == "x" * (runs + 1)
    assert row(cell, "empty")[0] == "7" and row(cell, "whole program (wall time)")


def test_a_repeat_that_fails_fails_the_cell(cpu_kernel):
    cell = cpu_kernel.fails("ExitStatus", "%%cu -t\n" + program('return !fopen("once", "wx");'))
    assert "repeat 1 of --timeit" in cell.stderr


def test_the_plugins_options_work_without_a_gpu(cpu_kernel):
    for line in ('%%cuda -p -l nsys -a "--stats true" -l m', "%%cu -p -a --set full --bogus"):
        cell = cpu_kernel.ok(f"{line}\n{LAUNCH}")
        assert "needs a GPU" in cell.stderr and row(cell, "empty")
    for line in ('%%cu -a "--csv" --bogus', "%%cuda -a --csv --bogus"):
        assert "--bogus" in cpu_kernel.fails("UsageError", f"{line}\n{LAUNCH}").traceback
    assert "nsys" in cpu_kernel.fails("UsageError", f"%%cu --profiler nsy\n{LAUNCH}").traceback


@pytest.mark.no_gpu
def test_views_of_a_run_say_that_there_is_no_gpu(nvcc_kernel):
    cell = nvcc_kernel.ok("%%cu --check -t -l ncu\n" + program('puts("host");'))
    assert cell.stdout == "host\n" and "wall time" in cell.displays
    assert "no GPU to check on" in cell.stderr and "no GPU to measure" in cell.stderr


def test_nvprof_shows_a_profile_for_each_call(kernel):
    (kernel.folder / "x.cu").write_text(TRANSPOSES)
    cell = kernel.ok("!nvcc x.cu -o x && nvprof ./x && nvprof --metrics all --print-gpu-trace x")
    assert cell.stdout == "done\ndone\n" and cell.displays.count("Profile on") == 2
    assert [each[1] for each in rows(cell) if each[0] == "naive"].count("3") == 2
    assert "ignores --metrics." in cell.stderr
    assert "there is no program ./y" in kernel.ok("!nvprof ./y").stderr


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
        assert cell.stdout == "ran\n" or "was not run" in cell.stderr


def test_code_needs_nvcc(start_kernel):
    assert "toolkit" in start_kernel(CPU).fails("UsageError", "%%cu --ptx\n" + LAUNCH).traceback


STAND_IN_DRIVER = """
#include <string.h>
int cuGetErrorName(int code, const char **name) { *name = "none"; return 0; }
int cuInit(unsigned flags) { return 0; }
int cuDriverGetVersion(int *version) { *version = 99000; return 0; }
int cuDeviceGetCount(int *count) { *count = 1; return 0; }
int cuDeviceGet(int *device, int index) { *device = 0; return 0; }
int cuDeviceGetName(char *name, int size, int device) { strcpy(name, "Stand-in"); return 0; }
int cuDeviceGetAttribute(int *value, int key, int device) { *value = key == 76 ? 0 : 9; return 0; }
int cuDeviceTotalMem_v2(size_t *bytes, int device) { *bytes = 1 << 30; return 0; }
"""
# Plays back the log of the tool that it is asked for, and runs the program.
STAND_IN_SANITIZER = """#!/bin/sh
cp "$2.log" "$4"
for program; do :; done
exec "$program"
"""


@pytest.fixture
def stand_in_gpu(start_kernel, tmp_path):
    """A kernel that believes in a GPU, and takes NVIDIA's tools from its own folder."""
    nvcc = shutil.which("nvcc")
    if not nvcc or any(
        shutil.which(tool, path=f"{Path(nvcc).resolve().parent}:{os.environ['PATH']}")
        for tool in ("compute-sanitizer", "ncu", "nsys")
    ):
        pytest.skip("needs nvcc without the real tools")
    command = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "libcuda.so.1"]
    subprocess.run(command, input=STAND_IN_DRIVER, text=True, check=True)
    path = f"{tmp_path}:{os.environ['PATH']}"
    return start_kernel(NVCC | {"LD_LIBRARY_PATH": str(tmp_path), "PATH": path})


def install(kernel, name, text):
    (kernel.folder / name).write_text(text)
    (kernel.folder / name).chmod(0o755)


def test_missing_tools_are_named_before_building(stand_in_gpu):
    for option, tool in (("--check", "compute-sanitizer"), ("-l ncu", "ncu"), ("-l nsys", "nsys")):
        cell = stand_in_gpu.fails("UsageError", f"%%cu {option}\nnot even C++;")
        assert f"needs {tool}, which is neither" in cell.traceback
    assert "one tool" in stand_in_gpu.fails("UsageError", "%%cu --check -p\n" + LAUNCH).traceback


def test_plain_check_goes_on_to_races(stand_in_gpu):
    log = (DATA / "recorded" / "sanitizer-missing_sync.log").read_text()
    install(stand_in_gpu, "compute-sanitizer", STAND_IN_SANITIZER)
    install(stand_in_gpu, "memcheck.log", "========= ERROR SUMMARY: 0 errors\n")
    install(stand_in_gpu, "racecheck.log", log.replace("cell-0123456789ab", "race.cu"))
    install(stand_in_gpu, "race.cu", fault("missing_sync"))
    cell = stand_in_gpu.fails("CheckError", "%%cu --check\n" + program('puts("once");'))
    assert cell.stdout == "once\n"
    assert cell.reply["evalue"].startswith("race.cu:9: race in shared memory")


def test_nsys_gets_its_arguments(stand_in_gpu):
    install(stand_in_gpu, "nsys", '#!/bin/sh\necho "$1|$2|$3|${4##*/}|$5"')
    cell = stand_in_gpu.ok("%%cu -l nsys -a --trace 'a b' -- own\n" + program(""))
    assert cell.stdout == "profile|--trace|a b|program|own\n"


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["global_oob", "shared_oob", "missing_sync", "host_pointer"])
def test_check_names_the_planted_line(nvcc_kernel, name):
    code = "%%cu --check\n" + fault(name)
    cell = nvcc_kernel.fails("CheckError", code)
    assert f"In[1]:{line_of(code, 'BUG')}" in cell.traceback
    assert cell.reply["evalue"].startswith("In[1]:")


@pytest.mark.gpu
def test_check_keeps_the_programs_own_ending(nvcc_kernel):
    cell = nvcc_kernel.ok("%%cu --check" + TRANSPOSES)
    assert (cell.stdout, cell.stderr) == ("done\n", "")
    assert "3" in nvcc_kernel.fails("ExitStatus", "%%cu --check\n" + program("return 3;")).traceback
    nvcc_kernel.fails("Crash", "%%cu --check\n" + program("cudaFree(0); abort();"))


@pytest.mark.gpu
def test_check_with_a_named_tool(nvcc_kernel):
    top = "__global__ void k(int *p) { p[1] = p[0]; __syncwarp(1); }"
    code = program("int *p; cudaMalloc(&p, 8); k<<<1, 2>>>(p); cudaDeviceSynchronize();", top)
    for tool, words in (("initcheck", "uninitialized"), ("synccheck", "mask")):
        cell = nvcc_kernel.fails("CheckError", f"%%cu --check={tool}\n{code}")
        assert f"{cell.label}:3: " in cell.traceback and words in cell.traceback


@pytest.mark.gpu
def test_a_flood_of_findings_is_cut_short(nvcc_kernel):
    top = "__global__ void k(int *p) { p[blockIdx.x * 256 + threadIdx.x] = 1; }"
    code = program("int *p; cudaMalloc(&p, 4); for (;;) k<<<4096, 256>>>(p);", top)
    assert "stopped the program" in nvcc_kernel.fails("CheckError", "%%cu --check\n" + code).stderr


@pytest.mark.gpu
def test_profile_agrees_with_events_and_the_occupancy_calculator(nvcc_kernel):
    top = """__global__ void spin(float *p, int n) {
        float x[48];
        for (int j = 0; j < 48; j++) x[j] = p[j];
        for (int i = 0; i < n; i++) for (int j = 0; j < 48; j++) x[j] = x[j] * 0.5f + 1;
        for (int j = 0; j < 48; j++) p[j] = x[j];
    }"""
    body = """float *p, ms; cudaEvent_t a, b; cudaDeviceProp device; int blocks;
        cudaMalloc(&p, 256), cudaEventCreate(&a), cudaEventCreate(&b);
        spin<<<1, 1>>>(p, 1000000);
        cudaEventRecord(a); spin<<<2, 192>>>(p, 100000); cudaEventRecord(b);
        cudaEventSynchronize(b), cudaEventElapsedTime(&ms, a, b);
        cudaGetDeviceProperties(&device, 0);
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, spin, 192, 0);
        printf("%f %.0f%%", ms, 100.0 * blocks * 192 / device.maxThreadsPerMultiProcessor);"""
    cell = nvcc_kernel.ok("%%cu --profile\n" + program(body, top))
    by_events, occupancy = cell.stdout.split()
    (figures,) = [each for each in rows(cell) if "192" in each]
    assert float(figures[2].removesuffix(" ms")) == pytest.approx(float(by_events), rel=0.1)
    assert figures[-1] == occupancy and "default stream" in cell.displays


@pytest.mark.gpu
def test_a_million_launches_take_bounded_memory(nvcc_kernel, capsys):
    top = f"#include <sys/resource.h>\n{EMPTY_KERNEL}"
    body = """for (int i = 1; i <= 1000000; i++) {
                  empty<<<1, 1>>>();
                  if (i != 200000 && i != 1000000) continue;
                  cudaDeviceSynchronize();
                  rusage used; getrusage(RUSAGE_SELF, &used);
                  printf("%ld ", used.ru_maxrss >> 10);
              }"""
    cell = nvcc_kernel.ok("%%cu --profile\n" + program(body, top))
    early, late = map(int, cell.stdout.split())
    with capsys.disabled():
        print(f"\nPeak memory: {early} MiB after 200,000 launches, {late} MiB after 1,000,000.")
    assert row(cell, "empty")[0] == "1,000,000" and len(html(cell)) < 200_000
    # Kept whole, the later records would take about 160 MiB.
    assert late - early < 48


@pytest.mark.gpu
def test_a_kernel_fault_suggests_check(nvcc_kernel):
    assert "--check" in nvcc_kernel.fails("CudaError", fault("host_pointer")).traceback


@pytest.mark.gpu
@pytest.mark.skipif(not shutil.which("nvdisasm"), reason="needs nvdisasm")
def test_code_views_go_with_a_run(nvcc_kernel):
    cell = nvcc_kernel.ok("%%cu --ptx --sass --resources" + TRANSPOSES)
    assert cell.stdout == "done\n"
    assert all(text in cell.displays for text in ("bar.sync", "BAR.SYNC", "4.12 KiB"))


@pytest.mark.gpu
def test_ncu_runs_or_says_why_not(nvcc_kernel):
    cell = nvcc_kernel.run("%%cu -l ncu -a --section LaunchStats\n" + LAUNCH)
    assert "Launch Statistics" in cell.stdout or "ncu" in cell.traceback
