"""What the CPU device's checks find, and how they say it."""

import re

import pytest
from client import DATA, line_of


def paragraphs(cell):
    """Each finding's text, by the line that it starts with."""
    found = re.split(r"^(?:CheckError: )?(?=In\[\d+\]:\d+: )", cell.traceback, flags=re.M)[1:]
    return {int(re.match(r"In\[\d+\]:(\d+)", text)[1]): text for text in found}


def assert_findings(cell, code, expected):
    """`expected` maps a mark in `code` to texts, in which {mark} stands for that line's place."""
    places = {mark: f"{cell.label}:{line_of(code, '//' + mark)}" for mark in marks_of(code)}
    found = paragraphs(cell)
    assert set(found) == {line_of(code, "//" + mark) for mark in expected}, cell
    for mark, texts in expected.items():
        for text in texts:
            assert text.format(**places) in found[line_of(code, "//" + mark)], cell


def marks_of(code):
    return re.findall(r"//(\w+)$", code, flags=re.M)


@pytest.mark.parametrize(
    ("name", "ename", "words"),
    [
        ("device_deref", "CheckError", "device pointer used on the host"),
        ("global_oob", "CheckError", "thread (232,0,0) of block (3,0,0)"),
        ("host_pointer", "CheckError", "host pointer used on the device"),
        ("missing_sync", "CheckError", "race in shared memory"),
        ("shared_oob", "CheckError", "element 128, and they run from 0 to 127"),
        ("too_many_threads", "CudaError", "2000 threads per block"),
    ],
)
def test_planted_fault_is_reported_at_its_line(cpu_kernel, name, ename, words):
    code = (DATA / "faults" / f"{name}.cu").read_text()
    cell = cpu_kernel.fails(ename, code)
    assert re.search(rf"In\[1\]:{line_of(code, '// BUG')}\b", cell.traceback), cell
    assert words in cell.traceback


def test_overruns_name_their_allocation_and_harm_nothing(cpu_kernel):
    code = """__device__ int table[4]; //table
__global__ void k(int *a, int *gone, int *managed) {
    extern __shared__ int dynamic[];
    int t = threadIdx.x, *own = (int *)malloc(8); //heap
    a[t - 1] = 5; //before
    atomicAdd(&managed[t + 1], 1); //atomic
    gone[t] = 1; //stale
    table[t + 4] = 7; //variable
    dynamic[t] = 1; //dynamic
    own[t + 2] = 1; //overheap
    memset(a, 0, 400); //fill
    free(own); //first
    free(own); //twice
}
int main() {
    int *a, *gone, *managed, h[4] = {1, 2, 3, 4};
    cudaMalloc(&a, 16); //alloc
    cudaMalloc(&gone, 16); //gone
    cudaMallocManaged(&managed, 4); //managed
    cudaMemcpy(a, h, 16, cudaMemcpyHostToDevice);
    cudaFree(gone); //free
    k<<<1, 1>>>(a, gone, managed); //launch
    int status = cudaMemcpy(h, a, 16, cudaMemcpyDeviceToHost);
    printf("%d: %d %d\\n", status, h[0], h[3]);
}"""
    cell = cpu_kernel.fails("CheckError", code)
    assert cell.stdout == "0: 1 4\n"
    expected = {
        "before": ["out-of-bounds write", "element -1", "cudaMalloc allocated at {alloc}"],
        "atomic": ["atomically updated", "cudaMallocManaged allocated at {managed}"],
        "stale": ["use after free", "allocated at {gone}", "freed at {free}"],
        "variable": ["16 bytes of __device__ table, declared at {table}"],
        "dynamic": ["0 bytes of dynamic shared memory asked for at {launch}", "threads, bytes>>>"],
        "overheap": ["8 bytes that malloc allocated at {heap}"],
        "fill": ["wrote 400 bytes at offset 0"],
        "twice": ["already been freed at {first}"],
    }
    assert_findings(cell, code, expected)


@pytest.mark.slow
def test_repeats_are_counted_and_the_first_block_is_named(cpu_kernel):
    code = """__global__ void k(int *a) { a[blockIdx.x * 64 + threadIdx.x] = 1; } //store
int main() { int *a; cudaMalloc(&a, 400); for (int i = 0; i < 3; i++) k<<<50, 64>>>(a); }"""
    expected = {"store": ["(9300 times)", "thread (36,0,0) of block (1,0,0) in kernel k"]}
    assert_findings(cpu_kernel.fails("CheckError", code), code, expected)


@pytest.mark.slow
def test_host_pointer_is_not_written_and_is_a_sticky_error(cpu_kernel):
    code = """__device__ int symbol[4];
__global__ void k(int *p) { *p = 9; } //store
int main() {
    k<<<1, 1>>>(symbol); //launch
    int status = cudaDeviceSynchronize();
    printf("%d %d\\n", status, symbol[0]);
}"""
    cell = cpu_kernel.fails("CheckError", code)
    assert cell.stdout == "700 0\n"
    assert_findings(cell, code, {"store": ["host pointer", "launched at {launch}"]})


