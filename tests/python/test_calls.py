"""Kernels and host functions on NumPy arrays, on both devices."""

import os
import subprocess
import sys

import pytest
from client import CPU, PREFIX, WAYS, line_of
from python_cells import ADD, SOLVE, plain, py, python_with, raised

ARRAYS = "a = np.arange(4, dtype=np.float32); b = np.ones_like(a)\n"


def test_a_kernel_runs_in_its_newest_form(mixed):
    mixed.ok(ADD, cell_id="add")
    assert py(mixed, ARRAYS + "cu.add[1, 32](a, b, 4); b.tolist()") == "[1.0, 2.0, 3.0, 4.0]"
    py(mixed, "held = cu.add[(1, 1), (32,)]")
    mixed.ok(ADD.replace("+=", "*="), cell_id="add")
    assert py(mixed, "held(a, n=4, b=b); b.tolist()") == "[0.0, 2.0, 6.0, 12.0]"
    # One array for both, and two that overlap.
    assert (
        py(mixed, "held(b, b, 4); held(b[3:], b[1:], 1); b.tolist()") == "[0.0, 576.0, 36.0, 144.0]"
    )
    assert py(mixed, "held(a[:0], b[:0], 0); held(None, None, 0); 1") == "1"
    mixed.ok("%forget add")
    assert raised(mixed, "TypeError", "held(a, b, 4)") == "add is no longer defined"


@pytest.mark.slow
def test_arguments_are_checked_by_name(mixed):
    mixed.ok(ADD + "\n" + SOLVE + "\n__device__ int helper() { return 1; }")
    py(mixed, ARRAYS + "fixed = b.copy(); fixed.flags.writeable = False; add = cu.add[1, 4]")
    for ename, code, words in [
        ("TypeError", "add(a, b)", "add(const float *a, float *b, int n) lacks its argument n"),
        ("TypeError", "add(a, b, 4, 5)", "takes 3 arguments, not 4"),
        ("TypeError", "add(a, b, 4, m=4)", "has no parameter m"),
        (
            "TypeError",
            "add(a, b.astype('f8'), 4)",
            "b (float *) must be an array of float32, not of float64",
        ),
        ("TypeError", "add([1.0], b, 4)", "a (const float *) must be an array, not a list"),
        ("TypeError", "add(4, a, b)", "a (const float *) must be an array, not an int"),
        ("TypeError", "add(a, b, 4.0)", "n (int) must be an integer, not a float"),
        ("TypeError", "add(a, b, np.array([4]))", "n (int) must be an integer, not an array"),
        ("ValueError", "add(a, b, 2**31)", "n (int) must be from -2147483648 to 2147483647"),
        ("ValueError", "add(a[::2], b, 2)", "a (const float *) is not contiguous"),
        ("ValueError", "add(a, fixed, 4)", "b (float *) may be written to, but it is read-only"),
        ("ValueError", "add(a.astype('>f4'), b, 4)", "has the other byte order"),
        ("TypeError", "cu.add(a, b, 4)", "Launch it as add[blocks, threads]"),
        ("TypeError", "cu.solve[1, 1](a, b, 4)", "solve is a host function"),
        ("TypeError", "cu.helper()", "only a kernel can call"),
        ("TypeError", "cu.add[5 / 4, 4]", "must be whole, not 1.25. Round up"),
        ("TypeError", "cu.add[4]", "a launch is [blocks, threads]"),
        ("TypeError", "cu.add[1, 4, 0, 'x']", "fourth member must be a stream"),
        ("TypeError", "add(range(4), b, 4)", "not a range. Pass np.array(..., np.float32)"),
        ("AttributeError", "cu.ad", "Did you mean add?"),
        (
            "CudaError",
            "cu.add[1, 2048](a, b, 4)",
            "2048 threads per block; this device allows 1024",
        ),
        ("CudaError", "cu.add[0, 4](a, b, 4)", "the grid has 0 blocks"),
    ]:  # fmt: skip
        assert words in raised(mixed, ename, code), code
    assert py(mixed, "add(fixed, b, np.int64(4)); b.tolist()") == "[2.0, 2.0, 2.0, 2.0]"
    caught = "try: cu.add[1, 2048](a, b, 4)\nexcept jupyter_cuda.CudaError as e: error = e\n"
    assert py(mixed, caught + "isinstance(error, jupyter_cuda.CellError)") == "True"


