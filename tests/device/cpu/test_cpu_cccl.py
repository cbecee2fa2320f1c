"""Thrust, CUB and libcu++ on the CPU device, beyond what the recorded programs show."""

import os

import pytest
from client import CPU, TESTS, cli, line_of, program

WITHOUT = CPU | {"JUPYTER_CUDA_CCCL": "none"}

MISTAKES = """#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cuda/barrier>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <cooperative_groups.h>
#pragma nv_diag_suppress static_var_with_dynamic_init
__global__ void twice(int *out) {
    using Reduce = cub::BlockReduce<int, 64>;
    __shared__ Reduce::TempStorage room;
    int first = Reduce(room).Sum(threadIdx.x);
    int second = Reduce(room).Sum(2 * threadIdx.x);
    if (threadIdx.x == 0) *out = first + second;
}
__global__ void impatient(int *out) {
    __shared__ int tile[64];
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    if (threadIdx.x == 0) init(&gate, 64);
    __syncthreads();
    tile[threadIdx.x] = threadIdx.x + 1;
    auto token = gate.arrive();
    out[threadIdx.x] = tile[63 - threadIdx.x];
    gate.wait(std::move(token));
}
__global__ void tallies(int *bins) {
    using Counter = cuda::atomic_ref<int, cuda::thread_scope_device>;
    Counter(bins[threadIdx.x % 4]).fetch_add(1);
    if (threadIdx.x < 4) Counter(bins[8]).fetch_add(bins[threadIdx.x]);
}
__global__ void lonely() {
    __shared__ cuda::barrier<cuda::thread_scope_block> pair;
    init(&pair, 2);
    pair.arrive_and_wait();
}
__global__ void sorts(int *out) {
    using Sort = cub::WarpMergeSort<int, 4, 16>;
    __shared__ Sort::TempStorage room;
    int keys[4] = {-(int)threadIdx.x, 3, 1, 2};
    Sort(room).Sort(keys, cuda::std::less<int>());
    out[threadIdx.x] = keys[3];
}
int main(int, char **words) {
    thrust::device_vector<int> values(64);
    int *raw = thrust::raw_pointer_cast(values.data()), on_host[8] = {};
    auto shift = [=] __device__ (int i) { raw[i + 1] = i; };
    switch (words[1][0]) {
    case 'a': twice<<<1, 64>>>(raw); break;
    case 'b': impatient<<<1, 64>>>(raw); break;
    case 'c': thrust::for_each_n(thrust::counting_iterator<int>(0), 64, shift); break;
    case 'd': thrust::fill(thrust::device, on_host, on_host + 8, 1); break;
    case 'e': return *raw;
    case 'f': tallies<<<1, 64>>>(raw); break;
    case 'g': lonely<<<1, 1>>>(); break;
    default: sorts<<<1, 16>>>(raw);
    }
    printf("%d", (int)values[15]);
}"""


@pytest.mark.slow
def test_mistakes_are_named_at_the_users_lines(tmp_path):
    def at(text):
        return f"mistakes.cu:{line_of(MISTAKES, text)}"

    (tmp_path / "mistakes.cu").write_text(MISTAKES)

    def run(case):
        words = ["run", "--check", "--extended-lambda", "-arch=sm_80", "mistakes.cu", "--", case]
        return cli(*words, env=CPU, cwd=tmp_path)

    for case, *expected in [
        ("a", "race in shared memory", at("int first"), at("int second")),
        ("b", "race in shared memory", at("= tile[63"), at("tile[threadIdx.x] =")),
        ("c", at("auto shift") + ": out-of-bounds write", "allocated at " + at("values(64)")),
        ("d", at("thrust::fill") + ": host pointer used on the device"),
        ("e", at("return *raw") + ": device pointer used on the host"),
        ("f", "race in global memory", at("fetch_add(1)"), at("fetch_add(bins")),
        ("g", at("pair.arrive") + ": deadlock", "cuda::barrier"),
    ]:
        done = run(case)
        assert done.returncode and all(text in done.stderr for text in expected), done.stderr

    # CUB's merge reads past its keys on purpose.
    done = run("z")
    assert (done.returncode, done.stdout) == (0, "3"), done.stderr


