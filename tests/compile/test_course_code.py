"""Code from courses: fields that CUDA 13 removed, the samples' headers, and habits from C."""

import pytest
from client import CPU, line_of, program

FIELDS = {
    "clockRate": "ClockRate",
    "memoryClockRate": "MemoryClockRate",
    "deviceOverlap": "GpuOverlap",
    "kernelExecTimeoutEnabled": "KernelExecTimeout",
    "computeMode": "ComputeMode",
    "maxTexture1DLinear": "MaxTexture1DLinearWidth",
    "singleToDoublePrecisionPerfRatio": "SingleToDoublePrecisionPerfRatio",
}

DEVICE_QUERY = program(
    """struct cudaDeviceProp all[2], *second = &all[1];
    memset(all, -1, sizeof all);
    cudaGetDeviceProperties(second, 0);
    cudaDeviceProp copy = *second, none = {0};
    Own own = {7};
    int clockRate = own.clockRate, value = -2, chosen = -1;
    cudaChooseDevice(&chosen, &none);
    cudaThreadSynchronize();
    printf("%d %d %d %d %d", clockRate, speed(copy) > 0, copy.warpSize, chosen >= 0,
           (unsigned)second->cooperativeMultiDeviceLaunch < 2);
    """
    + "".join(
        f"cudaDeviceGetAttribute(&value, cudaDevAttr{attribute}, 0);"
        f'if (all[1].{field} != value) puts("{field} differs");\n'
        for field, attribute in FIELDS.items()
    ),
    """#include <string.h>
    struct Own { int clockRate; };
    int speed(const cudaDeviceProp &p) { return p.clockRate; }""",
)


@pytest.mark.slow
def test_removed_fields_have_their_values(kernel):
    cell = kernel.ok(DEVICE_QUERY)
    assert (cell.stdout, cell.stderr) == ("7 1 32 1 1", "")
    assert all(f"cudaDevAttr{attribute}" in cell.notes for attribute in FIELDS.values())


@pytest.mark.slow
def test_removed_field_in_a_snippet_leaves_own_stand_ins_alone(cpu_kernel):
    cpu_kernel.ok("int cudaThreadSynchronize() { return 5; }")
    query = "cudaDeviceProp p;\ncudaGetDeviceProperties(&p, 0);\n"
    cell = cpu_kernel.ok(query + "int mine = cudaThreadSynchronize();\n(p.clockRate > 0) + mine")
    assert cell.result == "6" and cell.notes.count("Note:") == 1
    shown = cpu_kernel.fails("CompileError", query + "p.clockRate + p.nonsense").traceback
    assert "nonsense" in shown and "cudaDeviceProp" in shown and "jc_device" not in shown


def test_objects_that_disagree_on_the_fields_get_a_warning(host_kernel):
    sources = {
        "old.cu": "int speed(void *p) { return ((cudaDeviceProp *)p)->clockRate; }",
        "new.cu": "int main() { cudaDeviceProp p; return cudaGetDeviceProperties(&p, 0); }",
        "none.cu": "int main() { return cudaDeviceSynchronize(); }",
    }
    for name, text in sources.items():
        (host_kernel.folder / name).write_text(text)
    assert "in one command" in host_kernel.ok("!nvcc -c old.cu new.cu none.cu").notes
    assert "removed in old.o, but not in new.o" in host_kernel.ok("!nvcc old.o new.o").stderr
    assert host_kernel.ok("!nvcc old.o none.o").stderr == ""


def test_what_remembered_code_was_supplied_is_noted_once(cpu_kernel):
    code = "#include <helper_cuda.h>\nint speed(cudaDeviceProp p = {}) { return p.clockRate; }"
    assert cpu_kernel.ok(code).notes.count("Note: ") == 2
    assert "redefined" in cpu_kernel.ok("#define checkCudaErrors(status) status").stderr
    cell = cpu_kernel.ok("checkCudaErrors(speed() + 1)")
    assert (cell.result, cell.remarks) == ("1", "")


