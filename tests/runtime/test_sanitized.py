"""The CPU device's runtime under ASan and UBSan. The kernel's sanitizer build does not reach it."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from client import CPU, DATA, PATIENCE, PREFIX, cli, line_of, program
from recorded_programs import MOSTLY_CCCL, PROGRAMS, SHARING

# This also keeps them from running again in CI's stage with an instrumented kernel.
pytestmark = pytest.mark.slow

# The runtime must get the signals, and on its own stacks: they are how kernels fault.
# A kernel's locals are known by being on its fiber's stack, so none may move to a fake one.
ASAN_OPTIONS = (
    ":handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0"
    ":detect_stack_use_after_return=0"
)
SANITIZED = CPU | {
    "CXX": str(Path(__file__).parent / "sanitizing-g++"),
    "REAL_CXX": os.environ.get("CXX", ""),
    "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ASAN_OPTIONS,
    "UBSAN_OPTIONS": "print_stacktrace=1",
}
# ASan's warnings, such as that it has lost track of the stack, start with the process's number.
REPORT = re.compile(r"Sanitizer|runtime error:|^==\d+==", re.M)

FAULTS = sorted(path.stem for path in (DATA / "faults").glob("*.cu"))
MISTAKES = sorted((DATA / "mistakes").glob("*.cu"))
CORRECT = sorted((DATA / "correct").glob("*.cu"))


def run_cleanly(*words):
    done = cli("run", *words, env=SANITIZED)
    assert not REPORT.search(done.stdout + done.stderr), done.stderr
    return done


def assert_prints_its_record(name, *options):
    source = DATA / "programs" / f"{name}.cu"
    done = run_cleanly("-arch=sm_90", *options, source)
    assert done.returncode == 0, done.stderr
    assert done.stdout == source.with_suffix(".out").read_text()
    return done


@pytest.mark.parametrize("name", [name for name in PROGRAMS if name not in MOSTLY_CCCL])
def test_with_the_default_checks(name):
    assert_prints_its_record(name)


@pytest.mark.parametrize("name", SHARING)
def test_with_every_check(name):
    assert_prints_its_record(name, "--check")


@pytest.mark.parametrize("path", MISTAKES, ids=lambda path: path.stem)
def test_a_mistake_is_named(path):
    said = run_cleanly(path).stderr
    assert f"{path.name}:" in said


@pytest.mark.parametrize("path", CORRECT, ids=lambda path: path.stem)
def test_a_correct_program_hears_nothing(path):
    done = run_cleanly(path)
    assert done.stdout == "ok\n" and "Warning:" not in done.stderr, done.stderr


def test_without_checks():
    assert_prints_its_record("lanes", "--no-check")


def test_with_a_profile():
    done = assert_prints_its_record("tiled", "--profile")
    assert "global read" in done.stderr and "shared write" in done.stderr


@pytest.mark.parametrize("name", FAULTS)
def test_fault_is_still_reported_at_its_line(name):
    source = DATA / "faults" / f"{name}.cu"
    done = run_cleanly(source)
    line = line_of(source.read_text(), "// BUG")
    assert done.returncode != 0 and re.search(r"^(Check|Cuda)Error: ", done.stderr, re.M), (
        done.stderr
    )
    assert re.search(rf"{name}\.cu:{line}\b", done.stderr), done.stderr


ABANDONED = """__device__ __noinline__ int dive(int n) {
    volatile int pad[64]; pad[n % 64] = n; return dive(n + 1) + pad[0]; }
