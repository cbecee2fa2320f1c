"""Breakpoints, steps and what the panel shows, on both devices."""

import pytest
from client import line_of
from debugging import thread

PROGRAM = """%%cu {}
#include <cstdio>
#include <vector>
struct Pair {{ int key; float weights[2]; }};
__device__ float twice(float x) {{
    float doubled = 2 * x;
    return doubled;
}}
__global__ void mirror(float *data, Pair pair) {{
    __shared__ float tile[64];
    extern __shared__ int numbers[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    tile[threadIdx.x] = data[i]; numbers[threadIdx.x] = i;
    __syncthreads();
    float v = twice(tile[63 - threadIdx.x]);
    if (i % 2)
        v += 1000;
    else
        v -= 1000;
    data[i] = v + pair.key;
}}
int size() {{
    return 256;
}}
int main() {{
    std::vector<float> host(size());
    for (int i = 0; i < 256; i++) host[i] = i;
    float *device;
    cudaMalloc(&device, 1024);
    cudaMemcpy(device, host.data(), 1024, cudaMemcpyHostToDevice);
    puts("launching");
    mirror<<<4, 64, 256>>>(device, Pair{{0, {{1.5f, 2.5f}}}});
    cudaMemcpy(host.data(), device, 1024, cudaMemcpyDeviceToHost);
    printf("%g\\n", host[1]);
}}"""
FIRST, CHOSEN = PROGRAM.format(""), PROGRAM.format("--thread 37 --block 3")
OUTPUT = "launching\n1124\n"


def at(text):
    return line_of(FIRST, text)


def assert_ends_well(cell):
    assert (cell.reply["status"], cell.stdout, cell.remarks) == ("ok", OUTPUT, ""), cell


def test_a_kernel_stops_once_and_shows_its_thread(debugger):
    stop = debugger.run_to(CHOSEN, "float v =")
    assert (stop.reason, stop.line, stop.functions) == ("breakpoint", at("float v ="), ["mirror"])
    assert stop.event["description"] == f"Stopped at In[1]:{stop.line} in {thread(37, 3)}"
    assert debugger.ask("threads")["threads"] == [{"id": 1, "name": thread(37, 3)}]
    assert debugger.ask("source", source=stop.frames[0]["source"])["content"] == CHOSEN
    debugger.kernel.wait(lambda: debugger.cell.stdout == "launching\n")

    shown = debugger.find("Locals")
    built_in = ["threadIdx", "blockIdx", "blockDim", "gridDim"]
    assert list(shown)[:2] + list(shown)[-2:] == built_in
    assert set(shown) == {*built_in, "data", "pair", "tile", "numbers", "i", "v"}
    assert [shown[name] for name in built_in] == [
        f"{{x = {x}, y = {y}, z = {y}}}" for x, y in [(37, 0), (3, 0), (64, 1), (4, 1)]
    ]
    assert shown["i"] == "229"
    assert shown["tile"] == "[64] {192, 193, 194, 195, 196, 197, 198, 199, …}"
    assert shown["data"].partition(" → ")[2].startswith("[256] {")
    assert debugger.find("Locals", "numbers") == {f"[{i}]": str(192 + i) for i in range(64)}
    assert list(debugger.find("Locals", "data")) == ["[0 … 99]", "[100 … 199]", "[200 … 255]"]
    assert debugger.find("Locals", "data", "[200 … 255]")["[229]"] == "229"
    assert debugger.find("Locals", "pair", "weights") == {"[0]": "1.5", "[1]": "2.5"}

    assert debugger.evaluate("tile[63 - threadIdx.x] + data[i];\n") == "447"
    assert debugger.evaluate("data[i]@2") == "{229, 230}"
    assert 'No symbol "nothing"' in debugger.refusal("evaluate", expression="nothing", frameId=1)
    assert_ends_well(debugger.finish())
    assert any(thread(37, 3) in line for line in debugger.cell.status)
    assert debugger.cell.status[-1] == ""