@pytest.mark.slow
def test_dependencies_and_ptx_find_the_helpers(nvcc_kernel):
    (nvcc_kernel.folder / "h.cu").write_text("#include <helper_cuda.h>\n")
    assert "/helper_cuda.h" in nvcc_kernel.ok("!nvcc -ptx h.cu && nvcc -M h.cu").stdout


@pytest.mark.slow
def test_the_samples_names_without_their_headers_get_advice(cpu_kernel):
    shown = cpu_kernel.fails("CompileError", "checkCudaErrors(0);\nsdkLoadPGM();").traceback
    assert "Add #include <helper_cuda.h>" in shown and "only their timers" in shown
    assert "for cutilSafeCall" in cpu_kernel.fails("CompileError", "#include <cutil.h>").traceback


SAMPLE = """#include <helper_cuda.h>
#include "helper_functions.h"
#include <cublas_v2.h>
#include <curand.h>
__global__ void k() {}
int main(int argc, char **argv) {
    const char **words = (const char **)argv;
    char *p, *name;
    StopWatchInterface *timer = NULL;
    sdkCreateTimer(&timer);
    sdkStartTimer(&timer);
    cudaDeviceProp device;
    checkCudaErrors(cudaGetDeviceProperties(&device, findCudaDevice(argc, words)));
    checkCudaErrors(cudaMalloc(&p, 16));
    sdkStopTimer(&timer);
    float took = sdkGetTimerValue(&timer), a[] = {1, 2}, b[] = {1, 2.5};
    printf("%d %d", took > 0 && took == sdkGetAverageTimerValue(&timer), device.clockRate > 0);
    sdkDeleteTimer(&timer);
    printf(" %d %d", _ConvertSMVer2Cores(7, 5), _ConvertSMVer2Cores(8, 6));
    printf(" %d%d", compareData(a, b, 2, 0.1f, 0), compareData(a, b, 2, 0.6f, 0));
    printf(" %d%d", sdkCompareL2fe(a, b, 2, 0.1f), sdkCompareL2fe(a, b, 2, 0.3f));
    printf(" %d %s", getCmdLineArgumentInt(argc, words, "n"),
           getCmdLineArgumentString(argc, words, "name", &name) ? name : "none");
    printf(" %s\\n", _cudaGetErrorEnum(CURAND_STATUS_OUT_OF_RANGE));
    if (checkCmdLineFlag(argc, words, "copy"))
        checkCudaErrors(cudaMemcpy(p, a, 1 << 20, cudaMemcpyHostToDevice));
    if (checkCmdLineFlag(argc, words, "huge"))
        checkCudaErrors(cudaMalloc(&p, 1ul << 50));
    if (checkCmdLineFlag(argc, words, "blas"))
        checkCudaErrors(CUBLAS_STATUS_INVALID_VALUE);
    if (checkCmdLineFlag(argc, words, "launch"))
        k<<<1, 2048>>>();
    if (checkCmdLineFlag(argc, words, "print"))
        printLastCudaError("never mind");
    getLastCudaError("k went wrong");
    puts("done");
}"""


def test_the_samples_helpers_work_and_fail_at_the_users_line(kernel):
    kernel.ok("%%writefile s.cu\n" + SAMPLE)
    cell = kernel.ok("!nvcc -I/absent/samples/inc s.cu -o s && ./s -n=3 --name=x --copying")
    assert cell.stdout.endswith("\n1 1 64 128 01 01 3 x CURAND_STATUS_OUT_OF_RANGE\ndone\n")
    assert "helper_cuda.h belongs to NVIDIA's samples" in cell.notes and cell.stderr == ""
    cell = kernel.ok("!./s --launch --print")
    assert "never mind" in cell.stderr and cell.stdout.endswith("done\n")
    for option, place, words in (
        ("copy", "cudaMemcpy(", "cudaMemcpy failed with cudaErrorInvalidValue"),
        ("huge", "1ul << 50", "returned cudaErrorMemoryAllocation"),
        ("blas", "CUBLAS_STATUS", "returned CUBLAS_STATUS_INVALID_VALUE (7)"),
        ("launch", "2048", "k went wrong"),
        ("device=99", "findCudaDevice", "no device 99"),
    ):
        cell = kernel.fails("CudaError", f"!./s --{option}")
        assert cell.reply["evalue"].startswith(f"s.cu:{line_of(SAMPLE, place)}: "), cell
        assert words in cell.traceback and "done" not in cell.stdout and cell.stderr == ""


