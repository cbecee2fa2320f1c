"""Flags, arguments, headers, libraries, archs and removed calls."""

import pytest
from client import CPU, DATA, NVCC, program
from recorded_programs import PROGRAMS

PRINTS_ARCH = program(
    "k<<<1, 1>>>(); cudaDeviceSynchronize();",
    '__global__ void k() {\n#ifdef __CUDA_ARCH__\nprintf("%d", __CUDA_ARCH__);\n#endif\n}',
)
ARCH_LIST = "#define TEXT(...) #__VA_ARGS__\n#define LIST(...) TEXT(__VA_ARGS__)"
PRINTS_ARCH_LIST = program("printf(LIST(__CUDA_ARCH_LIST__));", ARCH_LIST)


@pytest.mark.slow
def test_flags_arguments_folder_and_headers(start_kernel, host_kernel):
    folder = host_kernel.folder / "a folder, $named 名"
    folder.mkdir()
    (folder / "mine.h").write_text("#define FROM_HEADER 7\n")
    (folder / "vector").write_text("not C++ at all")
    host_kernel.ok(f"%cd '{folder}'\n%flags -DA=1")
    cell = host_kernel.ok(
        """%%cu -D B=2 '-DS="x y"' -std=c++20 -O2 -- one "two words" --timeout\n"""
        + program(
            """printf("%d %d %s %d %ld", A, B, S, FROM_HEADER, __cplusplus / 100);
            for (int i = 1; i < argc; i++) printf("|%s", argv[i]);
            fclose(fopen("made", "w"));""",
            '#include "mine.h"\n#include <vector>',
        )
    )
    assert cell.stdout == "1 2 x y 7 2020|one|two words|--timeout"
    assert (folder / "made").exists()


def test_cell_beats_magic_beats_environment(start_kernel):
    kernel = start_kernel(CPU | {"JUPYTER_CUDA_ARCH": "8.6", "JUPYTER_CUDA_FLAGS": "-DX"})
    assert kernel.ok("%arch\n%flags").displays == "sm_86\n-DX"
    assert kernel.ok(PRINTS_ARCH).stdout == "860"
    assert kernel.ok("%arch 90\n" + PRINTS_ARCH).stdout == "900"
    assert kernel.ok("%%cu --arch SM_80\n" + PRINTS_ARCH).stdout == "800"
    assert kernel.ok('%flags ""\n%arch\n%flags').displays == "sm_90\nNo flags are set."


@pytest.mark.slow
def test_compile_only_runs_nothing(cpu_kernel):
    assert cpu_kernel.ok("%%cu --compile-only\n" + program('puts("ran"); return 1;')).stdout == ""


@pytest.mark.parametrize(
    "line", ["%arch sm_99", "%%cu -arch=sm_bogus", "%%cu -gencode arch=compute_99,code=sm_99"]
)
def test_unknown_arch_lists_the_valid_ones(host_kernel, line):
    cell = host_kernel.fails("UsageError", f"{line}\n{program('')}")
    assert "sm_80, sm_86" in cell.traceback and "sm_90a" in cell.traceback


def test_retired_arch_becomes_the_default(nvcc_kernel):
    nvcc_kernel.ok("%arch sm_80")
    for flags in ("-arch=sm_37", "-gencode arch=compute_35,code=[sm_35,compute_35]"):
        cell = nvcc_kernel.ok(f"%%cu {flags}\n{PRINTS_ARCH_LIST}")
        assert cell.stdout == "800"
        assert cell.notes.count("retired") == 1 and "sm_80" in cell.notes


@pytest.mark.slow
@pytest.mark.no_gpu
def test_without_a_gpu_the_default_is_sm_75(nvcc_kernel):
    assert nvcc_kernel.ok(f"%%cu -arch native\n{PRINTS_ARCH_LIST}").stdout == "750"


@pytest.mark.gpu
def test_default_is_the_gpu_and_other_archs_are_explained(nvcc_kernel):
    arch = nvcc_kernel.ok("%arch").displays
    assert arch in nvcc_kernel.ok("%device").displays.splitlines()[0]
    assert nvcc_kernel.ok("%%cu --device gpu:0\n" + PRINTS_ARCH).stdout == arch[3:] + "0"
    assert nvcc_kernel.ok("%%cu -arch=sm_75\n" + PRINTS_ARCH).stdout == "750"
    other = "sm_90a" if arch != "sm_90" else "sm_100"
    cell = nvcc_kernel.fails("CudaError", f"%%cu -arch={other}\n{PRINTS_ARCH}")
    assert f"This GPU is {arch} and cannot run code built for {other}" in cell.reply["evalue"]
    nvcc_kernel.ok(f"%%cu -arch={other} --compile-only\n{PRINTS_ARCH}")
    assert "There is no gpu:9" in nvcc_kernel.fails("UsageError", "%device gpu:9").traceback


