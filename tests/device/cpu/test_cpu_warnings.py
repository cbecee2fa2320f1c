"""What the default checks do to a program that they warn of, and where their sample ends."""

import pytest
from client import DATA, line_of, program

pytestmark = pytest.mark.slow

FILL = "__global__ void fill(int *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 7; }"
TOO_SOON = "without having waited"


def mistake(name):
    return (DATA / "mistakes" / f"{name}.cu").read_text()


@pytest.mark.parametrize(
    "name", ["counter_without_atomic", "histogram_without_atomic", "block_sums_without_atomic"]
)
def test_most_updates_are_lost(cpu_kernel, name):
    counted, _, votes = cpu_kernel.ok(mistake(name)).stdout.split()
    assert 0 < int(counted) < int(votes) / 10


def test_a_program_that_forgot_to_wait_still_writes_its_file(cpu_kernel):
    assert cpu_kernel.ok(mistake("saved_too_soon")).stdout == "65536\n"
    cell = cpu_kernel.ok(f"""#include <fstream>
{FILL}
int *a;
cudaMallocManaged(&a, 1 << 16);
std::ofstream file("out");
fill<<<64, 256>>>(a);
file.write((char *)a, 1 << 16);""")
    assert f"{cell.label}:7: the host uses" in cell.stderr
    assert (cpu_kernel.folder / "out").read_bytes() == b"\7\0\0\0" * (1 << 14)


def test_unwritten_memory_reads_as_zeros_of_every_width(cpu_kernel):
    top = """__global__ void k(char *bytes, int4 *wide, long long *sum) {
    bytes[1] = 1;
    int4 v = wide[0], last = wide[65535];
    atomicAdd((unsigned long long *)sum, bytes[0] + bytes[1] + bytes[6] + v.x + v.w + last.z);
}"""
    body = """char *bytes, back[11]; int4 *wide; long long *sum, total;
cudaMalloc(&bytes, 11); cudaMalloc(&wide, 65536 * 16); cudaMalloc(&sum, 8);
k<<<1, 1>>>(bytes, wide, sum);
cudaMemcpy(&total, sum, 8, cudaMemcpyDeviceToHost);
cudaMemcpy(back, bytes, 11, cudaMemcpyDeviceToHost);
for (char each : back) total += each;
printf("%lld\\n", total);"""
    cell = cpu_kernel.ok(program(body, top))
    assert cell.stdout == "2\n" and "never written" in cell.stderr


def test_data_that_equals_the_filler_is_data(cpu_kernel):
    top = """__global__ void put(unsigned *a) { a[threadIdx.x] = 0xabababab; }
__global__ void move(unsigned *a, unsigned *b) {
    __shared__ unsigned s[8];
    s[threadIdx.x] = a[threadIdx.x];
    __syncthreads();
    b[threadIdx.x] = s[7 - threadIdx.x];
}"""
    body = """unsigned *a, *b, h[8];
cudaMalloc(&a, 64); cudaMalloc(&b, 64);
cudaMemset(a + 4, 0xab, 16);
put<<<1, 4>>>(a); move<<<1, 8>>>(a, b);
cudaMemcpy(h, b, 32, cudaMemcpyDeviceToHost);
printf("%x %x\\n", h[0], h[7]);"""
    cell = cpu_kernel.ok(program(body, top))
    assert (cell.stdout, cell.stderr) == ("abababab abababab\n", "")


def test_shared_memory_keeps_what_an_earlier_block_left(cpu_kernel):
    code = mistake("shared_histogram_not_cleared").replace("<<<8,", "<<<512,")
    code = code.replace("Synchronize();", 'Synchronize(); printf("%d", out[0]);')
    assert int(cpu_kernel.ok(code).stdout) > 512 * 4


def test_an_overrun_in_the_middle_of_a_large_launch_is_never_left_to_the_sample(cpu_kernel):
    top = """__global__ void k(int *a, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    a[i == 300001 ? n : i] = 1; // end
    if (i == 700001) a[-1] = 1; // start
}"""
    body = "int *a, n = 1 << 20; cudaMalloc(&a, 4 * n); k<<<n / 256, 256>>>(a, n);"
    code = program(body, top)
    cell = cpu_kernel.fails("CheckError", code)
    for mark in ("// end", "// start"):
        assert f"{cell.label}:{line_of(code, mark)}: out-of-bounds" in cell.traceback
    top = "__global__ void k(char *a) { int i = blockIdx.x * 256 + threadIdx.x;\n"
    top += "*(int *)(a + 4 * i + (i == 300001)) = 1; }"
    body = "char *a; cudaMalloc(&a, 1 << 23); k<<<4096, 256>>>(a); cudaDeviceSynchronize();"
    assert "Misaligned" in cpu_kernel.fails("CudaError", program(body, top)).traceback


