"""cuBLAS, cuRAND and Thrust on the CPU device, beyond what the recorded programs show."""

import pytest
from client import CPU, line_of, program

pytestmark = pytest.mark.slow

BLAS = """#include <cublas_v2.h>
    cublasHandle_t handle;
    const cublasOperation_t PLAIN = CUBLAS_OP_N;
    float one = 1, zero = 0;
    float *matrix(int count) {
        float *memory;
        cudaMalloc(&memory, count * sizeof(float));
        return memory;
    }"""

PRODUCTS = """#include <complex>
#include <cublas_v2.h>
#include <dlfcn.h>
#include <stdio.h>
const int M = 517, N = 67, K = 530;

template <class Number, class Element, class Gemm> int mistakes(Gemm gemm, Number unit) {
    Number *a, alpha = 2, beta = -1;
    cudaMallocManaged(&a, (M * K + K * N + M * N) * sizeof *a);
    Number *b = a + M * K, *c = b + K * N;
    for (int i = 0; i < M * K + K * N + M * N; i++) a[i] = Number(i % 7) - unit * Number(i % 11);
    static Number expected[M * N];
    for (int i = 0; i < M * N; i += 29) {
        expected[i] = beta * c[i];
        for (int k = 0; k < K; k++) expected[i] += alpha * a[i % M * K + k] * b[i / M * K + k];
    }
    cublasHandle_t handle;
    cublasCreate(&handle);
    gemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, M, N, K, (Element *)&alpha, (Element *)a, K,
         (Element *)b, K, (Element *)&beta, (Element *)c, M);
    cudaDeviceSynchronize();
    int count = 0;
    for (int i = 0; i < M * N; i += 29) count += c[i] != expected[i];
    return count;
}

int main() {
    printf("%d ", mistakes<float, float>(cublasSgemm, 1));
    printf("%d ", mistakes<std::complex<double>, cuDoubleComplex>(cublasZgemm, {0, 1}));
    printf("%d ", dlopen("libopenblas.so.0", RTLD_NOW | RTLD_NOLOAD) != NULL);
    printf("%d", dlopen("libopenblas.so.0", RTLD_NOW) != NULL);
}
"""


def blas_program(body):
    return program("cublasCreate(&handle);\n" + body, BLAS)


@pytest.mark.parametrize("library", ["", "none"])
def test_large_products_with_and_without_openblas(start_kernel, library):
    cell = start_kernel(CPU | {"JUPYTER_CUDA_BLAS": library}).ok(PRODUCTS)
    real, complex_, used, installed = cell.stdout.split()
    assert (real, complex_) == ("0", "0")
    assert used == ("0" if library else installed)


def test_band_routines_agree_with_each_other_across_blocks(cpu_kernel):
    code = blas_program(
        """const int n = 1300, k = 2;
        float *band, *x, *y, *z, minus_one = -1, residue;
        for (float **memory : {&band, &x, &y, &z}) cudaMallocManaged(memory, 3 * n * sizeof(float));
        for (int i = 0; i < 3 * n; i++) band[i] = i % 3 == 1 ? 0 : 1, x[i] = i % 5;
        const cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
        cublasSsbmv(handle, lower, n, k, &one, band, 3, x, 1, &zero, z, 1);
        cublasSgbmv(handle, PLAIN, n, n, k, 0, &one, band, 3, x, 1, &zero, y, 1);
        cublasStbsv(handle, lower, PLAIN, CUBLAS_DIAG_NON_UNIT, n, k, band, 3, y, 1);
        cublasSaxpy(handle, n, &minus_one, x, 1, y, 1);
        cublasSasum(handle, n, y, 1, &residue);
        int mistakes = 0;
        for (int i = k; i < n - k; i++) mistakes += z[i] != x[i - k] + x[i] + x[i + k];
        printf("%g %d", residue, mistakes);"""
    )
    assert cpu_kernel.ok(code).stdout == "0 0"


def test_refused_blas_call_gets_a_note_with_the_cause(cpu_kernel):
    code = blas_program(
        """float *a = matrix(16);
        int status = cublasSgemm(handle, PLAIN, PLAIN, 4, 4, 4, &one, a, 3, a, 4, &zero, a, 4);
        printf("%d %d", status, cublasSscal(NULL, 4, &one, a, 1));"""
    )
    cell = cpu_kernel.ok(code)
    assert cell.stdout == "7 1"
    assert f"In[1]:{line_of(code, 'cublasSgemm')}" in cell.notes
    assert "the leading dimension of A is 3, but its columns hold 4 elements" in cell.notes
    assert "cublasSscal returned CUBLAS_STATUS_NOT_INITIALIZED" in cell.notes


def test_bad_operands_of_libraries_are_found_at_the_call(cpu_kernel):
    code = "#include <curand.h>\n" + blas_program(
        """float host[16] = {}, *a = matrix(16), *small = matrix(15);
        cublasSaxpy(handle, 16, &one, host, 1, a, 1);
        cublasSgemm(handle, PLAIN, PLAIN, 4, 4, 4, &one, a, 4, a, 4, &zero, small, 4);
        curandGenerator_t generator;
        curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
        curandGenerateUniform(generator, a, 17);"""
    )
    cell = cpu_kernel.fails("CheckError", code)
    for call in ["cublasSaxpy", "cublasSgemm", "curandGenerateUniform"]:
        assert f"In[1]:{line_of(code, call)}: " in cell.traceback
    assert cell.traceback.count("This call's sizes count elements") == 2
    assert "Sizes are in bytes" not in cell.traceback


