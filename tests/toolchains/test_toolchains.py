"""Hello, a fault and each view, under the oldest and newest compilers. See toolchains.txt."""

import re
from pathlib import Path

import pytest
from client import CPU, DATA, NVCC, WAYS, cli, line_of, program
from fake_driver import fake_driver
from recorded_programs import PROGRAMS, SHARING
from views import LAUNCH, TRANSPOSES, fault, row

pytestmark = pytest.mark.toolchains

LINES = Path(__file__).with_name("toolchains.txt").read_text().splitlines()
PACKAGES = {line.split()[0]: line.split()[1:] for line in LINES if line and line[0] != "#"}
TOOLKITS = [name for name, packages in PACKAGES.items() if "cuda-nvcc" in packages]
WITH_TOOLS = [name for name in TOOLKITS if "cuda-sanitizer-api" in PACKAGES[name]]
TOO_OLD_FOR_CPU = [name for name, packages in PACKAGES.items() if "gxx=8" in packages]
FIT_FOR_CPU = [name for name in PACKAGES if name not in TOO_OLD_FOR_CPU]
COMPILERS = [name for name in PACKAGES if name not in TOOLKITS]

HELLO = """__global__ void hello() { printf("thread %d\\n", threadIdx.x); }
hello<<<1, 2>>>();
cudaDeviceSynchronize();"""
HOST_HELLO = """#include <iostream>
#include <vector>
__global__ void unused() {}
std::vector<int> numbers = {4, 2};
std::cout << numbers[0] << numbers[1] << std::endl;"""


def under(names):
    return pytest.mark.parametrize("toolchain", names, indirect=True)


@pytest.fixture
def cpu(start_kernel, toolchain):
    return start_kernel(toolchain | CPU)


@pytest.fixture
def nvcc(start_kernel, toolchain):
    return start_kernel(toolchain | NVCC)


@under(FIT_FOR_CPU)
def test_doctor_finds_the_environments_own_tools_and_they_work(toolchain):
    has_nvcc = Path(toolchain["CONDA_PREFIX"], "bin", "nvcc").exists()
    done = cli("doctor", env=toolchain | ({} if has_nvcc else CPU))
    for part in ["Compiler"] + ["Toolkit"] * has_nvcc:
        assert re.search(f"^{part}: .*{re.escape(toolchain['CONDA_PREFIX'])}/", done.stdout, re.M)
    assert "Trial: " in done.stdout, done.stdout
    assert done.returncode == ("newer than the driver" in done.stdout), done.stdout


@under(TOO_OLD_FOR_CPU)
def test_doctor_names_a_compiler_that_is_too_old_for_the_cpu_device(toolchain):
    done = cli("doctor", env=toolchain | CPU)
    assert done.returncode == 1 and "needs g++ 11 or newer" in done.stdout


@under(COMPILERS)
def test_cpu_hello(cpu):
    for code, output in ((HELLO, "thread 0\nthread 1\n"), (HOST_HELLO, "42\n")):
        cell = cpu.ok(code)
        assert (cell.stdout, cell.stderr) == (output, "")


@under(COMPILERS)
@pytest.mark.parametrize("name", ["global_oob", "shared_oob", "missing_sync", "host_pointer"])
def test_cpu_fault(cpu, name):
    code = "%%cu --check\n" + fault(name)
    assert f"In[1]:{line_of(code, 'BUG')}" in cpu.fails("CheckError", code).traceback


@under(COMPILERS)
@pytest.mark.parametrize(
    "path", sorted((DATA / "mistakes").glob("*.cu")), ids=lambda path: path.stem
)
def test_cpu_names_a_mistake(toolchain, path):
    said = cli("run", path, env=toolchain | CPU).stderr
    assert f"{path.name}:{line_of(path.read_text(), '// BUG')}" in said or "needs a GPU" in said


@under(COMPILERS)
@pytest.mark.parametrize(
    "path", sorted((DATA / "correct").glob("*.cu")), ids=lambda path: path.stem
)
def test_cpu_says_nothing_of_a_correct_program(toolchain, path):
    done = cli("run", path, env=toolchain | CPU)
    assert done.stdout == "ok\n" and "Warning:" not in done.stderr, done.stderr


@under(FIT_FOR_CPU)
def test_cpu_checks_the_smallest_kernel_by_default(cpu):
    code = "__global__ void k(int *p) { p[1] = 1; }\nint *p; cudaMalloc(&p, 4); k<<<1, 1>>>(p);"
    assert "In[1]:1: out-of-bounds write" in cpu.run(code).shown


@under(FIT_FOR_CPU)
def test_cpu_library_names_the_line_of_a_bad_call(cpu):
    body = """cublasHandle_t handle; cublasCreate(&handle); float one = 1, host[4];
    cublasSaxpy(handle, 4, &one, host, 1, host, 1);"""
    assert "In[1]:5: " in cpu.run(program(body, "#include <cublas_v2.h>")).traceback