def test_check_finds_what_lies_outside_the_sample(cpu_kernel):
    top = "__global__ void k(int *a) { if (blockIdx.x == 1234) a[threadIdx.x] = 7; }"
    code = program("int *a; cudaMallocManaged(&a, 128); k<<<4096, 32>>>(a); return a[1] - 7;", top)
    assert not cpu_kernel.ok(code).stderr
    assert TOO_SOON in cpu_kernel.fails("CheckError", "%%cu --check\n" + code).traceback


def test_a_missing_wait_is_named_after_a_long_loop(cpu_kernel):
    body = """int *a; cudaMallocManaged(&a, 128);
for (int i = 0; i < 20000; i++) fill<<<1, 32>>>(a);
cudaDeviceSynchronize();
fill<<<1, 32>>>(a);
return a[0] - 7;"""
    assert TOO_SOON in cpu_kernel.ok(program(body, FILL)).stderr


@pytest.mark.parametrize("index", ["0", "12345", "n - 1"])
def test_a_loop_of_launches_is_still_pending_at_its_end(cpu_kernel, index):
    body = f"""int *a, n = 1 << 16; cudaMallocManaged(&a, 4 * n);
for (int i = 0; i < 100; i++) fill<<<n / 256, 256>>>(a);
return a[{index}] - 7;"""
    assert TOO_SOON in cpu_kernel.ok(program(body, FILL)).stderr


def test_no_wait_is_missed_where_launches_block_or_checks_are_off(cpu_kernel):
    assert not cpu_kernel.ok("%%cu --no-check\n" + mistake("managed_read_too_soon")).stderr
    cpu_kernel.ok("%env CUDA_LAUNCH_BLOCKING=1")
    assert not cpu_kernel.ok(mistake("managed_read_too_soon")).stderr


def test_a_thread_that_leaves_its_stack_is_not_blamed_on_recursion(cpu_kernel):
    cell = cpu_kernel.fails(
        "CudaError",
        mistake("local_array_far_overrun").replace("= a[i]", "= a[1]").replace("100)", "100000)"),
    )
    assert "index 4 of own" in cell.stderr and "one of its own arrays" in cell.traceback
    assert "recursion" not in cell.shown


def test_a_live_cell_waits_at_its_end_and_hears_of_each_mistake_anew(cpu_kernel):
    cpu_kernel.ok("%live on")
    cpu_kernel.ok(FILL + "\nint *a, *fresh;\ncudaMallocManaged(&a, 128);\ncudaMalloc(&fresh, 128);")
    cpu_kernel.ok("fill<<<1, 32>>>(a);")
    assert not cpu_kernel.ok('printf("%d", a[0]);').stderr
    for _ in range(6):
        cell = cpu_kernel.ok('fill<<<1, 32>>>(a);\nprintf("%d", a[0]);')
        assert f"{cell.label}:2: the host uses" in cell.stderr
    cpu_kernel.ok("__global__ void get(int *to, int *from) { *to = *from; }")
    assert "never written" in cpu_kernel.ok("get<<<1, 1>>>(a, fresh);").stderr
    cell = cpu_kernel.ok(
        "%%cu --no-check\nget<<<1, 1>>>(a, fresh + 5);\ncudaDeviceSynchronize();\na[0]"
    )
    assert cell.result == "0"


def test_a_copy_overruns_no_variable_of_an_earlier_live_cell(cpu_kernel):
    cpu_kernel.ok("%live on")
    cpu_kernel.ok("int *d, few[10], after = 5;\ncudaMalloc(&d, 400);\ncudaMemset(d, 1, 400);")
    cell = cpu_kernel.ok("""cudaMemcpy(few, d, 40, cudaMemcpyDeviceToHost);
cudaMemcpy(few, d, 400, cudaMemcpyDeviceToHost);
cudaMemcpy(few + 2, d, 40, cudaMemcpyDeviceToHost);
cudaMemcpy(&d, few, 40, cudaMemcpyHostToHost);
after""")
    assert cell.result == "5" and cell.stderr.count("Warning: ") == 3, cell
    for words in ["of the variable few", "offset 8 of the 40 bytes of a variable", "without the &"]:
        assert words in cell.stderr


def test_showing_a_pointer_waits_for_the_device_and_writes_nothing(cpu_kernel):
    cpu_kernel.ok("%live on")
    cpu_kernel.ok(FILL + "\nint *a;\nchar *c;\ncudaMallocManaged(&a, 8);\ncudaMalloc(&c, 7);")
    cell = cpu_kernel.ok("fill<<<1, 2>>>(a);\na")
    assert cell.result.endswith("{7, 7}") and not cell.stderr, cell
    assert cpu_kernel.ok("c").result.endswith("{0, 0, 0, 0, 0, 0, 0}")
    code = "__global__ void get(int *to, char *from) { *to = *from; }\nget<<<1, 1>>>(a, c);"
    assert "never written" in cpu_kernel.ok(code).stderr