def test_steps_stay_in_their_thread(debugger):
    debugger.run_to(CHOSEN, "int i = blockIdx")
    for command, text, functions in [
        ("next", "numbers[threadIdx.x] = i", ["mirror"]),
        ("next", "__syncthreads", ["mirror"]),
        ("stepIn", "float v =", ["mirror"]),
        ("stepIn", "float doubled", ["twice", "mirror"]),
        ("next", "return doubled", ["twice", "mirror"]),
    ]:
        stop = debugger.go(command)
        assert (stop.reason, stop.line, stop.functions) == ("step", at(text), functions)
        assert stop.thread == thread(37, 3)
    assert (debugger.evaluate("doubled"), debugger.evaluate("i", frame=2)) == ("436", "229")
    assert debugger.find("Warp", "i", frame=2)["lane 31"] == "255"

    stop = debugger.go("stepOut")
    assert (stop.functions, stop.thread) == (["mirror"], thread(37, 3))
    if stop.line == at("float v ="):
        debugger.go("next")
    assert [debugger.go("next").line for _ in range(3)] == [
        at("v += 1000"),
        at("data[i] = v"),
        at("data[i] = v") + 1,
    ]
    assert debugger.evaluate("data[i]") == "1436"
    assert_ends_well(debugger.finish("next"))


def test_a_local_is_shown_across_the_warp(debugger):
    debugger.run_to(CHOSEN, "if (i % 2)", "v += 1000", "data[i] = v")
    assert list(debugger.find("Warp")) == ["data", "pair", "i", "v"]
    before = [2 * (223 - lane) for lane in range(32)]
    assert debugger.find("Warp", "v") == {f"lane {i}": str(v) for i, v in enumerate(before)}

    assert debugger.go().line == at("v += 1000")
    lanes = list(debugger.find("Warp", "v").values())
    assert lanes[1::2] == [str(v) for v in before[1::2]]
    assert all(" (waits at line " in lane for lane in lanes[::2]), lanes

    assert debugger.go().line == at("data[i] = v")
    after = [str(v + (1000 if lane % 2 else -1000)) for lane, v in enumerate(before)]
    assert list(debugger.find("Warp", "v").values()) == after
    assert_ends_well(debugger.finish())


def test_host_code_is_stepped_through_and_into_a_launch(debugger):
    stop = debugger.run_to(FIRST, "host(size())")
    assert (stop.thread, stop.functions) == ("host code", ["main"])
    assert debugger.go("stepIn").functions == ["size", "main"]
    assert debugger.go("stepOut").functions == ["main"]
    debugger.break_at(FIRST, "puts(")
    assert debugger.go().line == at("puts(")
    assert "threadIdx" not in debugger.find("Locals")
    assert debugger.find("Locals", "device", "[100 … 199]")["[150]"] == "150"
    assert debugger.evaluate("device[3] + device[4]") == "7"
    assert "cannot be called" in debugger.refusal("evaluate", expression="size()", frameId=1)
    assert debugger.go("next").line == at("mirror<<<")

    stop = debugger.go("stepIn")
    assert (stop.reason, stop.functions, stop.thread) == ("step", ["mirror"], thread(0))
    assert at("void mirror") <= stop.line <= at("int i = blockIdx")
    assert_ends_well(debugger.finish())


def test_a_breakpoint_that_only_others_reach_gets_a_note(debugger):
    stop = debugger.run_to(FIRST, "mirror<<<", "v += 1000")
    assert stop.line == at("mirror<<<")
    assert [debugger.go("next").line for _ in range(2)] == [at("DeviceToHost"), at("printf")]
    cell = debugger.finish()
    assert (cell.stdout, cell.stderr) == (OUTPUT, "")
    assert f"In[1]:{at('v += 1000')}: the debugger did not stop here" in cell.notes
    assert thread(0) in cell.notes and "%%cu --thread " in cell.notes

    debugger.send(PROGRAM.format("--thread 5,1 --block 4"), "float v =")
    assert (
        "mirror has no thread (5,1,0) of block (4,0,0) to stop in: it was launched with a "
        "grid of 4 "
        "and blocks of 64." in debugger.await_end().notes
    )


