"""Inline PTX on the CPU device: what is refused, and what the checks find in what runs."""

import pytest
from client import line_of, program
from test_cpu_checks import assert_findings

SHARED = "__device__ unsigned at(const void *p) { return __cvta_generic_to_shared(p); }\n"


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ('"wgmma.fence.sync.aligned;"', "the PTX instruction wgmma.fence.sync.aligned;"),
        ('"add.u32 %0, %0, 1; add.odd.u32 %0, %0, 1;" : "+r"(*p)', "instruction add.odd.u32;"),
        ('"mov.u32 %0, %%clusterid.x;" : "=r"(*p)', "mov.u32 with the operand %clusterid.x;"),
    ],
)
def test_what_is_not_understood_is_refused_by_name_and_line(cpu_kernel, statement, words):
    top = f"""template <class T> __device__ void f(T *p) {{
    asm volatile({statement}); // HERE
}}
__global__ void k(int *p) {{ f(p); }}"""
    code = program("k<<<1, 1>>>(0);", top)
    traceback = cpu_kernel.fails("CompileError", code).traceback
    assert f"In[1]:{line_of(code, 'HERE')}: error: the CPU device does not support" in traceback
    assert f"{words} this needs a GPU" in traceback


def test_a_refusal_in_a_library_names_the_kernel(cpu_kernel):
    (cpu_kernel.folder / "library.h").write_text(
        '#pragma GCC system_header\n__device__ void f() { asm("barrier.cluster.arrive;"); }\n'
    )
    code = program("k<<<1, 1>>>();", '#include "library.h"\n__global__ void k() { f(); }')
    traceback = cpu_kernel.fails("CompileError", code).traceback
    assert f"In[1]:{line_of(code, '__global__')}: error:" in traceback
    assert "barrier.cluster.arrive, which this kernel reaches in library.h, line 2" in traceback


def test_translation_adds_no_warnings(cpu_kernel):
    code = """%%cu -std=c++20 -Xcompiler -Wall,-Wextra,-Werror
template <int N> constexpr __device__ int twice(int value, bool is_constant) {
    int doubled = 2 * N;
    if (!is_constant) asm("shl.b32 %0, %1, %2;" : "=r"(doubled) : "r"(value), "n"(N));
    return doubled;
}
__device__ unsigned lane(unsigned mask) {
    unsigned own, limit = 31;
    asm("idle: mov.u32 %0, %laneid; shfl.sync.idx.b32 %0, %0, 0, %1, %2;"
        : "=r"(own) : "r"(limit), "r"(mask));
    return own;
}
__global__ void k() {
    static_assert(twice<1>(0, true) == 2);
    printf("%d %u", twice<1>(21, false), lane(1));
}
int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }"""
    assert cpu_kernel.ok(code).stdout == "42 0"


def test_overruns_are_found_at_the_statement(cpu_kernel):
    code = (
        "%%cu -arch=sm_90\n"
        + SHARED
        + """__global__ void k(int *a) {
    __shared__ __align__(16) int tile[28];
    int t = threadIdx.x, v, w;
    if (t < 28) tile[t] = t;
    __syncthreads();
    asm volatile("ld.global.u32 %0, [%1+4];" : "=r"(v) : "l"(a + t)); //load
    asm volatile("ld.relaxed.gpu.u32 %0, [%1+4];" : "=r"(w) : "l"(a + t)); //relaxed
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" //matrix
                 : "=r"(w) : "r"(at(tile + 4 * t)));
    __syncthreads();
    if (t == 0) {
        asm("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(at(tile)), "l"(a + 32)); //source
        asm("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(at(tile + 28)), "l"(a)); //target
        asm("cp.async.wait_all;");
    }
    __syncthreads();
    asm volatile("st.global.u32 [%0+-4], %1;" ::"l"(a + t), "r"(v + w)); //store
}
int main() {
    int *a;
    cudaMalloc(&a, 128);
    cudaMemset(a, 0, 128);
    k<<<1, 32>>>(a);
    cudaDeviceSynchronize();
}"""
    )
    expected = {
        "load": ["out-of-bounds read", "thread (31,0,0)"],
        "relaxed": ["out-of-bounds read", "thread (31,0,0)"],
        "matrix": ["out-of-bounds read", "thread (7,0,0)", "tile"],
        "source": ["out-of-bounds read"],
        "target": ["out-of-bounds write", "tile"],
        "store": ["out-of-bounds write", "thread (0,0,0)"],
    }
    assert_findings(cpu_kernel.fails("CheckError", code), code, expected)