def test_a_program_of_the_shell_warns_too_and_may_have_its_own_allocator(cpu_kernel):
    own = """#include <cstdlib>
void *operator new(size_t size) { static char pool[4096], *next = pool; return (next += 1024); }
void operator delete(void *) noexcept {}
void operator delete(void *, size_t) noexcept {}
int *kept = new int(3);
"""
    cpu_kernel.ok("%%writefile own.cu\n" + mistake("streams_unordered") + own)
    cell = cpu_kernel.ok("!nvcc -c own.cu && nvcc own.o -o own && ./own")
    assert "Warning: own.cu:" in cell.stderr and "two streams" in cell.stderr


def test_an_update_over_two_lines_is_one_mistake(cpu_kernel):
    top = "__global__ void k(float *p) {\nfloat old = *p;\n*p = old + 1; }"
    cell = cpu_kernel.ok(program("float *p; cudaMallocManaged(&p, 4); k<<<4, 64>>>(p);", top))
    assert cell.stderr.count("Warning: ") == 1 and "atomicAdd" in cell.stderr, cell


@pytest.mark.parametrize(
    ("buffer", "words"),
    [
        ("int local[8]; int *h = local;", "of a local variable"),
        ("static int table[8]; int *h = table + 1;", "offset 4 of the 32 bytes of a static"),
        ("std::vector<int> v(8); int *h = v.data();", "32 bytes that a container holds"),
        ("int *h = new int(1000);", "new T[n] makes n"),
        ("int *h = new (std::nothrow) int[8];", "32 bytes that new[] allocated"),
        ("struct alignas(64) A { int x; }; int *h = &(new A[2])->x;", "128 bytes that new[]"),
        ("int *h = (int *)aligned_alloc(64, 128);", "128 bytes that aligned_alloc"),
        ("int *h; (void)!posix_memalign((void **)&h, 64, 96);", "96 bytes that posix_memalign"),
        ("int *h = (int *)malloc(6000) + 1000;", "offset 4000 of the 6000 bytes that malloc"),
        (
            "int *h = (int *)malloc(64); for (int i = 0; i < 50000; i++) (void)!malloc(48);",
            "64 bytes that malloc allocated at In[1]:4",
        ),
    ],
)
def test_a_copy_overruns_no_kind_of_host_buffer_unnamed(cpu_kernel, buffer, words):
    body = """int *a; cudaMalloc(&a, 4000); cudaMemset(a, 1, 4000);
cudaMemcpy(h, a, 4000, cudaMemcpyDeviceToHost); puts("unharmed");"""
    cell = cpu_kernel.ok(program(f"{buffer}\n{body}", "#include <vector>"))
    assert words in cell.stderr and cell.stdout == "unharmed\n", cell


def test_a_programs_own_new_and_delete_serve_all_their_forms(cpu_kernel):
    top = """int made, freed;
void *operator new(size_t size) { return made++, malloc(size); }
void operator delete(void *memory) noexcept { freed++, free(memory); }"""
    body = """int *volatile one = new int, *volatile many = new int[9];
delete one; delete[] many; printf("%d %d", made, freed);"""
    assert cpu_kernel.ok(program(body, top)).stdout == "2 2"


def test_a_programs_own_new_may_give_managed_memory(cpu_kernel):
    top = """void *operator new(size_t size) { void *p; cudaMallocManaged(&p, size); return p; }
void operator delete(void *memory) noexcept { cudaFree(memory); }
__global__ void set(int *p) { p[3] = 7; }"""
    body = """int *p = new int[4];
set<<<1, 1>>>(p); cudaDeviceSynchronize(); printf("%d", p[3]); delete[] p;"""
    cell = cpu_kernel.ok(program(body, top))
    assert (cell.stdout, cell.stderr) == ("7", "")


@pytest.mark.parametrize(
    "setting", ["%live off", "%live on", "%flags -Xcompiler -static-libstdc++"]
)
def test_a_failed_new_throws(cpu_kernel, setting):
    cpu_kernel.ok(setting)
    code = """try { char *volatile all = new char[1ull << 60]; }
catch (std::bad_alloc &) { puts("caught"); }"""
    assert cpu_kernel.ok(code).stdout == "caught\n"


def test_a_sum_over_a_tile_that_is_larger_than_the_matrices_is_named(cpu_kernel):
    code = (DATA / "correct" / "ragged_tiled_product.cu").read_text()
    code = code.replace("if (row < N)\n", "if (row < N && start + x < K)\n")
    code = code.replace("if (column < N)\n", "if (column < N && start + y < K)\n")
    cell = cpu_kernel.ok(code.replace("K = 32", "K = 5"))
    assert f":{line_of(code, 'sum +=')}: read of uninitialized shared memory" in cell.stderr


