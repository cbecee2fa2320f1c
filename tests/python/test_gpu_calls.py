"""Arrays that are on the GPU already: streams, graphs and faults."""

import time

import pytest
from client import NVCC
from python_cells import ADD, SOLVE, py, raised

pytestmark = pytest.mark.gpu


@pytest.fixture
def gpu(start_mixed):
    kernel = start_mixed(NVCC | {"XLA_PYTHON_CLIENT_PREALLOCATE": "false"})
    kernel.ok(ADD + "\n" + SOLVE)
    py(kernel, "import torch; a = torch.ones(4, device='cuda'); b = torch.zeros_like(a)")
    return kernel


def test_each_library_is_used_in_place(gpu):
    gpu.ok("__global__ void where(const float *p, size_t *out) { *out = (size_t)p; }")
    arrays = """import cupy, jax.numpy as jnp
c, j, out = cupy.full(4, 10, "f4"), jnp.full(4, 100, "f4"), np.zeros(1, "u8")
places = [cu.where[1, 1](x, out) or int(out[0]) for x in (a, c, j)]
places == [a.data_ptr(), c.data.ptr, j.unsafe_buffer_pointer()]"""
    assert py(gpu, arrays) == "True"
    sums = """for x in (a, a, c, c, j, j, np.ones(4, "f4")): cu.add[1, 4](x, b, 4)
for _ in range(3): cu.add[1, 4](c, c, 4)
cu.solve(j, c, 4); float(b[3]), float(c[3])"""
    assert py(gpu, sums) == "(223.0, 180.0)"
    assert "JAX arrays cannot change" in raised(gpu, "ValueError", "cu.add[1, 4](a, j, 4)")
    assert "outside jax.jit" in raised(
        gpu, "TypeError", "import jax; jax.jit(lambda x: cu.add[1, 4](x, b, 4))(j)"
    )


def test_a_repeated_launch_is_checked_like_the_first(gpu):
    gpu.ok("__global__ void wide(float4 *v, float by) { v->x = by; }")
    warm = "import cupy; c = cupy.ones(8, 'f4'); big = torch.ones(12, device='cuda')\n"
    warm += "cu.add[1, 4](a, b, 4); cu.add[1, 4](c, c, 4); cu.wide[1, 1](big, 2.0)\n"
    for ename, code, words in [
        ("TypeError", "cu.add[1, 4](a, b.double(), 4)", "not of float64"),
        ("TypeError", "cu.add[1, 4](c, c.astype('i4'), 4)", "not of int32"),
        ("TypeError", "cu.add[1, 4](a, b, a[0])", "must be an integer"),
        ("TypeError", "cu.add[1, 4](a, b)", "lacks its argument n"),
        ("ValueError", "cu.add[1, 4](a[::2], b, 2)", "not contiguous"),
        ("ValueError", "cu.add[1, 4](c[::2], c, 2)", "not contiguous"),
        ("ValueError", "cu.add[1, 4](a, b, 2**40)", "must be from"),
        ("ValueError", "cu.wide[1, 1](big[1:5], 2.0)", "a multiple of 16 bytes"),
        ("ValueError", "cu.wide[1, 1](big, 1e60)", "too large"),
        ("CudaError", "cu.add[1, 2048](a, b, 4)", "2048 threads per block"),
    ]:
        assert words in raised(gpu, ename, warm + code), code
    assert py(gpu, warm + "cu.wide[1, 1](big, 3); cu.wide[1, 1](big, 5); float(big[0])") == "5.0"


STEPS = """void steps(const float *a, float *b, float *c, int n) {
    static cublasHandle_t handle;
    const float two = 2;
    if (!handle) cublasCreate(&handle);
    cudaMemset(c, 0, 4 * n);
    add<<<1, n>>>(a, c, n);
    cublasSscal(handle, n, &two, c, 1);
    cudaMemcpy(b, c, 4 * n, cudaMemcpyDeviceToDevice);
    cudaDeviceSynchronize();
}
void quietly(const float *a, float *b, int n) { add<<<1, n>>>(a, b, n); }"""
OTHERS = """__device__ float bias;
void rare(const float *a, float *b, int n) {
    cudaMemcpyToSymbol(bias, a, 4, 0, cudaMemcpyDeviceToDevice);
    cudaMemcpyFromSymbol(b, bias, 4, 0, cudaMemcpyDeviceToDevice);
}
void thrusting(const float *a, float *b, int n) { thrust::copy(thrust::device, a, a + n, b); }
void own_stream(const float *a, float *b, int n) {
    cudaStream_t own;
    cudaStreamCreate(&own);
    add<<<1, n, 0, own>>>(a, b, n);
    cudaStreamDestroy(own);
}"""
# The side stream is still busy when the call is made, so work on any other would see zeros.
ON_A_SIDE_STREAM = """def late(call):
    call(); a.zero_(); b.zero_(); torch.cuda.synchronize()
    with torch.cuda.stream(side):
        torch.cuda._sleep(100_000_000)
        a.fill_(3)
        call()
        return float(b[0])
side, c = torch.cuda.Stream(), torch.empty_like(a)
"""