def test_only_elements_that_blas_reads_must_have_been_written(cpu_kernel):
    code = "%%cu --check\n" + blas_program(
        """float values[] = {1, 2, 3, 4}, sum, *padded = matrix(8), *c = matrix(4);
        float *triangle = matrix(4), *unwritten = matrix(4);
        cublasSetMatrix(2, 2, sizeof(float), values, 2, padded, 4);
        cublasSetVector(1, sizeof(float), values, 1, triangle + 1, 1);
        cublasSgemm(handle, PLAIN, PLAIN, 2, 2, 2, &one, padded, 4, padded, 4, &zero, c, 2);
        cublasStrsv(handle, CUBLAS_FILL_MODE_LOWER, PLAIN, CUBLAS_DIAG_UNIT, 2, triangle, 2, c, 1);
        cublasSasum(handle, 4, c, 1, &sum);
        printf("%g", sum);
        cublasSdot(handle, 2, padded, 4, unwritten, 1, &sum);"""
    )
    cell = cpu_kernel.fails("CheckError", code)
    assert cell.stdout == "47"
    assert cell.reply["evalue"].startswith(f"In[1]:{line_of(code, 'cublasSdot')}: read of uninit")
    assert "cublasSgemm" not in cell.traceback and "cublasStrsv" not in cell.traceback


def test_skipping_ahead_equals_drawing(cpu_kernel):
    top = """#include <curand_kernel.h>
        template <class State> __global__ void compare() {
            State drawn, skipped;
            curand_init(7, 3, 0, &drawn);
            int mistakes = 0;
            for (int offset = 0; offset < 3000; offset++) {
                curand_init(7, 3, offset / 3, &skipped);
                skipahead(offset - offset / 3, &skipped);
                mistakes += curand(&skipped) != curand(&drawn);
            }
            printf("%d ", mistakes);
        }"""
    body = """compare<curandState><<<1, 1>>>();
        compare<curandStateMRG32k3a><<<1, 1>>>();
        compare<curandStatePhilox4_32_10_t><<<1, 1>>>();
        cudaDeviceSynchronize();"""
    assert cpu_kernel.ok(program(body, top)).stdout == "0 0 0 "


@pytest.mark.parametrize(
    ("ename", "body", "named"),
    [
        ("CudaError", "curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_MTGP32);", "MTGP32"),
        ("CudaError", "draw<<<1, 1>>>(); cudaDeviceSynchronize();", "curand_poisson"),
        ("CompileError", "curandGeneratePoisson(generator, NULL, 4, 2);", "curandGeneratePoisson"),
    ],
)
def test_numbers_that_cannot_be_matched_are_refused(cpu_kernel, ename, body, named):
    top = """#include <curand_kernel.h>
        curandGenerator_t generator;
        __global__ void draw() {
            curandState state;
            curand_init(1, 0, 0, &state);
            printf("%u", curand_poisson(&state, 100));
        }"""
    cell = cpu_kernel.fails(ename, program(body, top))
    assert cell.stdout == ""
    assert named in cell.traceback and "GPU" in cell.traceback


def test_sobol_says_how_to_get_its_table_and_finds_it_in_a_live_notebook(cpu_kernel):
    first_points = """curandGenerator_t sobol;
        unsigned words[3];
        curandCreateGeneratorHost(&sobol, CURAND_RNG_QUASI_SOBOL32);
        curandGenerate(sobol, words, 3);
        printf("%x", words[2]);"""
    unlinked = program(first_points, "#include <curand_kernel.h>")
    assert "add -lcurand" in cpu_kernel.fails("CudaError", unlinked).traceback
    cpu_kernel.ok("%live on")
    assert cpu_kernel.ok(first_points).stdout == "c0000000"


def test_kernels_on_thrust_vectors_are_checked_and_lambdas_are_not_blamed(cpu_kernel):
    code = """%%cu --check --extended-lambda
        #include <stdio.h>
        #include <thrust/device_vector.h>
        __global__ void shift(int *values) {
            values[threadIdx.x + 1] += 1;
        }
        int main() {
            thrust::device_vector<int> values(32, 2);
            thrust::transform(values.begin(), values.end(), values.begin(),
                              [] __device__ (int value) { return 3 * value; });
            shift<<<1, 32>>>(thrust::raw_pointer_cast(values.data()));
            int *raw = values.data().get(), two[] = {100, 200};
            printf("%d", thrust::reduce(thrust::cuda::par.on(0), raw, raw + 32) +
                         thrust::reduce(thrust::seq, two, two + 2));
        }"""
    cell = cpu_kernel.fails("CheckError", code)
    assert cell.stdout == "523"
    assert cell.reply["evalue"].startswith(f"In[1]:{line_of(code, '+= 1')}:")
    assert f"In[1]:{line_of(code, 'values(32, 2)')}" in cell.traceback
    assert "never" not in cell.traceback