@pytest.mark.parametrize("live", ["off", "on"])
def test_snippets_stop_in_remembered_cells(debugger, live):
    helper = "__host__ __device__ int next(int x) {\n    return x + 1;\n}"
    kernel = "__global__ void bump(int *p) {\n    p[threadIdx.x] = next(p[threadIdx.x]);\n}"
    snippet = (
        "%%cu --thread 2\nint *p; cudaMallocManaged(&p, 16);\n"
        "for (int i = 0; i < 4; i++) p[i] = 10 * i;\nint more = next(5);\n"
        "bump<<<1, 4>>>(p);\ncudaDeviceSynchronize();\np[2] + more"
    )
    for code in (f"%live {live}", helper, kernel):
        debugger.kernel.ok(code)
    path = debugger.break_at(helper, "return")
    stop = debugger.run_to(snippet, "int more")
    assert (stop.functions, debugger.find("Locals", "p")["[3]"]) == (["main"], "30")
    stop = debugger.go()
    assert (stop.thread, stop.functions) == ("host code", ["next", "main"])
    stop = debugger.go()
    assert (stop.thread, stop.functions) == (thread(2), ["next", "bump"])
    assert [frame["source"]["name"] for frame in stop.frames] == ["In[2]", "In[3]"]
    assert (stop.frames[0]["source"]["path"], debugger.evaluate("x")) == (path, "20")
    assert list(debugger.find("Warp", "x").values()) == ["0", "10", "20", "30"]
    cell = debugger.finish()
    assert (cell.result, cell.remarks) == ("27", "")


def test_a_live_notebook_is_debugged_with_the_data_that_it_has(debugger):
    kernel = (
        "__device__ int calls;\n__global__ void fill(int *d) {\n    d[threadIdx.x] += 7;\n"
        "    atomicAdd(&calls, 1);\n}"
    )
    read = (
        "int n; cudaMemcpyFromSymbol(&n, calls, 4);\n"
        "cudaMemcpy(&last, d, 4, cudaMemcpyDefault);\nn * 100 + last"
    )
    debugger.ask("disconnect")
    for code in ("%live on", kernel):
        debugger.kernel.ok(code)
    debugger.kernel.ok(
        "int *d, last = 0; cudaMalloc(&d, 12); cudaMemset(d, 0, 12); fill<<<1, 3>>>(d);"
    )

    debugger.turn_on()
    debugger.break_at(kernel, "+= 7")
    for value in ("7", "14"):
        debugger.run_to("fill<<<1, 3>>>(d);")
        assert list(debugger.find("Locals", "d").values()) == [value] * 3
        assert debugger.finish().remarks == ""
    debugger.run_to(read, "&last")
    assert debugger.find("Locals", "d")["[2]"] == "21"
    assert (debugger.find("Locals")["last"], debugger.go("next").line) == ("0", 3)
    assert debugger.finish("next").result == "921"

    debugger.ask("disconnect")
    assert debugger.kernel.ok(read).result == "921"


def test_loops_stop_at_each_turn(debugger):
    code = """%%cu --thread 1,1 --block 0,2
template <int N> __global__ void total(int *out) {
    int sum = 0;
    for (int k = 0; k < N; k++) {
        if (k == threadIdx.x) continue;
        sum += k;
    }
    out[0] = 0 * sum;
}
int *out; cudaMalloc(&out, 4);
total<4><<<dim3(2, 3), dim3(2, 2)>>>(out);"""
    stop = debugger.run_to(code, "sum += k")
    assert (stop.thread, stop.functions[0][:5]) == ("thread (1,1,0) of block (0,2,0)", "total")
    seen = [debugger.evaluate("k")]
    for _ in range(2):
        debugger.go()
        seen.append(debugger.evaluate("k"))
    assert seen == ["0", "2", "3"]
    assert debugger.finish().reply["status"] == "ok"


