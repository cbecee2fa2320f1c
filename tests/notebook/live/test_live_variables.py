"""Variables keep their values, addresses and types from cell to cell."""

import pytest
from live_cells import LAUNCH, SET_UP, all_are, change, elements

DECLARATIONS = """class Vault { struct Key { int bits = 4; };
public: static Key key() { return {}; } };
int n = 3, grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
double sized[n][2];
sized[2][1] = 1.5;
std::vector<int> v{7, 8};
auto &second = v[1];
const auto &extended = std::string("kept");
auto [whole, part] = std::make_pair(1, 2.5);
auto by_value = [=](int x) { return x + n; };
auto by_reference = [&] { return by_value(n); };
auto key = Vault::key();
struct { int a; } unnamed{9};
static int calls = 1;
volatile int flag = 2;
std::unique_ptr<int> owner(new int(6));
auto start = std::chrono::steady_clock::now();
const int twice = 2 * n;
const void *addresses[] = {&n, grid, &v, &by_value, &calls};"""


def test_every_kind_of_variable(live_host):
    assert not live_host.ok(DECLARATIONS).remarks
    cell = live_host.ok(
        """n = 10, second++;
        static_assert(std::is_same<decltype(n), int>::value && sizeof(grid) == 24, "");
        static_assert(std::is_same<decltype(second), int &>::value, "");
        decltype(v) copy = v;
        copy[0] = 0;
        const void *now[] = {&n, grid, &v, &by_value, &calls};
        std::cout << !memcmp(now, addresses, sizeof now) << grid[1][2] << ' ' << sized[2][1] << ' '
                  << sizeof sized << ' ' << v[0] << v[1] << extended << whole << ' ' << part << ' '
                  << by_value(1) << ' ' << by_reference() << ' ' << key.bits << unnamed.a << calls
                  << flag << *owner << (start < std::chrono::steady_clock::now()) << twice;"""
    )
    assert cell.stdout == "16 1.5 48 79kept1 2.5 4 13 4912616"
    assert not cell.remarks


def test_allocate_launch_and_look(live):
    live.ok(SET_UP)
    live.ok(change("v[i] *= 3"))
    live.ok(LAUNCH)
    shown = live.ok("d").result
    assert shown.endswith(f", 4000 bytes of device memory, 1000 elements: {{{all_are(6)}}}")
    assert live.ok("d + 998").result.endswith("2 elements: {6, 6}")
    assert live.ok("(void *)d").result.endswith(", 4000 bytes of device memory")
    assert "bytes" not in live.ok("&n").result
    rows = [" ".join(row.split()) for row in live.ok("%who").displays.split("\n")]
    assert rows[1:] == [
        "variable n: int In[1]:1",
        "variable h: std::vector<float> In[1]:2",
        "variable d: float* In[1]:3 points to 3.91 KiB of device memory",
    ]
    assert "3 variables, and 3.91 KiB in 1 allocation" in live.ok("%live").displays


def test_variables_of_definitions(live_host):
    live_host.ok(
        """extern int total;
        int add(int k) { static int calls; total += k; return ++calls; }"""
    )
    live_host.ok(
        """int total = 100;
        namespace app { std::vector<int> log = (puts("made"), std::vector<int>{1}); }
        struct Counter { static int count; static int next() { static int n; return ++n; } };
        int Counter::count = 5;"""
    )
    step = 'app::log.push_back(add(2)); printf("%d %zu %d %d %d", total, app::log.size(), '
    step += "app::log.back(), ++Counter::count, Counter::next());"
    assert live_host.ok(step).stdout == "102 2 1 6 1"
    assert live_host.ok(step + "\n// again").stdout == "104 3 2 7 2"
    live_host.ok("int total = 0;")
    assert live_host.ok(step).stdout == "2 4 3 8 3"