@under(COMPILERS)
def test_cpu_profile_and_timeit(cpu):
    code = "%%cu --profile" + TRANSPOSES
    place = f"In[1]:{line_of(code, 'out[x * N')}"
    assert row(cpu.ok(code), "naive", place, "global write")[:3] == ["32", "4", "uncoalesced"]
    assert row(cpu.ok("%%cu --timeit\n" + LAUNCH), "empty")[0] == "1"


@under(COMPILERS)
@pytest.mark.parametrize("name", PROGRAMS)
def test_cpu_prints_what_a_gpu_printed(toolchain, name):
    packages = PACKAGES[Path(toolchain["CONDA_PREFIX"]).name]
    if "gxx=11.1" in packages and name.split("_")[0] in ("cub", "thrust"):
        pytest.skip("this g++ refuses CUB's iterators")
    source = DATA / "programs" / f"{name}.cu"
    done = cli("run", "-arch=sm_90", *["--check"] * (name in SHARING), source, env=toolchain | CPU)
    assert done.returncode == 0, done.stderr
    assert done.stdout == source.with_suffix(".out").read_text()


@pytest.mark.parametrize(
    ("toolchain", "way"),
    [(name, "cpu") for name in COMPILERS]
    + [(name, way) for name in TOOLKITS for way in ("nvcc", "plain")],
    indirect=["toolchain"],
)
def test_host_code_and_its_faults(start_kernel, toolchain, way):
    kernel = start_kernel(toolchain | WAYS[way])
    assert "In[1]:4" in kernel.fails("CompileError", program("oops;")).traceback
    assert "In[2]:4" in kernel.fails("Crash", program("*(volatile int *)8 = 1;")).traceback
    assert "In[3]:4" in kernel.run(program("void *p; cudaMalloc(&p, -1);")).shown
    cell = kernel.fails("CompileError", program("absent();", "void absent();"))
    assert cell.reply["evalue"].startswith("In[4]:4: "), cell
    cell = kernel.ok(HOST_HELLO)
    assert (cell.stdout, cell.stderr) == ("42\n", "")
    assert kernel.ok('int n; scanf("%d", &n);\nn + 1', answers=["6"]).result == "7"


@under(TOOLKITS)
def test_the_staged_build_is_taken(nvcc):
    """Only what it builds runs in the loader, and it would decline without a word."""
    body = """char line[999];
    sprintf(line, "/proc/%d/maps", getpid());
    puts(fgets(line, 999, fopen(line, "r")));"""
    assert "/loader-" in nvcc.ok(program(body, "#include <unistd.h>")).stdout


@under(TOOLKITS)
def test_nvcc_in_the_shell(nvcc):
    (nvcc.folder / "a.cu").write_text(program('puts("built");'))
    cell = nvcc.ok("!nvcc a.cu -o a && ./a")
    assert (cell.stdout, cell.stderr) == ("built\n", "")


@under(TOOLKITS)
def test_ptx_and_resources(nvcc):
    code = "%%cu --compile-only --ptx --resources" + TRANSPOSES
    shown = nvcc.ok(code).displays
    assert re.search(rf"In\[1\]:{line_of(code, 'out[x * N')} .*\n(    .*\n)*    ld\.global", shown)
    assert re.search(r"^tiled<1> +\d+ +4.12 KiB", shown, re.M)


@under(WITH_TOOLS)
def test_sass(nvcc):
    code = "%%cu --compile-only --sass" + TRANSPOSES
    shown = nvcc.ok(code).displays
    assert re.search(rf"In\[1\]:{line_of(code, 'out[x * N')} .*\n(    .*\n)*    .*STG", shown)


@under(TOOLKITS)
def test_timeit(nvcc):
    assert row(nvcc.ok("%%cu --timeit\n" + program("")), "whole program (wall time)")


@under(WITH_TOOLS)
@pytest.mark.no_gpu
def test_compute_sanitizer_takes_our_options(start_kernel, toolchain, tmp_path):
    """With no real driver it gets no further than starting the program."""
    kernel = start_kernel(toolchain | NVCC | fake_driver(tmp_path, 99000))
    for option in ("", "=memcheck", "=racecheck", "=initcheck", "=synccheck"):
        cell = kernel.run(f"%%cu --check{option}\n" + program('puts("ran");'))
        assert cell.stdout == "ran\n" or "died under it" in cell.traceback, cell
        assert cell.stderr == ""


@under(WITH_TOOLS)
@pytest.mark.gpu
def test_gpu_hello_fault_and_profile(nvcc):
    assert nvcc.ok(HELLO).stdout == "thread 0\nthread 1\n"
    for name in ("global_oob", "missing_sync", "host_pointer"):
        code = "%%cu --check\n" + fault(name)
        cell = nvcc.fails("CheckError", code)
        assert f"{cell.label}:{line_of(code, 'BUG')}" in cell.traceback
    assert row(nvcc.ok("%%cu --profile\n" + LAUNCH), "empty")[0] == "1"