def test_a_breakpoint_in_a_cell_that_writes_a_header(debugger):
    header = (
        "%%writefile kernels.cuh\n__global__ void k() {\n    int seven = 7;\n"
        '    printf("%d\\n", seven);\n}'
    )
    debugger.kernel.ok(header)
    debugger.break_at(header, "printf")
    stop = debugger.run_to('#include <cstdio>\n#include "kernels.cuh"\nk<<<1, 1>>>();')
    source = stop.frames[0]["source"]
    assert (source["name"], stop.line, debugger.evaluate("seven")) == ("kernels.cuh", 3, "7")
    assert debugger.ask("source", source=source)["content"].startswith("__global__ void k")
    assert debugger.finish().stdout == "7\n"


def test_values_of_many_kinds(debugger, way):
    code = """#include <map>
#include <vector>
struct Base { int base = 1; };
struct Node : Base { char name[12] = "größe"; Node *next = this; private: int hidden = 4; };
Node node, &same = node;
std::vector<int> many(130, 7); std::map<int, int> pairs{{5, 6}};
unsigned char *bytes; cudaMalloc(&bytes, 3); cudaMemset(bytes, 200, 3);
float grid[2][2] = {{1, 2}, {3, 4}}; int *none = nullptr;
many[0]++;
int later = 0;"""
    debugger.run_to(code, "many[0]++")
    shown = debugger.find("Locals")
    assert list(shown) == ["node", "same", "many", "pairs", "bytes", "grid", "none"]
    assert shown["same"] == shown["node"] == debugger.evaluate("same")
    assert shown["bytes"].endswith(" → [3] {200, 200, 200}")
    assert (shown["grid"], shown["none"]) == ("[2] {{1, 2}, {3, 4}}", "0x0")
    members = debugger.find("Locals", "same", "next", "[0]")
    assert members == {"base": "1", "name": '[12] "größe"', "next": members["next"], "hidden": "4"}
    assert debugger.find("Locals", "many", "more")["[129]"] == "7"
    assert way == "gpu" or debugger.find("Locals", "pairs") == {"5": "6"}


def test_lanes_that_have_left_or_gone_elsewhere(debugger):
    code = """__device__ int square(int x) {
    return x * x;
}
__global__ void k(int *out) {
    int lane = threadIdx.x;
    if (lane == 1) return;
    int sum = lane;
    for (int turn = 0; turn < lane; turn++)
        sum += square(turn);
    sum += __shfl_sync(0b1101, sum, 3);
    out[lane] = sum;
}
int *out; cudaMalloc(&out, 16); k<<<1, 4>>>(out);"""
    debugger.run_to(code, "out[lane]")
    lanes = list(debugger.find("Warp", "sum").values())
    assert (lanes[0], lanes[2:]) == ("8", ["11", "16"])
    # A GPU may keep a lane that has returned waiting at the kernel's end.
    assert lanes[1] == "has ended" or "(waits at line" in lanes[1]


def test_a_live_kernel_from_before_stops_and_so_does_a_first_line(debugger):
    kernel = "__global__ void k(int *d) {\n    *d = 1;\n}"
    debugger.ask("disconnect")
    # Ubuntu's default, which gives main's first instructions a line of their own.
    guard = "%flags -Xcompiler -fstack-protector-all"
    for code in (guard, "%live on", kernel, "int n = 3; int *d; cudaMalloc(&d, 4);"):
        debugger.kernel.ok(code)
    debugger.turn_on()
    debugger.break_at(kernel, "*d = 1")
    assert debugger.run_to("k<<<1, 1>>>(d);", "k<<<").functions == ["main"]
    assert debugger.go().functions == ["k"]
    assert debugger.finish().reply["status"] == "ok"