COUNTING = "{ static int n; return ++n; }"
COUNTERS = {
    "c_linkage()": f'extern "C" int c_linkage() {COUNTING}',
    "attributed()": f"[[nodiscard]] static int attributed() {COUNTING}",
    "outlined()": f"__attribute__((noinline)) int outlined() {COUNTING}",
    "general<int>()": f"template <class T> static int general() {COUNTING}",
    "one<int>()": f"template <class T> int one(); template <> int one<int>() {COUNTING}",
    "Owner().member()": f"struct Owner {{ int member(); }}; int Owner::member() {COUNTING}",
    "both()": f"__host__ __device__ int both() {COUNTING}",
    "++each<int>": "template <class T> static int each = 0;",
}


def test_statics_of_every_form(live_host):
    assert "warning" not in live_host.ok("\n".join(COUNTERS.values())).shown
    step = "".join(f'printf("{use} %d\\n", {use});\n' for use in COUNTERS)
    for count in (1, 2):
        expected = "".join(f"{use} {count}\n" for use in COUNTERS)
        assert live_host.ok(f"{step}// {count}").stdout == expected


def test_what_an_unnamed_namespace_holds(live_host):
    live_host.ok(
        """namespace {
        int count = 1;
        struct Tally { static std::vector<int> log; int step() { return count += 2; } } tally;
        std::vector<int> Tally::log = {7};
        int next() { static int calls; return ++calls; }
        }
        namespace app { inline namespace { struct Point { int x; }; } }"""
    )
    live_host.ok("app::Point point{1}; Tally other; point.x++;")
    step = "Tally::log.push_back(other.step());\n"
    step += 'printf("%d %zu %d %d", count, Tally::log.size(), next(), point.x++);'
    assert live_host.ok(step).stdout == "3 2 1 2"
    assert live_host.ok(step + "\n// again").stdout == "5 3 2 3"
    listing = live_host.ok("%who").shown
    assert "app::Point" in listing
    assert "unnamed" not in listing


def test_a_kernel_in_an_unnamed_namespace(live):
    live.ok("namespace { __device__ int count; struct Step { int by; }; }")
    live.ok("int *seen; cudaMallocManaged(&seen, sizeof *seen); Step step{2};")
    launch = 'bump<<<1, 1>>>(step, seen); cudaDeviceSynchronize(); printf("%d", *seen);'
    for body, expected in [
        ("*p = s.by", "2"),
        ("*p += s.by", "4"),
        ("*p = count += 5", "5"),
        ("*p = count += 6", "11"),
    ]:
        live.ok(f"namespace {{ __global__ void bump(Step s, int *p) {{ {body}; }} }}")
        assert live.ok(launch).stdout == expected


def test_a_name_is_declared_again(live_cpu):
    live_cpu.ok("int x = 1; int *old = &x; static int runs = 0; runs++;")
    live_cpu.ok("int x = 1; int *old = &x; static int runs = 0; runs++;")
    assert (
        live_cpu.ok('int was = x; std::string x = "two"; x + char(48 + was + *old + runs)').result
        == '"two3"'
    )
    live_cpu.ok("constexpr int x = 4;")
    assert live_cpu.ok("int sized[x] = {}; sizeof sized").result == "16"


def test_cells_with_no_statement_see_earlier_variables(live_cpu):
    live_cpu.ok("int n = 2, time = 5; n++;")
    live_cpu.ok("auto frozen = [=] { return n; };")
    live_cpu.ok("#define TWICE (2 * n)\nconst int then = TWICE;")
    live_cpu.ok("int now() { return n + (time(0) > 0); }")
    step = 'printf("%d %d %d", frozen(), then, now());'
    assert live_cpu.ok("n = 7;" + step).stdout == "3 6 8"
    assert live_cpu.ok("int n = 20;" + step).stdout == "3 6 21"


