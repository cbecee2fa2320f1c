"""The CPU device's back end: its two passes, nvcc's options, several files, and its messages."""

import re

import pytest
from client import CPU, DATA, cli, line_of, program


@pytest.mark.slow
def test_options_reach_both_passes(cpu_kernel):
    (cpu_kernel.folder / "my headers").mkdir()
    (cpu_kernel.folder / "my headers" / "a.h").write_text("#define FROM_PATH 3\n")
    (cpu_kernel.folder / "first.h").write_text("#define FIRST 4\n")
    cell = cpu_kernel.ok(
        '%%cu -arch=sm_86 -DN=1,M=2 -I "my headers" -include first.h -std=c++20 -O2 -lm -lcudart '
        """-Xcompiler -Wall,-Werror,-DEXTRA=5 --fmad=false
#include <a.h>
__host__ __device__ void show(float x) {
#ifdef __CUDA_ARCH__
    printf("%d ", __CUDA_ARCH__);
#endif
    printf("%d%d%d%d%d %ld %g\\n", N, M, FROM_PATH, FIRST, EXTRA, __cplusplus, x * x - 1.0002f);
}
__global__ void k(float x, int unused) { for (int i = 0; i < blockDim.x; i++) show(x); }
int main() {
    cudaDeviceProp p;
    k<<<1, 1>>>(1.0001f, 0);
    cudaDeviceSynchronize();
    show(1.0001f);
    cudaGetDeviceProperties(&p, 0);
    printf("%s %d.%d %d\\n", p.name, p.major, p.minor, p.maxThreadsPerMultiProcessor);
}"""
    )
    assert cell.stdout == "860 12345 202002 0\n12345 202002 0\njupyter-cuda CPU device 8.6 1536\n"


@pytest.mark.slow
def test_the_oldest_standard_builds():
    source = DATA / "programs" / "groups.cu"
    done = cli("run", "-std=c++11", source, env=CPU)
    assert done.stdout == source.with_suffix(".out").read_text(), done.stderr


def test_device_code_links_across_files_beside_c_and_cpp(tmp_path):
    sources = {
        "shared.cuh": """extern __constant__ int scale;
extern __managed__ int total;
struct Box { int v; __device__ Box(int); __device__ int get() const; };
__device__ int arch();
__global__ void child(int);
template <class T> __global__ void both(T v) {
    __shared__ T s[2]; s[threadIdx.x] = v; __syncthreads(); atomicAdd(&total, s[1]);
}
static __device__ int own = OWN;
static __global__ void showOwn() { printf("own %d\\n", own); }
""",
        "main.cu": """#define OWN 1
#include "shared.cuh"
extern "C" int from_c(void);
int from_cpp(), from_other();
__global__ void parent() {
    child<<<1, 1, 0, cudaStreamTailLaunch>>>(0);
    child<<<1, 1>>>(Box(2).get());
    printf("parent %d\\n", arch());
}
int main() {
    int three = from_c();
    cudaMemcpyToSymbol(scale, &three, sizeof three);
    parent<<<1, 1>>>();
    showOwn<<<1, 1>>>();
    both<<<1, 2>>>(10);
    from_other();
    printf("%d %d\\n", from_cpp(), total);
}
""",
        "other.cu": """#define OWN 2
#include "shared.cuh"
__constant__ int scale;
__managed__ int total = 1;
__device__ Box::Box(int x) : v(x) {}
__device__ int Box::get() const { return v * scale; }
__device__ int arch() {
#ifdef __CUDA_ARCH__
    return __CUDA_ARCH__;
#endif
    return 0;
}
__global__ void child(int v) { printf("child %d\\n", v); if (v > 5) child<<<1, 1>>>(v - 1); }
int from_other() { showOwn<<<1, 1>>>(); both<<<1, 2>>>(100); return cudaDeviceSynchronize(); }
""",
        "plain.c": """#include <cuda_runtime.h>
int from_c(void) { int new = 0; cudaGetDeviceCount(&new); return 3 * new; }
""",
        "plain.cpp": """#include <cuda_runtime.h>
int from_cpp() { float *p; return cudaMalloc(&p, 4) + 8; }
""",
    }
    for name, text in sources.items():
        (tmp_path / name).write_text(text)
    done = cli("run", *list(sources)[1:], "-rdc=true", env=CPU, cwd=tmp_path)
    expected = "parent 750\nchild 6\nchild 5\nchild 0\nown 1\nown 2\n8 221\n"
    assert done.stdout == expected, done.stderr