@pytest.mark.parametrize("live", ["off", "on"])
def test_device_variables_and_macros_are_evaluated(debugger, way, live):
    kernel = (
        "#define N 2\n#define AT(i) table[(i) % N]\n__device__ int total = 4;\n"
        "__constant__ float table[N];\n"
        "__global__ void k() {\n    total += AT(1);\n}"
    )
    launch = (
        'float host[] = {7, 8}; cudaMemcpyToSymbol(table, host, 8);\nk<<<1, 1>>>();\nputs("done");'
    )
    for code in (f"%live {live}", kernel):
        debugger.kernel.ok(code)
    debugger.break_at(kernel, "total +=")
    for before in (4, 12 if live == "on" else 4):
        debugger.run_to(launch, "puts")
        assert (debugger.evaluate("total"), debugger.evaluate("AT(N + 1)")) == (
            str(before),
            "8",
        )
        assert debugger.go().thread == "host code"
        if way == "gpu":
            assert "table lies on the GPU" in debugger.refusal("evaluate", expression="AT(0)")
            assert debugger.evaluate("host[N - 1]") == "8"
        else:
            assert debugger.evaluate("total") == str(before + 8)
            assert debugger.evaluate("table") == "{7, 8}"
        assert 'No symbol "big"' in debugger.refusal("evaluate", expression="big")
        debugger.finish()


def test_halves_are_numbers_and_a_branchs_local_is_its_own(debugger):
    code = """#include <cuda_bf16.h>
#include <cuda_fp16.h>
template <int N> __global__ void k(half *out) {
    half h = __float2half(1.5f + threadIdx.x);
    __nv_bfloat16 b = __float2bfloat16(-3);
    out[threadIdx.x] = h;
    if (threadIdx.x == 0) {
        int own = 5;
        out[0] = own;
    }
}
half *out; cudaMalloc(&out, 4); k<2><<<1, 2>>>(out);"""
    assert debugger.run_to(code, "out[0]").functions in (["k"], ["k<2>"])
    shown = debugger.find("Locals")
    assert (shown["h"], shown["b"], debugger.evaluate("out[1]")) == ("1.5", "-3", "2.5")
    assert shown["out"].endswith("[2] {1.5, 2.5}")
    assert list(debugger.find("Warp", "h").values()) == ["1.5", "2.5 (waits at line 11)"]
    assert list(debugger.find("Warp", "own").values()) == ["5", "none (waits at line 11)"]


def test_a_step_into_a_launch_without_the_thread_comes_back(debugger):
    code = (
        '%%cu --thread 5\n__global__ void k() {\n    int i = 0;\n}\nk<<<1, 2>>>();\nputs("after");'
    )
    debugger.run_to(code, "k<<<")
    stop = debugger.go("stepIn")
    assert (stop.thread, stop.line) == ("host code", 6)


def test_a_constructor_that_runs_before_main_stops(debugger):
    code = (
        "struct Early {\n    Early() {\n        n = 1;\n    }\n    int n;\n} early;\nint main() {}"
    )
    stop = debugger.run_to(code, "n = 1")
    assert (stop.line, stop.functions[0]) == (3, "Early::Early")


def test_a_graphs_kernel_stops_among_libraries_and_streams(debugger):
    code = """#include <thrust/device_vector.h>
__global__ void scale(int *d, int by) {
    d[threadIdx.x] *= by;
}
thrust::device_vector<int> data(4, 1);
cudaStream_t stream; cudaStreamCreate(&stream);
cudaGraph_t graph; cudaGraphExec_t ready;
cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
scale<<<1, 4, 0, stream>>>(data.data().get(), 2);
scale<<<1, 4, 0, stream>>>(data.data().get(), 5);
cudaStreamEndCapture(stream, &graph);
cudaGraphInstantiate(&ready, graph);
cudaGraphLaunch(ready, stream);
cudaStreamSynchronize(stream);
thrust::reduce(data.begin(), data.end())"""
    assert (debugger.run_to(code, "*= by").functions, debugger.evaluate("by")) == (["scale"], "2")
    assert (debugger.go().functions, debugger.evaluate("by * d[0]")) == (["scale"], "10")
    assert debugger.finish().result == "40"


def test_a_step_into_a_launch_that_fails_comes_back(debugger):
    code = '__global__ void k() {\n    int i = 0;\n}\nk<<<1, 2048>>>();\nputs("after");'
    debugger.run_to(code, "k<<<")
    assert debugger.go("stepIn").line == 5