@pytest.mark.parametrize(
    ("launch", "words"),
    [("dim3(N / 16, N / 16), tile", "96 threads in x for 100"), ("7, tile", "16 threads in y")],
)
def test_too_few_threads_for_a_square(cpu_kernel, launch, words):
    top = """const int N = 100;
__global__ void k(float *a, int n) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    if (x < N && y < N) a[y * N + x] = 1; }"""
    body = f"""static float h[N * N], *a; dim3 tile(16, 16); cudaMalloc(&a, sizeof h);
k<<<{launch}>>>(a, {"N" if "y" in words else 0}); cudaMemcpy(h, a, sizeof h, cudaMemcpyDefault);"""
    assert words in cpu_kernel.ok(program(body, top)).stderr


@pytest.mark.parametrize(("width", "height", "axis"), [(100, 40, "x"), (40, 100, "y")])
def test_a_swapped_grid_is_told_from_a_right_one(cpu_kernel, width, height, axis):
    top = """__global__ void k(float *a, int w, int h, bool is_all) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    if (x < w && y < h && (is_all || y * w + x < 48)) a[y * w + x] = 1; }"""
    body = f"""const int w = {width}, h = {height}, across = (w + 15) / 16, down = (h + 15) / 16;
static float out[w * h], *a, *b; cudaMalloc(&a, sizeof out); cudaMalloc(&b, sizeof out);
k<<<dim3(across, down), dim3(16, 16)>>>(a, w, h, false);
cudaMemcpy(out, a, sizeof out, cudaMemcpyDefault);
k<<<dim3(down, across), dim3(16, 16)>>>(b, w, h, true);
cudaMemcpy(out, b, sizeof out, cudaMemcpyDefault);"""
    stderr = cpu_kernel.ok(program(body, top)).stderr
    assert stderr.count("Warning: ") == 1 and "cudaMemcpy(out, b" in stderr, stderr
    assert f"48 threads in {axis} for 100" in stderr and "swapped" in stderr


def test_a_right_grid_may_fill_just_what_a_swapped_one_would(cpu_kernel):
    top = """__global__ void k(float *a, int w, int h) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    if (w > h ? y < h / 2 : y % 2 == 0) a[y * w + x] = 1; }"""
    body = """static float out[64 * 32], *wide, *tall;
cudaMalloc(&wide, sizeof out); cudaMalloc(&tall, sizeof out);
k<<<dim3(4, 2), dim3(16, 16)>>>(wide, 64, 32);
k<<<dim3(2, 4), dim3(16, 16)>>>(tall, 32, 64);
cudaMemcpy(out, wide, sizeof out, cudaMemcpyDefault);
cudaMemcpy(out, tall, sizeof out, cudaMemcpyDefault);"""
    assert cpu_kernel.ok(program(body, top)).stderr == ""


@pytest.mark.parametrize(
    ("work", "blocks", "cure"),
    [
        ("for (int s = 64; s; s /= 2) if (t < s) a[t] += a[t + s];", 1, "after each step"),
        ("if (t) a[t] = a[t - 1] + a[t + 1];", 1, "Read into a temporary"),
        (
            "for (int p = 0, i = 2 * t; p < 9; i = 2 * t + ++p % 2) if (a[i] > a[i + 1]) {\n"
            "int x = a[i]; a[i] = a[i + 1]; a[i + 1] = x; }",
            1,
            "after each step",
        ),
        ("out[*a] = 1;\natomicAdd(a, 1);", 2, "the value that atomicAdd returns"),
    ],
)
def test_the_cure_for_a_global_race_fits_the_launch(cpu_kernel, work, blocks, cure):
    top = f"__global__ void k(int *a, int *out) {{ int t = threadIdx.x;\n{work} }}"
    body = f"""int *a, *out; cudaMallocManaged(&a, 2048); cudaMallocManaged(&out, 4096);
for (int i = 0; i < 512; i++) a[i] = 512 - i;
k<<<{blocks}, 128>>>(a, out);"""
    stderr = cpu_kernel.ok(program(body, top)).stderr
    assert cure in stderr and "second array" not in stderr, stderr


def test_doubles_lose_whole_updates(cpu_kernel):
    body = """double *p; cudaMallocManaged(&p, 8); k<<<64, 256>>>(p); cudaDeviceSynchronize();
printf("%.17g", *p);"""
    cell = cpu_kernel.ok(program(body, "__global__ void k(double *p) { *p += 1; }"))
    assert "updates are lost" in cell.stderr and 0 < int(cell.stdout) < 1000