@pytest.mark.slow
def test_objects_and_shared_libraries_link_and_run(cpu_kernel):
    (cpu_kernel.folder / "part.cu").write_text("""__constant__ int scale = 2;
__global__ void k(int *p) {
    __shared__ int s[4];
    s[threadIdx.x] = threadIdx.x * scale;
    __syncthreads();
    atomicAdd(p, s[3 - threadIdx.x]);
}
int total() {
    int *p; cudaMallocManaged(&p, 4); *p = 0; k<<<2, 4>>>(p); cudaDeviceSynchronize(); return *p;
}
""")
    (cpu_kernel.folder / "main.cu").write_text(program('printf("%d ", total());', "int total();"))
    cell = cpu_kernel.ok("""!nvcc -c part.cu -Xcompiler -fPIC && nvcc -shared part.o -o libpart.so
!nvcc main.cu part.o -o joined && ./joined
!nvcc main.cu -L. -lpart -Xlinker -rpath=. -o loading && ./loading""")
    assert cell.stdout.split() == ["24", "24"]


def test_errors_point_at_the_cell_and_show_nothing_of_the_device(cpu_kernel):
    code = """template <class T> __global__ void k(T *p) {
    __shared__ int s[4]; s[0] = missing;
    atomicAdd(p, p);
}
int main() {
    long *p;
    k<<<1, "two">>>(p);
    k<<<1, 1>>>(p, 1);
    cudaMalloc(p);
}"""
    cell = cpu_kernel.fails("CompileError", code)
    lines = re.findall(r"In\[1\]:(\d+):\d+: error: ", cell.traceback)
    assert set(lines) == {"2", "3", "7", "8", "9"}, cell
    assert "In[1]:2:33: error: 'missing'" in cell.traceback
    for noise in ["jc_", "lambda", "/runtime/", "cuda_runtime"]:
        assert noise not in cell.traceback


@pytest.mark.slow
def test_a_warning_is_shown_once(cpu_kernel):
    cell = cpu_kernel.ok(
        """__device__ int silent() { printf("x"); }
__global__ void k() { silent(); printf("y"); }
int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }"""
    )
    assert cell.stdout == "xy"
    assert cell.shown.count("no return statement") == 1


KERNEL = "__global__ void k(int *p) {{ {} }}\nint main() {{ k<<<1, 1>>>(0); }}"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("#include <cufftw.h>\nint main() {}", "this part of cuFFT"),
        ("#include <cudnn.h>\nint main() {}", "cuDNN"),
        (
            "#include <cuda.h>\nint main() { CUdevice d; cuInit(0); cuDeviceGet(&d, 0); }",
            "driver API",
        ),
        ("int main() { cudaIpcMemHandle_t h; cudaIpcGetMemHandle(&h, 0); }", "between processes"),
    ],
)
def test_what_needs_a_gpu_gets_one_message(cpu_kernel, code, words):
    cell = cpu_kernel.fails("CompileError", code)
    (error,) = [
        line for line in cell.traceback.splitlines() if "error" in line and "In[1]:" in line
    ]
    assert words in error
    assert error.endswith("this needs a GPU")
    assert f"In[1]:{2 if 'driver' in words else 1}:" in error


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("int n = 1; " + KERNEL.format("*p = n;"), "'n' is a host variable"),
        (KERNEL.format("__shared__ int s[20000]; *p = s[*p];"), "80000 bytes of __shared__"),
        ("__device__ int f(); " + KERNEL.format("*p = f();"), "undefined reference to 'f()'"),
        ("__global__ void k() {} int main() { k<<<1, 1>>(); }", "kernel<<<blocks, threads>>>"),
    ],
)
def test_what_a_gpu_would_refuse_is_refused(cpu_kernel, code, words):
    traceback = cpu_kernel.fails("CompileError", code).traceback
    assert traceback.count(words) == 1, traceback
    assert "In[1]:1:" in traceback