def test_device_variables_keep_their_contents(live):
    declarations = (
        "__device__ int count; __constant__ int steps[2] = {1, 2}; __managed__ int seen = 4;"
    )
    live.ok(declarations + "\n__global__ void bump() { count += steps[1]; seen++; }")
    live.ok(
        """bump<<<1, 1>>>();
        int newer[2] = {5, 6}, *inside, got, &alias = seen;
        cudaMemcpyToSymbol(steps, newer, sizeof newer);
        cudaGetSymbolAddress((void **)&inside, count);"""
    )
    step = "bump<<<1, 1>>>(); cudaMemcpy(&got, inside, 4, cudaMemcpyDefault);"
    step += 'printf("%d %d", got, seen);'
    assert live.ok(step).stdout == "8 6"
    live.ok("__global__ void bump() { count += 10 * steps[0]; seen--; }")
    assert live.ok(step).stdout == "58 5"
    assert live.ok(step).stdout == "108 4"
    assert live.ok("seen = 9; alias").result == "9"
    live.ok(declarations)
    assert live.ok("cudaGetSymbolAddress((void **)&inside, count);" + step).stdout == "10 3"


@pytest.mark.slow
def test_libraries_and_streams(live):
    live.ok("%flags --extended-lambda")
    live.ok(
        """thrust::device_vector<float> v(100, 2);
        float *raw = thrust::raw_pointer_cast(v.data());
        auto bump = [=] __device__(int i) { raw[i] += 1; };
        cublasHandle_t handle;
        cudaStream_t stream;
        cudaStreamCreate(&stream);
        cublasCreate(&handle);
        cublasSetStream(handle, stream);"""
    )
    live.ok("template <class F> __global__ void each(F f) { f(threadIdx.x); }")
    live.ok("each<<<1, 100, 0, stream>>>(bump);")
    assert live.ok("float sum; cublasSasum(handle, 100, raw, 1, &sum); sum").result == "300"
    assert live.ok("v.push_back(5); thrust::reduce(v.begin(), v.end())").result == "305"


def test_a_changed_type_drops_its_variables(live_cpu):
    (live_cpu.folder / "cell.h").write_text("struct Cell { int a; };\n")
    live_cpu.ok(
        '#include "cell.h"\n#define SIZE 2\nstruct Inner { int a; };\nstruct Outer { Inner in; };'
    )
    live_cpu.ok("Outer shared{{1}};\n__device__ Inner on_device;")
    live_cpu.ok(
        "std::vector<Outer> many(2); float row[SIZE]; Cell cell{3}; int n = SIZE; shared.in.a = 8;"
    )
    assert not live_cpu.ok("struct Inner {\n  int a; // the same\n};").notes
    assert "shared" not in live_cpu.fails("CompileError", "struct Inner { floa a; };").notes

    notes = live_cpu.ok("struct Inner { float a; };").notes
    for name in ("shared", "on_device", "many"):
        assert f"{name} of In[" in notes
    assert "depends on Inner, which has changed" in notes
    assert "many of In[3]:1 is dropped" in live_cpu.fails("CompileError", "many.size()").traceback
    assert "row of In[3]:1 is dropped" in live_cpu.ok("#define SIZE 3").notes
    assert live_cpu.ok("shared.in.a + n + cell.a").result == "6"

    (live_cpu.folder / "cell.h").write_text("struct Cell { float a; };\n")
    assert "depends on Cell" in live_cpu.fails("CompileError", "cell.a").traceback


def test_forget_and_reset_run_destructors(live_cpu):
    live_cpu.ok('struct Loud { int n; ~Loud() { printf("~%d", n); } };\nLoud first{1};')
    live_cpu.ok(
        "Loud second{2}, pair[2] = {{3}, {4}}; Loud &alias = second;"
        'FILE *file = fopen("out", "w");fputs("written", file);'
    )
    assert (live_cpu.folder / "out").read_text() == "written"
    assert live_cpu.ok("%forget second alias").stdout == "~2"
    assert "second" not in live_cpu.ok("%who").displays
    assert live_cpu.ok("%reset").stdout == "~4~3~1"
    assert live_cpu.ok("%live").displays == "on, and nothing is held"