__global__ void k(int which, int *p) {
    __syncthreads();
    if (threadIdx.x == 40) {
        if (which == 0) p[1L << 42] = 1;
        if (which == 1) assert(which == 0);
        if (which == 2) __trap();
        if (which == 3) *p = dive(0);
        if (which == 4) *p = 7 / (which - 4 + *p);
        if (which == 5) printf("%d\\n", 1 << 8 * which != 7);
    }
    __syncthreads();
}
int main() {
    for (int which = 0, *p; which < 6; which++) {
        cudaDeviceSetLimit(cudaLimitStackSize, 1024 << which / 2);
        cudaMalloc(&p, 4);
        cudaMemset(p, 0, 4);
        k<<<1, 64>>>(which, p);
        puts(cudaGetErrorName(cudaDeviceSynchronize()));
        cudaDeviceReset();
    }
}"""


def test_blocks_that_are_given_up_leave_their_stacks_fit_for_use(tmp_path):
    (tmp_path / "a.cu").write_text(ABANDONED)
    done = run_cleanly(tmp_path / "a.cu")
    names = ["IllegalAddress", "Assert", "LaunchFailure", "IllegalAddress"]
    expected = [f"cudaError{name}" for name in names] + ["cudaSuccess", "1", "cudaSuccess"]
    assert done.stdout.splitlines() == expected, done.stderr
    assert "a.cu:11: A kernel shifted" in done.stderr, "device code keeps the runtime's own handler"


def test_the_cache_keeps_the_two_runtimes_apart(tmp_path):
    """The runtime writes four bytes, for which malloc has left room unless ASan is there."""
    (tmp_path / "a.cu").write_text(program("cudaGetDeviceCount((int *)malloc(2));"))
    for env in (CPU, SANITIZED, CPU):
        done = cli("run", tmp_path / "a.cu", env=env)
        is_reported = bool(re.search(r"heap-buffer-overflow .* in cudaGetDeviceCount", done.stderr))
        assert (is_reported, done.returncode != 0) == (env is SANITIZED,) * 2, done.stderr


PLANTED = """
#include <limits.h>
#include <stdlib.h>

static __attribute__((noinline)) void plant(const char *fault, int one)
{
    volatile char *volatile heap = malloc(8);
    volatile char stack[8], *volatile on_stack = stack;

    if (strcmp(fault, "heap") == 0)
        heap[7 + one] = 1;
    if (strcmp(fault, "stack") == 0)
        on_stack[7 + one] = 1;
    if (strcmp(fault, "sum") == 0)
        heap[0] = (INT_MAX - 1 + one + one) / 3;
    if (strcmp(fault, "shift") == 0)
        heap[0] = 1 << (31 + one);
    free((void *)heap);
}

int jc_barrier_vote(int line, int predicate, enum jc_barrier_result result)
{
    int vote = sound_vote(line, predicate, result);

    plant(getenv("PLANTED"), vote);
    return vote;
}
"""
REPORTS = {
    "heap": r"AddressSanitizer: heap-buffer-overflow .* in plant",
    "stack": r"AddressSanitizer: stack-buffer-overflow .* in plant",
    "sum": r"block\.c:\d+:\d+: runtime error: signed integer overflow",
    "shift": r"block\.c:\d+:\d+: runtime error: shift exponent 32",
}


def test_faults_planted_in_a_copy_of_the_runtime_are_reported(tmp_path):
    """They happen on a fiber that has been left and resumed. One test, as it is one long build."""
    for part in ("bin", "lib/jupyter-cuda"):
        shutil.copytree(PREFIX / part, tmp_path / part)
    runtime = tmp_path / "lib/jupyter-cuda/runtime"
    block = runtime / "cpu/executor/block.c"
    block.write_text(block.read_text().replace("int jc_barrier_vote(", "int sound_vote(") + PLANTED)
    # The libraries are much of the build, and this program calls none.
    for library in ("libs/blas", "libs/math", "libs/random", "ptx"):
        shutil.rmtree(runtime / "cpu" / library)
    kernel = "__global__ void k() { __syncthreads_or(1); }"
    (tmp_path / "a.cu").write_text(program("k<<<1, 2>>>(); cudaDeviceSynchronize();", kernel))

    def run(fault):
        # The copy has the version of the real runtime, so it must not share a cache with that.
        own = {"PLANTED": fault, "XDG_CACHE_HOME": str(tmp_path / "cache")}
        return subprocess.run(
            [tmp_path / "bin/jupyter-cuda", "run", tmp_path / "a.cu"],
            env=os.environ | SANITIZED | own,
            input="",
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            check=False,
        )

    done = run("nothing")
    assert done.returncode == 0 and not REPORT.search(done.stderr), done.stderr
    for fault, report in REPORTS.items():
        done = run(fault)
        assert done.returncode != 0 and REPORT.search(done.stderr), done.stderr
        assert re.search(report, done.stderr), done.stderr