def test_lambdas_in_main_reach_kernels(cpu_kernel):
    top = "template <class F> __global__ void each(F f) { f(threadIdx.x); }"
    body = """int base = 5;
    each<<<1, 2>>>([=] __device__(int i) { printf("%d ", base + i); });
    cudaDeviceSynchronize();"""
    assert cpu_kernel.ok("%%cu --extended-lambda\n" + program(body, top)).stdout == "5 6 "


@pytest.mark.slow
def test_memory_is_reused_and_fits_a_limited_address_space(cpu_kernel):
    cell = cpu_kernel.ok(
        """#include <sys/resource.h>
__global__ void k(char *p, size_t last) { p[0] = p[last] = 1; __syncthreads(); }
int main() {
    rlimit limit = {4ul << 30, 4ul << 30};
    setrlimit(RLIMIT_AS, &limit);
    char *kept[4] = {};
    for (int i = 0; i < 400; i++) {
        size_t size = (1 + i * 37 % 61) << 20;
        cudaFree(kept[i * 7 % 4]);
        cudaMalloc(&kept[i * 7 % 4], size);
        k<<<1, 2>>>(kept[i * 7 % 4], size - 1);
    }
    puts(cudaGetErrorName(cudaGetLastError()));
}"""
    )
    assert cell.stdout == "cudaSuccess\n"


def test_ptx_that_no_kernel_reaches_is_harmless(cpu_kernel):
    top = '__device__ void fence() { asm("wgmma.fence.sync.aligned;"); }'
    assert cpu_kernel.ok(program('puts("ran");', top)).stdout == "ran\n"


def test_misspelt_launches_fail_when_they_run(cpu_kernel):
    code = """__global__ void k() {}
void plain() {}
int main() {
    k();
    plain<<<1, 1>>>();
}"""
    traceback = cpu_kernel.fails("CudaError", code).traceback
    assert f"In[1]:{line_of(code, 'k();')}" in traceback
    assert "is launched with <<<" in traceback
    assert "not a __global__ function" in traceback


@pytest.mark.slow
def test_device_output_waits_for_a_synchronisation_and_comes_in_block_order(cpu_kernel):
    top = '__global__ void k() { if (threadIdx.x == 0) printf("%d ", blockIdx.x); }'
    cell = cpu_kernel.ok(
        program('k<<<200, 64>>>(); printf("host "); cudaDeviceSynchronize();', top)
    )
    assert cell.stdout.split() == ["host", *map(str, range(200))]


@pytest.mark.slow
def test_host_threads_launch_side_by_side(cpu_kernel):
    cell = cpu_kernel.ok(
        """#include <thread>
#include <vector>
__global__ void add(int *p) { __shared__ int one; one = 1; __syncthreads(); atomicAdd(p, one); }
int main() {
    std::vector<std::thread> threads;
    int totals[4];
    for (int &total : totals) threads.emplace_back([&total] {
        int *p;
        cudaMalloc(&p, 4);
        cudaMemset(p, 0, 4);
        for (int i = 0; i < 200; i++) add<<<4, 8, 0, cudaStreamPerThread>>>(p);
        cudaMemcpy(&total, p, 4, cudaMemcpyDeviceToHost);
        cudaFree(p);
    });
    for (auto &thread : threads) thread.join();
    for (int total : totals) printf("%d ", total);
}"""
    )
    assert cell.stdout == "6400 " * 4