TYPES = """typedef float real;
enum Mode { SLOW, FAST };
namespace geometry {
struct Body { char tag; double mass; };
static __global__ void weigh(const Body *bodies, Body extra, double *out) {
    *out = bodies[0].mass + bodies[1].mass + extra.mass + extra.tag;
}
}
__global__ void scalars(double *out, real f, char c, double d, short s, bool b, size_t z, Mode m,
                        half h, __nv_bfloat16 g, float3 v, dim3 size, float last = 0.5f) {
    double all[] = {f, (double)c, d, (double)s, (double)b, (double)z, (double)m, (float)h, (float)g,
                    v.z, (double)size.y, last};
    for (int i = 0; i < 12; i++) out[i] = all[i];
}
__global__ void vectors(float4 *__restrict__ v, half2 *h, const int rows[][2]) {
    v->w += __low2float(*h) + rows[1][0];
    *h = __floats2half2_rn(8, 9);
}
__global__ void which(int *out, const float *) { *out = 1; }
__global__ void which(int *out, const double *) { *out = 2; }
__global__ void which(int *out, int) { *out = 3; }
__global__ void which(int *out, float) { *out = 4; }
__global__ void norm(float *x) { *x = -*x; }
template <class T, int K = 1> __global__ void scale(T *x, T by) { x[threadIdx.x] *= by * (T)K; }
__global__ void reverse(int *x) {
    extern __shared__ int kept[];
    kept[threadIdx.x + 20000] = x[threadIdx.x];
    __syncthreads();
    x[threadIdx.x] = kept[blockDim.x - 1 - threadIdx.x + 20000];
}"""


@pytest.mark.slow
def test_types_overloads_and_templates(mixed):
    mixed.ok("%arch sm_90" if not mixed.is_on_gpu else "%arch")
    mixed.ok(TYPES)
    call = "cu.scalars[1, 1](out, 2, 'A', 2.5, -3, True, 2**40, 1, 1.5, 3.0, (1, 2, 7), (4, 5))"
    assert py(mixed, f"out = np.zeros(12); {call}; print(out.tolist())") == ""
    expected = [2, 65, 2.5, -3, 1, 2**40, 1, 1.5, 3, 7, 5, 0.5]
    assert py(mixed, f"out.tolist() == {expected}") == "True"
    bodies = """Body = np.dtype([("tag", "i1"), ("mass", "f8")], align=True)
bodies = np.array([(1, 10), (2, 20)], Body)
cu.geometry.weigh[1, 1](bodies, bodies[1], out); float(out[0])"""
    assert py(mixed, bodies) == "52.0"
    vectors = """v, h = np.ones(4, "f4"), np.array([2, 0], "f2")
cu.vectors[1, 1](v, h, np.array([[1, 2], [3, 4]], "i4"))
cu.norm[1, 1](v); v.tolist(), h.tolist()"""
    assert py(mixed, vectors) == "([-1.0, 1.0, 1.0, 6.0], [8.0, 9.0])"
    which = """n = np.zeros(1, "i4")
[cu.which[1, 1](n, x) or int(n[0]) for x in (v, out, 1, 1.0, np.float32(1))]"""
    assert py(mixed, which) == "[1, 2, 3, 4, 4]"
    assert "no overload of which takes (an array, an array)" in raised(
        mixed, "TypeError", "cu.which[1, 1](n, h)"
    )
    scale = """cu["scale<float, 4>"][1, 2](v, 2); cu.scale[1, 1](n, 3); cu.scale[1, 2](h, 0.5)
v.tolist(), n.tolist(), h.tolist()"""
    assert py(mixed, scale) == "([-8.0, 8.0, 1.0, 6.0], [12], [4.0, 4.5])"
    shared = "x = np.arange(3, dtype='i4'); cu.reverse[1, 3, 80100](x); x.tolist()"
    assert py(mixed, shared) == "[2, 1, 0]"
    unknown = raised(mixed, "CompileError", 'cu["scale<nothing>"][1, 1](v, 1)')
    assert "nothing" in unknown and "jc_" not in unknown and "added by" not in unknown
    unfit = raised(mixed, "CompileError", 'cu["scale<int2>"][1, 1](x, (1, 1))')
    assert f":{line_of(TYPES, 'void scale')}" in unfit and "jc_" not in unfit
    assert "added by" not in unfit