LIBRARIES = program(
    """int version, threads = 0;
    printf("%d", cublasGetProperty(MAJOR_VERSION, &version) + curandGetVersion(&version) +
                 cufftGetVersion(&version) + cusparseGetProperty(MAJOR_VERSION, &version) +
                 cusolverGetProperty(MAJOR_VERSION, &version));
    #pragma omp parallel num_threads(3) reduction(+ : threads)
    threads++;
    printf(" %d", threads);""",
    '#include "libraries.h"\n#include <curand.h>\n#include <cufft.h>\n'
    "#include <omp.h>\n#include <cuda.h>",
)


@pytest.mark.slow
def test_libraries_follow_from_includes(nvcc_kernel):
    headers = "#include <cublas_v2.h>\n#include <cusparse.h>\n#include <cusolverDn.h>\n"
    (nvcc_kernel.folder / "libraries.h").write_text(headers)
    assert nvcc_kernel.ok(LIBRARIES).stdout == "0 3"


DRIVER = program('printf("%d", cuInit(0));', "#include <cuda.h>")


@pytest.mark.gpu
def test_driver_api(nvcc_kernel):
    assert nvcc_kernel.ok(DRIVER).stdout == "0"


@pytest.mark.no_gpu
def test_driver_api_without_a_driver(nvcc_kernel):
    assert "no driver" in nvcc_kernel.fails("CudaError", DRIVER).traceback


NESTED = program(
    "parent<<<1, 1>>>(); cudaDeviceSynchronize();",
    '__global__ void child() { printf("child"); }\n__global__ void parent() { child<<<1, 1>>>(); }',
)


@pytest.mark.slow
def test_launch_from_a_kernel_builds(nvcc_kernel):
    assert nvcc_kernel.ok("%%cu --compile-only\n" + NESTED).remarks == ""


@pytest.mark.slow
def test_launch_from_a_kernel_runs(kernel):
    assert kernel.ok(NESTED).stdout == "child"


REMOVED = program(
    """int *p; cudaMallocManaged(&p, 4); *p = 20;
    cudaMemAdvise(p, 4, cudaMemAdviseSetPreferredLocation, 0);
    cudaMemPrefetchAsync(p, 4, 0);
    twice<<<1, 1>>>(p);
    cudaMemPrefetchAsync(p, 4, cudaCpuDeviceId, 0);
    cudaThreadSynchronize();
    printf("%d", *p);""",
    "__global__ void twice(int *p) { *p *= 2; }",
)


def test_removed_calls_still_run_with_a_note(kernel):
    cell = kernel.ok(REMOVED)
    assert cell.stdout == "40"
    assert "cudaDeviceSynchronize" in cell.notes and "cudaMemLocation" in cell.notes


@pytest.mark.slow
def test_removed_calls_build_with_nvcc(nvcc_kernel):
    assert nvcc_kernel.ok("%%cu --compile-only\n" + REMOVED).notes.count("Note: CUDA 13") == 3


@pytest.mark.slow
def test_own_stand_in_for_a_removed_call_is_left_alone(cpu_kernel):
    cell = cpu_kernel.ok(
        program("cudaThreadSynchronize();", 'void cudaThreadSynchronize() { puts("mine"); }')
    )
    assert (cell.stdout, cell.remarks) == ("mine\n", "")


@pytest.mark.slow
def test_other_removed_names_get_their_replacement(host_kernel):
    code = program("cudaSetDoubleForHost(0);", "texture<float, 1> image;")
    cell = host_kernel.fails("CompileError", code)
    assert "Delete the call" in cell.traceback
    assert "cudaCreateTextureObject" in cell.traceback


@pytest.mark.gpu
@pytest.mark.slow
@pytest.mark.parametrize("name", PROGRAMS)
def test_recorded_programs_on_the_gpu(start_kernel, name):
    source = DATA / "programs" / f"{name}.cu"
    cell = start_kernel(NVCC).ok("%%cu\n" + source.read_text())
    assert cell.stdout == source.with_suffix(".out").read_text()