def test_missing_waits_are_races(cpu_kernel):
    code = (
        "%%cu -arch=sm_90\n"
        + SHARED
        + """__global__ void plain(int *a) {
    __shared__ int s[64];
    int t = threadIdx.x;
    asm volatile("st.shared.u32 [%0], %1;" ::"r"(at(s + t)), "r"(t + 1) : "memory"); //store
    a[t] = s[t / 2]; //early
}
__global__ void mbarrier(int *a) {
    __shared__ unsigned long long ready;
    __shared__ int box;
    if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(at(&ready)));
    __syncthreads();
    if (threadIdx.x == 0) {
        box = 5; //box
        asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(at(&ready)) : "memory");
    }
    if (threadIdx.x == 32) a[0] = box; //unawaited
}
__global__ void copy(int *a) {
    __shared__ int s[64];
    int t = threadIdx.x;
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(at(s + t)), "l"(a + t)); //copy
    asm volatile("cp.async.commit_group; cp.async.wait_group 1;");
    __syncthreads();
    a[64 + t] = s[63 - t]; //uncopied
}
__global__ void refill(int *a) {
    __shared__ int s[64];
    int t = threadIdx.x;
    s[t] = -1;
    __syncthreads();
    a[64 + t] = s[63 - t]; //reader
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(at(s + t)), "l"(a + t)); //refill
    __syncthreads();
    asm volatile("cp.async.wait_all;");
}
__global__ void stale(int *a) {
    __shared__ int s;
    s = -1;
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(at(&s)), "l"(a)); //own
    asm volatile("cp.async.wait_group 0;" ::: "memory");
    a[1] = s; //uncommitted
}
__global__ void twins(int *a) {
    __shared__ int s;
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(at(&s)), "l"(a));
    __syncthreads();
    asm volatile("cp.async.wait_all;");
    __syncthreads();
    a[64 + threadIdx.x] = s;
}
int main() {
    int *a;
    cudaMalloc(&a, 512);
    plain<<<1, 64>>>(a);
    mbarrier<<<1, 64>>>(a);
    copy<<<1, 64>>>(a);
    refill<<<1, 64>>>(a);
    stale<<<1, 1>>>(a);
    twins<<<1, 64>>>(a);
    cudaDeviceSynchronize();
}"""
    )
    expected = {
        "early": ["race in shared memory", "{store}"],
        "unawaited": ["race in shared memory", "{box}"],
        "uncopied": ["race in shared memory", "{copy}", "cp.async.wait_group"],
        "reader": ["race in shared memory", "{refill}"],
        "uncommitted": ["race in shared memory", "{own}"],
    }
    assert_findings(cpu_kernel.fails("CheckError", code), code, expected)


def test_misuse_stops_the_kernel(cpu_kernel):
    top = (
        SHARED
        + """__global__ void k(int which, int *a) {
    __shared__ __align__(16) int s[8];
    long long x, y;
    if (which == 0) asm volatile("ld.v2.u64 {%0, %1}, [%2+8];" : "=l"(x), "=l"(y) : "l"(a));
    if (which == 1) asm("cp.async.cg.shared.global [%0], [%1+4], 16;" ::"r"(at(s)), "l"(a));
    if (which == 2) asm volatile("st.shared.u32 [%0], 1;" ::"r"(at(a)));
    if (which == 3) asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(at(s)));
    if (which == 4) asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(*a));
    if (which == 5) asm volatile("bar.sync 1, 48;");
}"""
    )
    body = """for (int which = 0; which < 6; which++) {
        int *a;
        cudaMalloc(&a, 64);
        cudaMemset(a, 0, 64);
        k<<<1, 1>>>(which, a);
        puts(cudaGetErrorName(cudaDeviceSynchronize()));
        cudaDeviceReset();
    }"""
    cell = cpu_kernel.run("%%cu -arch=sm_90\n" + program(body, top))
    assert cell.stdout.split() == [
        *["cudaErrorMisalignedAddress"] * 2,
        "cudaErrorIllegalAddress",
        "cudaErrorLaunchFailure",
        *["cudaErrorIllegalInstruction"] * 2,
    ], cell


def test_shared_addresses_serve_in_live_cells(cpu_kernel):
    cpu_kernel.ok(
        """__device__ int swap(int *place, int value) {
    unsigned at = __cvta_generic_to_shared(place);
    asm volatile("atom.shared.exch.b32 %0, [%1], %0;" : "+r"(value) : "r"(at) : "memory");
    return value;
}"""
    )
    cell = cpu_kernel.ok(
        """__global__ void k() {
    __shared__ int fixed;
    extern __shared__ int dynamic[];
    fixed = 1, dynamic[1] = 2;
    int old = swap(&fixed, swap(dynamic + 1, 3));
    printf("%d %d %d\\n", old, fixed, dynamic[1]);
}
k<<<1, 1, 8>>>();
cudaDeviceSynchronize();"""
    )
    assert cell.stdout == "1 2 3\n"