HOST = """float total(const float *x, int n) { float sum = 0; while (n--) sum += x[n]; return sum; }
float2 ends(const float *x, const int &n, int &seen) { seen = n; return {x[0], x[n - 1]}; }
float *make(int n) { float *p; cudaMalloc(&p, 4 * n); cudaMemset(p, 0, 4 * n); return p; }
void fetch(float *out, const float *from, int n, cudaStream_t stream) {
    cudaMemcpyAsync(out, from, 4 * n, cudaMemcpyDefault, stream);
}
size_t length(const char *text) { return strlen(text); }
float dot(const float *x, const float *y, int n) {
    static cublasHandle_t handle;
    if (!handle) cublasCreate(&handle);
    float result;
    cublasSdot(handle, n, x, 1, y, 1, &result);
    return result;
}
std::vector<float> listed() { return {}; }"""


@pytest.mark.slow
def test_host_functions(mixed):
    mixed.ok("\n".join([ADD, SOLVE, HOST]))
    assert (
        py(mixed, ARRAYS + "cu.solve(a, b, 4); cu.total(b, 4), cu.dot(a, b, 4)") == "(10.0, 20.0)"
    )
    assert py(mixed, "n = np.zeros(1, 'i4'); cu.ends(b, 3, n), int(n[0])") == "((1.0, 3.0), 3)"
    handle = (
        "p = cu.make(4); cu.add[1, 4](a, p, 4); cu.fetch(b, p, 4); b.tolist(), cu.length('héh')"
    )
    assert py(mixed, handle) == "([0.0, 1.0, 2.0, 3.0], 4)"
    assert "returns a type that Python cannot take" in raised(mixed, "TypeError", "cu.listed()")


FAILING = """__global__ void idle() {}
void crowd() { idle<<<1, 2048>>>(); }
void leave() { printf("leaving\\n"); exit(3); }
int crash(int *p) { return *p; }
void insist(int n) { assert(n > 0); }
void toss() { throw std::runtime_error("no luck"); }
int fine() { return 7; }"""


@pytest.mark.slow
def test_a_failing_host_function_raises_and_spares_python(mixed):
    label = mixed.ok(FAILING).label
    for _ in range(2):
        assert raised(mixed, "CudaError", "cu.crowd()").startswith(f"{label}:2: the launch of idle")
    left = mixed.fails("ExitStatus", "%%py\ncu.leave()")
    assert left.stdout == "leaving\n" and "3" in left.reply["evalue"]
    assert f"{label}:4" in raised(mixed, "Crash", "cu.crash(None)")
    assert "n > 0" in mixed.fails("Crash", "%%py\ncu.insist(0)").shown
    assert "no luck" in mixed.fails("Crash", "%%py\ncu.toss()").shown
    assert py(mixed, "cu.fine()") == "7"


VARIABLES = """__constant__ float weights[2];
int calls = 0;
std::vector<int> seen;
int set(const float *from) {
    cudaMemcpyToSymbol(weights, from, sizeof weights, 0, cudaMemcpyDefault);
    seen.push_back(1);
    return ++calls;
}
template <int K> __global__ void get(float *out) { out[threadIdx.x] = K * weights[threadIdx.x]; }"""


@pytest.mark.slow
def test_functions_share_variables_as_in_one_file(mixed):
    mixed.ok(VARIABLES)
    assert py(mixed, ARRAYS + "cu.set(a[2:]), cu.set(a[2:])") == "(1, 2)"
    cell = mixed.ok("%%py\ncu['get<10>'][1, 2](b); b.tolist(), cu.set(a)")
    assert cell.result == "([20.0, 30.0, 1.0, 1.0], 3)"
    assert "the value of seen could not be copied" in cell.notes
    assert py(mixed, "cu['get<10>'].checked[1, 2](b); b.tolist()") == "[0.0, 10.0, 1.0, 1.0]"
    mixed.ok("int calls = 100;")
    assert py(mixed, "cu['get<10>'][1, 2](b); float(b[1]), cu.set(a)") == "(10.0, 101)"


def test_printf_shows_in_order_under_the_calling_cell(mixed):
    mixed.ok('__global__ void say(int n) { printf("kernel %d\\n", n); }')
    cell = mixed.ok("%%py\nfor n in range(2):\n    print('python', n)\n    cu.say[1, 1](n)")
    assert cell.stdout == "python 0\nkernel 0\npython 1\nkernel 1\n"


BUGS = """__global__ void overrun(float *x) {
    x[threadIdx.x] = 1;
}
__global__ void race(float *x) {
    __shared__ float s[64];
    s[threadIdx.x] = threadIdx.x;
    x[0] = s[63 - threadIdx.x];
}
__global__ void spin(volatile int *flag) { printf("spinning\\n"); while (*flag < 2) *flag ^= 1; }"""


