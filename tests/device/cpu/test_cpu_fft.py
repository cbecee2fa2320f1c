"""cuFFT on the CPU device, beyond what the recorded programs show."""

import pytest
from client import CPU, line_of, program

pytestmark = pytest.mark.slow

TOP = """#include <cufft.h>
    cufftHandle plan;
    template <class T> T *zeros(int count) {
        T *memory;
        cudaMalloc(&memory, count * sizeof(T));
        cudaMemset(memory, 0, count * sizeof(T));
        return memory;
    }"""

SUM_OF_FOUR = """#include <cufft.h>
cufftHandle plan;
cufftComplex *x;
cudaMallocManaged(&x, 4 * sizeof *x);
for (int i = 0; i < 4; i++) x[i] = {i + 1.0f, 0};
cufftPlan1d(&plan, 4, CUFFT_C2C, 1);
cufftExecC2C(plan, x, x, CUFFT_FORWARD);
cudaDeviceSynchronize();
printf("%g", x[0].x);"""


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("cufftExecC2C(plan, x, x, 0);", "the direction is 0"),
        ("cufftExecR2C(plan, (float *)x, x);", "made for CUFFT_C2C, so it runs with cufftExecC2C"),
        ("cufftPlan2d(&plan, 8, 0, CUFFT_C2C);", "a size is 0"),
        ("cufftDestroy(plan); cufftExecC2C(plan, x, x, 1);", "has been destroyed"),
    ],
)
def test_an_ignored_refusal_gets_a_warning_with_its_cause(cpu_kernel, call, words):
    code = program(f"auto x = zeros<float2>(8);\ncufftPlan1d(&plan, 8, CUFFT_C2C, 1);\n{call}", TOP)
    stderr = cpu_kernel.ok(code).stderr
    assert stderr.startswith(f"Warning: In[1]:{line_of(code, call)}: ") and words in stderr


def test_bad_data_is_found_at_the_call(cpu_kernel):
    body = """float2 host[8] = {};
        cufftPlan1d(&plan, 8, CUFFT_R2C, 1);
        cufftExecR2C(plan, zeros<float>(8), host);
        cufftExecR2C(plan, zeros<float>(8), zeros<float2>(4));
        cufftExecR2C(plan, zeros<float>(8), NULL);
        float *unpadded = zeros<float>(8);
        cufftExecR2C(plan, unpadded, (float2 *)unpadded);"""
    code = program(body, TOP)
    traceback = cpu_kernel.fails("CheckError", code).traceback
    for mark in ["host);", "zeros<float2>(4)", "(float2 *)"]:
        assert f"In[1]:{line_of(code, mark)}: " in traceback
    assert f"In[1]:{line_of(code, 'NULL')}: write through a null pointer" in traceback
    assert traceback.count("n / 2 + 1") == 2


@pytest.mark.parametrize(
    "use",
    [
        "cufftPlan1d(&plan, n, CUFFT_C2C, 1); cufftExecC2C(plan, x, x, 1);",
        "cublasHandle_t blas; cublasCreate(&blas); cublasScnrm2(blas, n, x, 1, &host->x);",
    ],
)
@pytest.mark.parametrize("n", [64, 65536])
def test_input_that_a_short_copy_filled(cpu_kernel, use, n):
    body = f"""const int n = {n};
        static float2 host[n], *x;
        cudaMalloc(&x, sizeof host);
        cudaMemcpy(x, host, n, cudaMemcpyHostToDevice);
        {use}"""
    code = program(body, "#include <cublas_v2.h>\n" + TOP)
    stderr = cpu_kernel.ok(code).stderr
    assert stderr.startswith(f"Warning: In[1]:{line_of(code, use)}: ")
    assert f"filled only the first {n} bytes" in stderr.replace(",", "")


def test_padding_need_not_have_been_written(cpu_kernel):
    body = """float *rows, *unwritten;
        cudaMalloc(&rows, 4 * 10 * sizeof(float));
        cudaMalloc(&unwritten, 4 * 10 * sizeof(float));
        cudaMemset2D(rows, 10 * sizeof(float), 0, 8 * sizeof(float), 4);
        cufftPlan2d(&plan, 4, 8, CUFFT_R2C);
        cufftExecR2C(plan, rows, (float2 *)rows);
        cufftExecR2C(plan, unwritten, (float2 *)rows);"""
    code = "%%cu --check\n" + program(body, TOP)
    traceback = cpu_kernel.fails("CheckError", code).traceback
    assert f"In[1]:{line_of(code, 'plan, unwritten')}: " in traceback
    assert f"In[1]:{line_of(code, 'plan, rows')}: " not in traceback


def test_a_transform_has_to_be_waited_for(cpu_kernel):
    cell = cpu_kernel.ok(SUM_OF_FOUR.replace("cudaDeviceSynchronize();", ""))
    assert cell.stdout == "10" and "without having waited" in cell.stderr


def test_a_long_prime_length_keeps_double_precision(cpu_kernel):
    body = """const int n = 1000003, tone = 765432;
        double2 *x;
        cudaMallocManaged(&x, n * sizeof *x);
        for (long i = 0; i < n; i++) sincos(2 * M_PI * (i * tone % n) / n, &x[i].y, &x[i].x);
        cufftPlan1d(&plan, n, CUFFT_Z2Z, 1);
        cufftExecZ2Z(plan, x, x, CUFFT_FORWARD);
        cudaDeviceSynchronize();
        double worst = 0;
        x[tone].x -= n;
        for (int i = 0; i < n; i++) worst = fmax(worst, cuCabs(x[i]));
        printf("%g", worst / n);"""
    assert float(cpu_kernel.ok(program(body, TOP)).stdout) < 1e-14


def test_a_plan_lasts_in_a_live_notebook(cpu_kernel):
    cpu_kernel.ok("%live on")
    assert cpu_kernel.ok(SUM_OF_FOUR).stdout == "10"
    cell = cpu_kernel.ok("cufftExecC2C(plan, x, x, 1);\ncudaDeviceSynchronize();\nx[2].x")
    assert (cell.result, cell.stderr) == ("12", "")


def test_without_eigen_only_a_transform_fails_and_installing_it_is_enough(start_kernel):
    without = start_kernel(CPU | {"JUPYTER_CUDA_EIGEN": "none"})
    traceback = without.fails("CudaError", SUM_OF_FOUR).traceback
    assert f"In[1]:{line_of(SUM_OF_FOUR, 'ExecC2C')}" in traceback and "libeigen3-dev" in traceback
    assert without.ok("%%cu -lcufft\n" + program('printf("unused");')).stdout == "unused"
    assert start_kernel(CPU).ok(SUM_OF_FOUR).stdout == "10"


def test_the_extended_api_is_refused_by_name(cpu_kernel):
    assert cpu_kernel.ok(SUM_OF_FOUR.replace("cufft.h", "cufftXt.h")).stdout == "10"
    code = program("cufftXtSetGPUs(1, 0, 0);", "#include <cufftXt.h>")
    assert "this part of cuFFT (cufftXtSetGPUs)" in cpu_kernel.fails("CompileError", code).traceback