def test_work_runs_on_the_current_stream(gpu):
    gpu.ok(STEPS)
    gpu.ok(OTHERS)
    calls = [
        "cu.add[1, 4](a, b, 4)",
        *(
            f"cu.{name}(a, b, 4)"
            for name in ("solve", "quietly", "rare", "thrusting", "own_stream")
        ),
        "cu.steps(a, b, c, 4)",
    ]
    results = ", ".join(f"late(lambda: {call})" for call in calls)
    assert py(gpu, ON_A_SIDE_STREAM + results) == "(3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 6.0)"
    # Nor does it wait for the default stream.
    busy = """cu.quietly(a, b, 4); cu.add[1, 4](a, b, 4); torch.cuda.synchronize()
torch.cuda._sleep(2_000_000_000)
with torch.cuda.stream(side): cu.quietly(a, b, 4)
cu.add[1, 4, 0, side](a, b, 4)
side.synchronize(); torch.cuda.current_stream().query()"""
    assert py(gpu, busy) == "False"
    cupy = """import cupy
x, y = cupy.zeros(4, "f4"), cupy.zeros(4, "f4"); cu.add[1, 4](x, y, 4); torch.cuda.synchronize()
with cupy.cuda.Stream(non_blocking=True) as own:
    with torch.cuda.stream(torch.cuda.ExternalStream(own.ptr)): torch.cuda._sleep(100_000_000)
    x.fill(5); cu.add[1, 4](x, y, 4); cu.solve(x, y, 4); seen = float(y[0])
seen"""
    assert py(gpu, cupy) == "10.0"


def test_calls_are_captured_into_a_graph(gpu):
    gpu.ok(STEPS)
    gpu.ok("__global__ void fresh(float *b) { b[0] += 100; }")
    capture = """c = torch.empty_like(a); cu.steps(a, b, c, 4); b.zero_()
graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    cu.steps(a, b, c, 4); cu.add[1, 4](a, b, 4); cu.add[1, 4](a, b, 4); cu.solve(a, b, 4)
    cu.fresh[1, 1](b)
    try: cu.add[1, 4](np.ones(4, "f4"), b, 4)
    except ValueError as error: refusal = str(error)
before = float(b[0]); a.fill_(2); graph.replay()
before, float(b[0]), "is being captured" in refusal"""
    assert py(gpu, capture) == "(0.0, 110.0, True)"


WILD = "__global__ void wild(float *x) { x[1L << 40] = 1; }"


@pytest.mark.parametrize(
    "call",
    [
        "cu.wild[1, 1](a)",
        "cu.wild[1, 1](np.ones(1, 'f4'))",
        "cu.starts(a)",
        "cu.waits(a)",
        "cu.wild[1, 1](a); a.cpu()",
    ],
)
def test_a_fault_names_its_kernel_and_what_it_did(gpu, call):
    label = gpu.ok(WILD).label
    gpu.ok("void starts(float *x) { wild<<<1, 1>>>(x); }")
    gpu.ok("void waits(float *x) { wild<<<1, 1>>>(x); cudaDeviceSynchronize(); }")
    checked = raised(gpu, "CheckError", "cu.wild.checked[1, 1](a)")
    assert checked.startswith(f"{label}:1:") and py(gpu, "float(a.sum())") == "4.0"
    cell = gpu.run("%%py\n" + call)
    assert cell.reply["status"] == "error"
    assert "kernel wild" in cell.traceback and ("waits" in call or f"({label}:1)" in cell.traceback)
    assert "ends this Python's CUDA context" in cell.traceback and ".checked[" in cell.traceback
    assert "since an earlier fault" in raised(gpu, "CudaError", "cu.add[1, 4](a, b, 4)")
    gpu.ok("%%py\nexit()")
    again = "from jupyter_cuda import cu; import numpy as np; x = np.ones(1, 'f4')\n"
    assert py(gpu, again + "cu.add[1, 1](x, x, 1); x.tolist()") == "[2.0]"


def test_the_wait_for_an_endless_kernel_can_be_interrupted(gpu):
    gpu.ok("__global__ void spin(volatile float *flag) { while (!*flag) {} }")
    cell = gpu.send("%%py\ncu.spin[1, 1](b); print('launched', flush=True)")
    gpu.wait(lambda: cell.stdout)
    # Until the cell has ended, and only the wait is left.
    time.sleep(2)
    gpu.manager.interrupt_kernel()
    assert "still running kernel spin" in gpu.finish(cell).traceback
    assert py(gpu, "1 + 1") == "2"
    gpu.ok("%%py\nexit()")


def test_the_cpu_device_takes_arrays_from_the_gpu(gpu):
    gpu.ok("%device cpu")
    assert py(gpu, "cu.add[1, 4](a, b, 4); b.tolist()") == "[1.0, 1.0, 1.0, 1.0]"
    assert "of argument b" in raised(gpu, "CheckError", "cu.add[1, 8](a, b, 8)")
    gpu.ok("%device gpu")
    assert py(gpu, "cu.add[1, 4](a, b, 4); b.tolist()") == "[2.0, 2.0, 2.0, 2.0]"