@pytest.mark.slow
def test_a_checked_call_finds_the_line_and_changes_nothing(mixed):
    label = mixed.ok(BUGS).label
    overrun = raised(mixed, "CheckError", "x = np.zeros(4, 'f4'); cu.overrun.checked[1, 8](x)")
    assert overrun.startswith(f"{label}:2: out-of-bounds write") and "added by" not in overrun
    assert "race" in raised(mixed, "CheckError", "cu.race.checked[1, 64](x)")
    assert py(mixed, "cu.overrun.checked[1, 2](x); x.tolist()") == "[1.0, 1.0, 0.0, 0.0]"
    assert py(mixed, "cu.overrun[1, 3](x); x.tolist()") == "[1.0, 1.0, 1.0, 0.0]"


def test_the_cpu_device_checks_every_call_and_can_be_interrupted(start_mixed):
    kernel = start_mixed(CPU)
    label = kernel.ok(BUGS).label
    for _ in range(2):
        report = raised(kernel, "CheckError", "x = np.zeros(4, 'f4'); cu.overrun[1, 8](x)")
        assert report.startswith(f"{label}:2: out-of-bounds write")
        assert "of the 16 bytes of argument x" in report
    assert f"{label}:7" in raised(kernel, "CheckError", "cu.race[1, 64](x)")
    assert f"{label}:2" in kernel.run("%%py\ncu.overrun[1, 1](None)").reply["evalue"]
    cell = kernel.send("%%py\ncu.spin[1, 1](np.zeros(1, 'i4'))")
    kernel.wait(lambda: "still running" in cell.notes)
    kernel.manager.interrupt_kernel()
    assert kernel.finish(cell).ename == "KeyboardInterrupt"
    assert py(kernel, "cu.overrun[1, 1](x); x.tolist()") == "[1.0, 0.0, 0.0, 0.0]"