@pytest.mark.slow
def test_an_error_deep_in_a_library_is_short_and_has_the_users_line(cpu_kernel):
    code = """#include <cuda/std/numeric>
        struct Three { __device__ int operator()(int, int, int) const; };
        __global__ void add(int *x) { *x = cuda::std::reduce(x, x + 4, 0, Three()); }
        int main() {}"""
    traceback = cpu_kernel.fails("CompileError", code).traceback
    assert "In[1]:3" in traceback and "no match for call" in traceback
    assert "In instantiation" not in traceback and "included from" not in traceback


@pytest.mark.slow
def test_what_is_built_on_the_driver_is_refused_as_such(cpu_kernel):
    code = "%%cu -arch=sm_80\n#include <cuda/launch>\nint main() {}"
    cell = cpu_kernel.fails("CompileError", code)
    assert "In[1]:2" in cell.traceback and "does not support the driver API" in cell.traceback


@pytest.mark.slow
def test_without_cccl_the_message_says_what_to_install(start_kernel):
    kernel = start_kernel(WITHOUT)
    for header, name in [("cub/cub.cuh", "CUB"), ("cuda/atomic", "libcu++")]:
        traceback = kernel.fails("CompileError", program("", f"#include <{header}>")).traceback
        assert f"has no {name}" in traceback and "JUPYTER_CUDA_CCCL" in traceback


@pytest.mark.slow
def test_what_only_the_older_thrust_accepts_still_runs_with_a_note(cpu_kernel):
    top = """#include <thrust/device_vector.h>
        struct Twice : thrust::unary_function<int, int> {
            __host__ __device__ int operator()(int x) const { return 2 * x; }
        };"""
    body = """thrust::device_vector<int> v(3, 7);
        thrust::transform(v.begin(), v.end(), v.begin(), Twice());
        printf("%d", (int)v[2]);"""
    cell = cpu_kernel.ok(program(body, top))
    assert (cell.stdout, cell.stderr) == ("14", "")
    assert "without __CUDA_ARCH__" in "".join(cell.notes)


def lay_out(folder, version):
    header = folder / "cuda/std/__cccl/version.h"
    header.parent.mkdir(parents=True)
    header.write_text(f"#define CCCL_VERSION {version}\n")
    return folder


def doctor_on_cccl(**env):
    env = CPU | {"JUPYTER_CUDA_CCCL": "", "PATH": "/usr/bin:/bin"} | env
    return next(line for line in cli("doctor", env=env).stdout.splitlines() if "CUB" in line)


@pytest.mark.slow
def test_doctor_finds_cccl_where_pip_and_conda_put_it_but_not_in_a_toolkit(tmp_path):
    pip = lay_out(tmp_path / "pip/lib/python3.12/site-packages/cuda/cccl/headers/include", 3003000)
    assert doctor_on_cccl(VIRTUAL_ENV=str(tmp_path / "pip")).endswith(str(pip))

    lay_out(tmp_path / "new/include/cccl", 3006000)
    conda = lay_out(tmp_path / "conda/include/cccl", 3002000)
    both = {"VIRTUAL_ENV": str(tmp_path / "new"), "CONDA_PREFIX": str(tmp_path / "conda")}
    assert doctor_on_cccl(**both).endswith(str(conda))

    (conda.parent / "crt").mkdir()
    (conda.parent / "crt/host_config.h").touch()
    assert "toolkit's copy may not be used" in doctor_on_cccl(JUPYTER_CUDA_CCCL=str(conda))

    cure = doctor_on_cccl(**both, HOME=os.devnull).split("pip install ")[1].split(",")[0]
    assert f'"{cure};' in (TESTS.parent / "pyproject.toml").read_text()