def test_a_real_helper_header_wins(start_kernel, tmp_path):
    (tmp_path / "inc").mkdir()
    (tmp_path / "inc" / "helper_cuda.h").write_text("#define REAL 1\n")
    (tmp_path / "helper_string.h").write_text("#define OWN 2\n")
    kernel = start_kernel(CPU | {"CPLUS_INCLUDE_PATH": str(tmp_path / "inc")})
    top = '#include <helper_cuda.h>\n#include "helper_string.h"\n#include <helper_timer.h>'
    cell = kernel.ok(program('StopWatchInterface *t; printf("%d", REAL + OWN);', top))
    assert cell.stdout == "3" and cell.notes.startswith("Note: helper_timer.h belongs")


@pytest.mark.slow
@pytest.mark.gpu
def test_removed_fields_beside_thrust_and_cub(nvcc_kernel):
    top = """#include <thrust/device_vector.h>
    #include <cub/iterator/tex_obj_input_iterator.cuh>"""
    body = """cudaDeviceProp p;
    cudaGetDeviceProperties(&p, 0);
    thrust::device_vector<int> rates(2, p.clockRate);
    printf("%d", rates[1] > 0);"""
    assert nvcc_kernel.ok(program(body, top)).stdout == "1"


@pytest.mark.slow
def test_nvcc_builds_the_helpers_and_the_fields(nvcc_kernel):
    top = "#include <helper_cuda.h>\n#include <cuda_occupancy.h>\n#include <cufft.h>"
    body = """cudaDeviceProp p = {};
    if (argc > 9) checkCudaErrors(cudaGetDeviceProperties(&p, findCudaDevice(0, NULL)));
    cudaOccDeviceProp limits(p);
    printf("%d %s", p.clockRate + limits.warpSize, _cudaGetErrorEnum(CUFFT_INVALID_PLAN));
    checkCudaErrors(CUFFT_EXEC_FAILED);"""
    code = "%%cu -Xcompiler -Wall\n" + program(body, top)
    cell = nvcc_kernel.fails("CudaError", code)
    assert (cell.stdout, cell.stderr) == ("0 CUFFT_INVALID_PLAN", "")
    assert cell.reply["evalue"].startswith(f"In[1]:{line_of(code, 'EXEC_FAILED')}: checkCuda")
    assert "exited with" not in cell.traceback


def test_an_uncast_allocation_is_shown_its_cast(host_kernel):
    body = "long *q = calloc(1, sizeof *q);\nvoid *v = q;\nk<<<1, 1>>>(v);"
    top = "#include <stdlib.h>\n__global__ void k(float *) {}"
    shown = host_kernel.fails("CompileError", program(body, top)).traceback
    assert "CUDA is C++" in shown and "(long *)calloc(...); (float *)pointer\n" in shown


def test_a_synchronisation_in_device_code_is_explained(host_kernel):
    top = """__device__ void step() { cudaDeviceSynchronize(); }
    __global__ void outer() { step(); }"""
    cell = host_kernel.fails("CompileError", program("outer<<<1, 1>>>();", top))
    assert cell.reply["evalue"].startswith("In[1]:2:")
    assert cell.traceback.count("CUDA 12 removed cudaDeviceSynchronize from device code") == 1
    assert cell.traceback.count("cudaStreamTailLaunch") == 1