def test_unreachable_memory_is_noted(live):
    allocate = "float *d; cudaMalloc(&d, 40 << 20);"
    live.ok(
        """std::vector<float *> held(2);
        for (auto &each : held) cudaMalloc(&each, 40 << 20);"""
    )
    assert not live.ok(allocate).notes
    assert not live.ok(allocate).notes
    assert "no variable leads to 80 MiB of the 200 MiB" in live.ok(allocate).notes
    assert not live.ok("cudaFree(d);").notes
    assert "no variable leads to 80 MiB" in live.ok("%live").displays


def test_off_unless_asked_for(cpu_kernel):
    assert cpu_kernel.ok("%live").displays.startswith("off")
    cpu_kernel.ok("int total = 0;")
    cpu_kernel.ok("int local = 1; total = 5;")
    assert "%live on" in cpu_kernel.ok("total").notes
    assert "%live on" in cpu_kernel.fails("CompileError", "local").traceback
    assert "Did you mean on?" in cpu_kernel.fails("UsageError", "%live onn").traceback

    cpu_kernel.ok("%live on\ntotal = 6;")
    assert cpu_kernel.ok("total").result == "6"
    program = cpu_kernel.ok('int main() { printf("%d", total); }')
    assert program.stdout == "0"
    assert "a cell with a main runs as a fresh process" in program.notes
    assert cpu_kernel.ok("%live off\ntotal").result == "0"


def test_memory_of_each_kind_shows_its_ends(live):
    live.ok(
        """struct Pair { int first; float second; };
        Pair *managed;
        char *pinned;
        cudaMallocManaged(&managed, sizeof(Pair));
        cudaMallocHost(&pinned, 2);
        *managed = {1, 2.5}, pinned[0] = 'a', pinned[1] = 'b';"""
    )
    assert live.ok("managed").result.endswith("managed memory, 1 element: {(1, 2.5)}")
    assert elements(live, "pinned") == "'a', 'b'"


def test_a_new_variable_cannot_be_made_from_the_old(live_cpu):
    again = "int x = 5, *p = (int *)malloc(sizeof *p); void *self = &self; x++;"
    live_cpu.ok(again)
    live_cpu.ok(again)
    assert "declares x again" in live_cpu.fails("CompileError", "int x = x + 1;").traceback


def test_a_snippet_declares_a_remembered_name(live_cpu):
    live_cpu.ok("int n = 1, used = 1;\nint get() { return used; }")
    live_cpu.ok("int n = 2, used = 2; n++;")
    live_cpu.ok("int size() { return n; }")
    cell = live_cpu.ok('printf("%d %d %d", size(), used, get());')
    assert cell.stdout == "3 2 1"
    assert "statements use the used of In[2]:1, and functions that of In[1]:1" in cell.notes
    live_cpu.ok("int own = 1; own++;")
    assert "leave out the main" in live_cpu.fails("CompileError", "int main() { own++; }").traceback


def test_an_edited_method_keeps_its_objects(live_cpu):
    tally = "struct Tally { struct alignas(8) { int n; } in; int get() const { return in.n; } };"
    live_cpu.ok(tally + "\nTally tally; tally.in.n = 4;")
    assert not live_cpu.ok(tally.replace("return", "return 10 *")).notes
    assert live_cpu.ok("tally.get()").result == "40"
    assert "tally of In[1]:2 is dropped" in live_cpu.ok(tally.replace("int n", "float n")).notes


@pytest.mark.nvcc
@pytest.mark.slow
def test_an_error_has_the_users_own_types(start_kernel):
    kernel = start_kernel({"JUPYTER_CUDA_DEVICE": "gpu", "JUPYTER_CUDA_LIVE": "on"})
    kernel.ok("float *d = 0; d++;")
    text = kernel.fails("CompileError", "int *wrong = d; wrong++;").traceback
    assert '"float *"' in text
    assert "jc_" not in text
    assert "typeof" not in text