@pytest.mark.slow
def test_constant_array_of_the_host_is_a_host_pointer(cpu_kernel):
    code = """const int primes[4] = {2, 3, 5, 7};
__global__ void k(const int *p) { printf("%d", p[threadIdx.x]); } //load
int main() { k<<<1, 4>>>(primes); }"""
    assert_findings(cpu_kernel.fails("CheckError", code), code, {"load": ["host pointer"]})


@pytest.mark.slow
def test_shared_races_name_both_lines(cpu_kernel):
    code = """__managed__ int out[64];
__global__ void overwritten() {
    __shared__ int s[64];
    s[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = s[0]; //reader
    if (threadIdx.x == 63) s[0] = 2; //writer
}
__global__ void contended() {
    __shared__ int winner;
    winner = threadIdx.x; //winner
}
__global__ void counted() {
    __shared__ int count;
    if (threadIdx.x == 0) count = 0;
    __syncthreads();
    atomicAdd(&count, 1); //add
    if (threadIdx.x == 0) out[0] = count; //early
}
__global__ void otherWarp() {
    __shared__ char s[64];
    s[threadIdx.x] = 1; //byte
    __syncwarp();
    out[threadIdx.x] = s[threadIdx.x ^ 1];
    if (threadIdx.x >= 32) out[threadIdx.x] += s[threadIdx.x - 32]; //across
}
int main() {
    overwritten<<<1, 64>>>(); contended<<<1, 64>>>(); counted<<<1, 64>>>(); otherWarp<<<1, 64>>>();
}"""
    expected = {
        "writer": [
            "thread (63,0,0)",
            "thread (0,0,0) of block (0,0,0) read the same place at {reader}",
        ],
        "winner": ["__shared__ winner", "wrote the same place at {winner}"],
        "add": ["atomically updated", "read the same place at {early}"],
        "across": ["wrote the same place at {byte}"],
    }
    assert_findings(cpu_kernel.fails("CheckError", code), code, expected)


def test_waits_that_can_never_end_do_not_hang(cpu_kernel):
    code = """#include <cooperative_groups.h>
__managed__ int out;
__global__ void shuffle() {
    if (threadIdx.x < 16) out = __shfl_sync(0xffffffff, 1, 0); //shuffle
    __syncthreads(); //waiting
}
__global__ void barriers() {
    if (threadIdx.x < 8) __syncthreads(); //some
    __syncthreads(); //rest
}
__global__ void mask() { __syncwarp(1); } //mask
__global__ void grid() { if (blockIdx.x) cooperative_groups::this_grid().sync(); } //grid
int main() {
    shuffle<<<1, 32>>>(); barriers<<<1, 64>>>(); mask<<<1, 2>>>();
    cudaLaunchCooperativeKernel(grid, 3, 8, nullptr);
    puts("went on");
}"""
    cell = cpu_kernel.fails("CheckError", code)
    assert cell.stdout == "went on\n"
    expected = {
        "shuffle": ["can never complete", "0xffffffff", "(16,0,0)", "at a barrier at {waiting}"],
        "some": ["different barriers", "at a barrier at {rest}"],
        "mask": ["leaves out the lane", "thread (1,0,0)"],
        "grid": ["can never complete", "1 block ended"],
    }
    assert_findings(cell, code, expected)


@pytest.mark.slow
def test_lock_that_is_never_given_back_ends_the_kernel(cpu_kernel):
    code = """%%cu --no-check
__device__ int lock;
__global__ void k() { while (atomicCAS(&lock, 0, 1)) {} } //spin
int main() { k<<<1, 4>>>(); printf("%s\\n", cudaGetErrorName(cudaDeviceSynchronize())); }"""
    cell = cpu_kernel.fails("CheckError", code)
    assert cell.stdout == "cudaErrorLaunchTimeout\n"
    assert_findings(cell, code, {"spin": ["no running thread changes"]})


# A small number, stored after the other block has read, would pass for a flag in a default run.
CARELESS = """__global__ void count(int *p) { *p += 1; } //count
__global__ void pass(int *p) {
    if (blockIdx.x == 0) p[1] = 500000; //producer
    else p[2] = p[1]; //consumer
}
__global__ void use(int *p, int *fresh) {
    p[3] = fresh[1]; //fresh
    atomicAdd(fresh + 2, 1); //tally
}
int main() {
    int *p, *fresh, *idle, total, other;
    cudaMalloc(&p, 16);
    cudaMalloc(&fresh, 16); //allocated
    cudaMalloc(&idle, 16);
    cudaMemset(p, 0, 16);
    cudaMemset(fresh, 0, 4);
    count<<<4, 256>>>(p); pass<<<2, 1>>>(p); use<<<1, 1>>>(p, fresh);
    cudaMemcpy(&total, p, 4, cudaMemcpyDeviceToHost);
    cudaMemcpy(&other, idle, 4, cudaMemcpyDeviceToHost); //copy
    printf("%d\\n", total);
}"""


