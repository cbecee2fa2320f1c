"""Guard bytes, libraries' statuses and the further runs of --check on a GPU."""

import pytest
from client import DATA, line_of, program

OVERRUN = "__global__ void ones(int *a) { a[threadIdx.x] = 1; }\n"
GUARD_WARNING = "wrote past the end of this allocation"

HOST_LIBRARY_CALLS = """#include <curand.h>
curandGenerator_t g;
float v[4];
curandCreateGeneratorHost(&g, CURAND_RNG_PSEUDO_DEFAULT);
curandGenerateNormal(g, v, 4, 100, 0.001f);
curandGenerateNormal(g, v, 3, 0, 1); // alone
curandStatus_t unread = curandGenerateNormal(g, v, 3, 0, 1); // unread
curandStatus_t status =
    curandGenerateNormal(g, v, 3, 0, 1);
if (curandGenerateNormal(g, v, 3, 0, 1) != CURAND_STATUS_SUCCESS) printf("%d ", status);
(void)curandGenerateNormal(g, v, 3, 0, 1);
for (int i = 0; i < 1000; i++) curandGenerateNormal(g, v, 3, 0, 1); // loop
printf("%.0f\\n", v[3]);"""


@pytest.mark.parametrize("start", ["", "%live on"])
def test_only_a_status_that_is_plainly_ignored_gets_a_warning(host_kernel, start):
    """A generator on the host needs no GPU, and has floating-point arguments to pass on."""
    host_kernel.ok(start)
    cell = host_kernel.ok(HOST_LIBRARY_CALLS)
    warned = [line for line in cell.stderr.splitlines() if line.startswith("Warning: ")]
    assert [line.split(": ")[1] for line in warned] == [
        f"{cell.label}:{line_of(HOST_LIBRARY_CALLS, mark)}"
        for mark in ("// alone", "// unread", "// loop")
    ]
    assert cell.stdout == "105 100\n"
    assert cell.notes.count("CURAND_STATUS_LENGTH_NOT_MULTIPLE") == 3


@pytest.mark.nvcc
def test_results_that_are_no_status_pass_untouched(nvcc_kernel):
    cell = nvcc_kernel.ok("""#include <cublas_v2.h>
#include <cusparse.h>
cusparseMatDescr_t matrix;
cusparseCreateMatDescr(&matrix);
cusparseSetMatIndexBase(matrix, CUSPARSE_INDEX_BASE_ONE);
cusparseGetMatIndexBase(matrix);
cublasGetCudartVersion();
puts(cublasGetStatusName(CUBLAS_STATUS_ALLOC_FAILED));""")
    assert (cell.stdout, cell.remarks) == ("CUBLAS_STATUS_ALLOC_FAILED\n", "")


@pytest.mark.gpu
@pytest.mark.parametrize("ending", ["", "cudaFree(a);", "cudaDeviceReset();", "exit(0);"])
def test_a_guard_is_read_however_the_memory_goes(nvcc_kernel, ending):
    code = program(f"int *a; cudaMalloc(&a, 100);\nones<<<1, 26>>>(a); {ending}", OVERRUN)
    cell = nvcc_kernel.ok(code)
    assert f"{cell.label}:{line_of(code, 'cudaMalloc')}: something {GUARD_WARNING}" in cell.stderr
    assert "offset 100 on" in cell.stderr and cell.stderr.count("Warning") == 1
    assert not nvcc_kernel.ok(code.replace("26", "25")).stderr
    assert not nvcc_kernel.ok("%%cu --no-check\n" + code).stderr


@pytest.mark.gpu
def test_a_guard_copied_into_another_is_noticed(nvcc_kernel):
    top = "__global__ void copy(const char *a, char *b) { b[threadIdx.x] = a[threadIdx.x]; }"
    body = "char *a, *b; cudaMalloc(&a, 33);\ncudaMalloc(&b, 33); copy<<<1, 64>>>(a, b);"
    cell = nvcc_kernel.ok(program(body, top))
    assert f"{cell.label}:5: something" in cell.stderr and cell.stderr.count("Warning") == 1


@pytest.mark.gpu
def test_a_live_cell_is_told_of_its_own_overrun(nvcc_kernel):
    nvcc_kernel.ok("%live on")
    made = nvcc_kernel.ok(OVERRUN + "int *a;\ncudaMalloc(&a, 128);")
    warning = nvcc_kernel.ok("ones<<<1, 33>>>(a);").stderr
    assert f"{made.label}:3: something {GUARD_WARNING}" in warning
    assert not nvcc_kernel.ok("ones<<<1, 32>>>(a);").stderr
    nvcc_kernel.fails("CudaError", "cudaMemset(a, 0, 132);")


@pytest.mark.gpu
def test_guards_show_neither_in_a_profile_nor_to_a_sanitizer_in_the_shell(nvcc_kernel):
    code = program("int *a; cudaMalloc(&a, 100); ones<<<1, 26>>>(a); cudaFree(a);", OVERRUN)
    table = nvcc_kernel.ok("%%cu --profile\n" + code).displays
    assert "ones" in table and ", 0 ns in copies" in table
    nvcc_kernel.ok("%%writefile over.cu\n" + code)
    cell = nvcc_kernel.run("!nvcc over.cu -o over && compute-sanitizer ./over")
    assert "Invalid __global__ write" in cell.stdout, cell
    assert GUARD_WARNING in nvcc_kernel.ok("!./over").stderr


@pytest.mark.gpu
def test_check_says_what_it_could_not_check_and_falls_back_on_initcheck(nvcc_kernel):
    top = """__global__ void k(int *a) { int lane; asm("mov.u32 %0, %%pm0;" : "=r"(lane));
    a[1] = a[0] + lane; } // BUG"""
    code = "%%cu --check\n" + program("int *a; cudaMalloc(&a, 8); k<<<1, 1>>>(a);", top)
    cell = nvcc_kernel.fails("CheckError", code)
    assert f"{cell.label}:{line_of(code, 'BUG')}: read of uninitialized" in cell.traceback
    assert "could not look for missing waits" in cell.notes and "PTX instruction" in cell.notes


@pytest.mark.gpu
def test_check_samples_a_program_that_is_too_large(nvcc_kernel):
    code = (DATA / "mistakes" / "managed_read_too_soon.cu").read_text()
    busy = """__global__ void busy(const int *a, int *b) {
    int sum = 0;
    for (int i = 0; i < 2048; i++) sum += a[(threadIdx.x + i) % 1024];
    b[blockIdx.x * 256 + threadIdx.x] = sum;
}
int main() {
    int *x, *y;
    cudaMalloc(&x, 4096); cudaMemset(x, 0, 4096); cudaMalloc(&y, 1 << 20);
    busy<<<1024, 256>>>(x, y);"""
    cell = nvcc_kernel.fails("CheckError", "%%cu --check\n" + code.replace("int main() {", busy))
    assert "without having waited" in cell.traceback and "only a sample" in cell.notes


@pytest.mark.gpu
def test_memory_that_was_freed_unseen_has_no_guard(nvcc_kernel):
    cell = nvcc_kernel.ok("""#include <cuda.h>
int *a;
CUdeviceptr larger;
cudaMalloc(&a, 100);
cuMemFree((CUdeviceptr)a);
cuMemAlloc(&larger, 600);
cudaMemset((void *)larger, 1, 600);
printf("%d\\n", larger == (CUdeviceptr)a);""")
    assert (cell.stdout, cell.remarks) == ("1\n", "")