@pytest.mark.slow
@pytest.mark.parametrize("way", ["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def test_a_live_notebook_keeps_its_variables_beside_pythons_calls(way, start_mixed):
    kernel = start_mixed(WAYS[way] | {"JUPYTER_CUDA_LIVE": "on"})
    kernel.ok(ADD)
    kernel.ok("float *ones; cudaMallocManaged(&ones, 4); *ones = 1;")
    assert py(kernel, "x = np.ones(2, 'f4'); cu.add[1, 2](x + 1, x, 2); x.tolist()") == "[3.0, 3.0]"
    raised(kernel, "CudaError", "cu.add[1, 2048](x, x, 2)")
    again = 'add<<<1, 1>>>(ones, ones, 1); cudaDeviceSynchronize(); printf("%g", *ones);'
    assert kernel.ok(again).stdout == "2"
    kernel.ok("float first() { return *ones; }")
    assert "ones is a live variable" in raised(kernel, "CompileError", "cu.first()")


def test_a_forked_process_is_refused(mixed):
    mixed.ok(ADD)
    code = """import multiprocessing
def job(n):
    launch(a, b, n)
launch = cu.add[1, 4]
job(4)
with multiprocessing.get_context("fork").Pool(1) as pool:
    pool.map(job, [4])"""
    assert "in a forked process" in raised(mixed, "UsageError", ARRAYS + code)
    assert py(mixed, "job(4); b.tolist()") == "[1.0, 3.0, 5.0, 7.0]"


@pytest.mark.slow
def test_a_loaded_file_stays_as_it_was(mixed):
    ops = '#include "n.h"\nint get() { return N; }\ntemplate <class T> T add(T x) { return x + N; }'
    mixed.ok("%%writefile ops.cu\n" + ops)
    mixed.ok("%%writefile n.h\n#define N 1")
    py(mixed, "old = load('ops.cu')")
    mixed.ok("%%writefile n.h\n#define N 2")
    assert py(mixed, "new = load('ops.cu'); old.get(), new.get(), new.add(5)") == "(1, 2, 7)"
    assert "changed since load()" in raised(mixed, "UsageError", "old.add(5)")
    mixed.ok("%%writefile ops.cu\n" + ops.replace("return N", "return -N"))
    assert py(mixed, "old.get(), new.get(), new.add(5)") == "(1, 2, 7)"
    assert "changed since load()" in raised(mixed, "UsageError", "new.add(0.5)")


def test_help_tab_and_headers(start_mixed):
    kernel = start_mixed(CPU)
    label = kernel.ok(ADD).label
    shown = kernel.ok("%%py\nhelp(cu.add)").stdout
    assert "add[blocks, threads](a, b, n)" in shown and "Adds a to b." in shown
    assert f"{label}:2" in shown
    kernel.ok("#if 0\nint later() { return 1; }\n#else\nint later() { return 2; }\n#endif")
    code = "%%py\ncu.l"
    (match,) = kernel.ask("complete_request", code=code, cursor_pos=len(code))["matches"]
    assert match.endswith("later") and py(kernel, "cu.later()") == "2"
    answer = kernel.ask("inspect_request", code="cu.add", cursor_pos=6, detail_level=0)
    assert "const float *a" in plain(answer["data"]["text/plain"])
    header = kernel.folder / "value.h"
    header.write_text("inline int value() { return 1; }\n")
    kernel.ok('#include "value.h"')
    assert py(kernel, "cu.value()") == "1"
    header.write_text("inline int value() { return 22; }\n")
    assert py(kernel, "cu.value()") == "22"
    told = kernel.run("#include <torch/extension.h>\nvoid f(torch::Tensor x) {}")
    assert "from jupyter_cuda import cu" in told.notes


SCRIPT = """import os, numpy as np, jupyter_cuda
from jupyter_cuda import load
ops = load("my ops/ops.cu", flags=["-O3", "-DSTEP=2"])
a = np.ones(4, "f4"); b = a.copy()
ops.add[1, 4](a, b, 4); ops.solve(a, b, 4)
if not os.fork():
    raise SystemExit
os.wait()
print(dir(ops), b.tolist(), ops.step(), ops["twice<int>"](4), ops.step())
for path in ("missing.cu", "broken.cu"):
    try:
        load(path)
    except jupyter_cuda.CellError as error:
        print(type(error).__name__, str(error).split(":")[0])
"""
OPS = f"""#include "step.h"
{ADD}
{SOLVE}
template <class T> T twice(T x) {{ return 2 * x; }}
int main() {{ puts("main has run"); }}
"""


@pytest.mark.slow
@pytest.mark.parametrize("way", ["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def test_load_in_a_script(way, tmp_path):
    (tmp_path / "my ops").mkdir()
    (tmp_path / "my ops/ops.cu").write_bytes(b"\xef\xbb\xbf" + OPS.replace("\n", "\r\n").encode())
    (tmp_path / "my ops/step.h").write_text("int steps;\nint step() { return steps += STEP; }\n")
    (tmp_path / "broken.cu").write_text("void f() { nothing(); }\n")
    path = f"{PREFIX}/lib/jupyter-cuda/python:{os.environ.get('PYTHONPATH', '')}"
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT],
        cwd=tmp_path,
        env=os.environ | WAYS[way] | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.stdout.splitlines() == [
        "['add', 'solve', 'step', 'twice'] [3.0, 3.0, 3.0, 3.0] 2 8 4",
        "UsageError Cannot read missing.cu",
        "CompileError broken.cu",
    ], done.stderr


AUTOGRAD = """import torch
class Twice(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        y = x.clone()
        cu.add[1, 32](x, y, x.numel())
        return y

    @staticmethod
    def backward(context, gradient):
        gradient = gradient.contiguous()
        y = gradient.clone()
        cu.solve(gradient, y, y.numel())
        return y

x = torch.arange(3.0, device=device, requires_grad=True)
y = Twice.apply(x)
y.sum().backward()
narrow = torch.tensor([1.5, 2], dtype=torch.bfloat16, device=device)
cu.halve[1, 2](narrow)
y.tolist(), x.grad.tolist(), narrow.tolist()"""


@pytest.mark.slow
@pytest.mark.parametrize("way", ["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def test_pytorch_and_autograd(way, start_mixed):
    python = python_with("torch", "ipykernel")
    if not python and not os.environ.get("JUPYTER_CUDA_TEST_ALL"):
        pytest.skip("needs PyTorch")
    kernel = start_mixed(WAYS[way] | {"JUPYTER_CUDA_PYTHON": python})
    halve = (
        "__global__ void halve(__nv_bfloat16 *x) { x[threadIdx.x] = (float)x[threadIdx.x] / 2; }"
    )
    kernel.ok("\n".join([ADD, SOLVE, halve]))
    for device in ("cpu", "cuda") if way == "gpu" else ("cpu",):
        result = py(kernel, f"device = {device!r}\n{AUTOGRAD}")
        assert result == "([0.0, 2.0, 4.0], [2.0, 2.0, 2.0], [0.75, 1.0])"
        wrong = "cu.add[1, 1](x, torch.ones(2, 2, device=device).T, 1)"
        assert "Pass its .contiguous()" in raised(kernel, "ValueError", wrong)