def test_global_races_and_unwritten_memory_warn_and_fail_under_check(cpu_kernel):
    cell = cpu_kernel.ok(CARELESS)
    assert int(cell.stdout) < 100 and cell.stderr.count("Warning: ") == 5, cell
    code = "%%cu --check\n" + CARELESS
    cell = cpu_kernel.fails("CheckError", code)
    assert int(cell.stdout) < 100, "the counter loses updates, as on a GPU"
    expected = {
        "count": ["race in global memory", "atomicAdd"],
        "consumer": ["block (1,0,0)", "block (0,0,0) wrote the same place at {producer}"],
        "fresh": ["never written", "offset 4", "allocated at {allocated}"],
        "tally": ["never written"],
        "copy": ["cudaMemcpy read 4 bytes"],
    }
    assert_findings(cell, code, expected)


@pytest.mark.slow
def test_structure_that_a_call_returns_counts_as_written(cpu_kernel):
    cpu_kernel.ok("""%%cu --check
struct Ray { float v[12]; };
__device__ __noinline__ Ray make(float x) { return Ray{{x}}; }
__global__ void fill(Ray *rays) { rays[threadIdx.x] = make(threadIdx.x); }
__global__ void use(Ray *rays) { rays[threadIdx.x].v[1] += rays[threadIdx.x].v[0]; }
int main() {
    Ray *rays;
    cudaMalloc(&rays, 4 * sizeof *rays);
    fill<<<1, 4>>>(rays);
    use<<<1, 4>>>(rays);
}""")


def test_arithmetic_that_a_gpu_does_differently_gets_a_note(cpu_kernel):
    cell = cpu_kernel.ok("""__managed__ unsigned out[2];
__global__ void k(float x, int bits) {
    out[0] = x;
    out[1] = 1u << bits;
}
int main() { k<<<1, 1>>>(-5, 32); }""")
    assert "In[1]:3: A kernel converted" in cell.shown
    assert "In[1]:4: A kernel shifted" in cell.shown


@pytest.mark.slow
def test_device_pointer_is_caught_on_a_machine_without_protection_keys(cpu_kernel):
    code = """#include <sys/mman.h>
__global__ void k(int *p) { *p = 4; }
int main() {
    int *p, h;
    while (pkey_alloc(0, 0) >= 0) {}
    cudaMalloc(&p, 4); //made
    k<<<1, 1>>>(p);
    cudaMemcpy(&h, p, 4, cudaMemcpyDeviceToHost);
    printf("%d\\n", h);
    p[0] = 1; //touch
}"""
    cell = cpu_kernel.fails("CheckError", code)
    assert cell.stdout == "4\n"
    assert_findings(cell, code, {"touch": ["device pointer", "allocated at {made}"]})


@pytest.mark.slow
def test_a_long_checked_run_mentions_no_check(cpu_kernel):
    code = "__global__ void k(volatile int *p) { for (;;) *p += 1; }\n"
    cell = cpu_kernel.send(code + "int main() { int *p; cudaMalloc(&p, 4); k<<<1, 1>>>(p); }")
    cpu_kernel.wait(lambda: cell.notes or cell.reply)
    cpu_kernel.manager.interrupt_kernel()
    assert "--no-check runs at full speed" in cpu_kernel.finish(cell).notes


@pytest.mark.slow
def test_no_check_finds_nothing(cpu_kernel):
    cpu_kernel.ok("%%cu --no-check\n" + (DATA / "faults" / "global_oob.cu").read_text())


FAULTS = """__device__ __noinline__ int dive(int n) {
    volatile int pad[64]; pad[n % 64] = n; return dive(n + 1) + pad[0]; }
__global__ void k(int which, int *p) {
    if (which == 0) p[1L << 42] = 1;
    if (which == 1) assert(threadIdx.x != 2);
    if (which == 2) __trap();
    if (which == 3) *p = dive(0);
    if (which == 4) *p = 7 / (which - 4 + *p);
}
int main() {
    for (int which = 0, *p; which < 5; which++) {
        cudaMalloc(&p, 4);
        cudaMemset(p, 0, 4);
        k<<<1, which == 1 ? 4 : 1>>>(which, p);
        int launched = cudaPeekAtLastError();
        printf("%d %s\\n", launched, cudaGetErrorName(cudaDeviceSynchronize()));
        cudaDeviceReset();
    }
}"""


@pytest.mark.parametrize("option", ["", "--no-check"])
def test_what_a_gpu_traps_is_a_sticky_error_until_a_reset(cpu_kernel, option):
    cell = cpu_kernel.ok(f"%%cu {option}\n{FAULTS}")
    names = ["IllegalAddress", "Assert", "LaunchFailure", "IllegalAddress"]
    assert cell.stdout.splitlines() == [f"0 cudaError{name}" for name in names] + ["0 cudaSuccess"]
    assert "thread: [2,0,0] Assertion `threadIdx.x != 2` failed" in cell.stderr
    assert "void k(int, int*)" in cell.stderr
    assert f"{cell.label}:5" in cell.shown
