"""The short cuts behind calls on a GPU, as far as they can be seen without one."""

import ast
import re
import subprocess
from pathlib import Path

import pytest
from client import WAYS
from python_cells import ADD, SOLVE, py

pytestmark = pytest.mark.nvcc

ASK = "built = jupyter_cuda.session.current().ask(task='build', name={!r})\n"
MATHS = """#include <cstdint>
#ifndef TILE
#define TILE 8
#endif
template <class T> __device__ T square(T x) { return x * x; }
__global__ void maths(float *x, double *y, int64_t *n, uint8_t byte, half *h) {
    __shared__ float tile[TILE];
    tile[threadIdx.x % TILE] = fmaxf(x[0], -INFINITY) + expf(x[1]) * M_PI + FLT_EPSILON * x[2];
    __syncthreads();
    x[0] = tile[1] / sqrt(x[3]) + abs(x[4]) + pow(x[5], 2.5f) + min(x[6], FLT_MAX) + (float)*h;
    y[0] = square(y[1]) + max(y[2], -DBL_MAX) * M_SQRT2 + M_SQRT1_2 * y[3] + M_2_SQRTPI * y[4];
    n[0] = n[1] % INT_MAX + byte + (n[2] == INT_MIN) + (n[3] > UINT_MAX) + (x[7] < FLT_MIN);
}"""


def build(kernel, name):
    return ast.literal_eval(py(kernel, ASK.format(name) + "built['form'], built['path']"))


def machine_code(cubin):
    sections = subprocess.run(["readelf", "-SW", cubin], capture_output=True, text=True, check=True)
    found = re.search(r" \.text\.\S+\s+PROGBITS\s+\S+ (\S+) (\S+)", sections.stdout)
    start, size = (int(number, 16) for number in found.groups())
    return Path(cubin).read_bytes()[start : start + size]


@pytest.mark.slow
@pytest.mark.parametrize("flags", ["-DTILE=4", "--use_fast_math -O3 -DTILE=1"])
def test_nvrtc_builds_what_nvcc_does(start_mixed, flags):
    quick, plain = start_mixed(WAYS["nvcc"]), start_mixed(WAYS["plain"])
    quick.ok(f"%flags {flags}\n{MATHS}")
    plain.ok(f"%flags {flags} -no-compress\n{MATHS}")
    (form, image), (plain_form, library) = build(quick, "maths"), build(plain, "maths")
    assert (form, plain_form) == ("image", "library")
    code = machine_code(image)
    assert len(code) > 500 and Path(library).read_bytes().count(code) == 1


@pytest.mark.slow
def test_nvrtc_declines_what_it_could_get_wrong(start_mixed):
    kernel = start_mixed(WAYS["nvcc"])
    for code in [
        "#ifdef EOF\n#define X 1\n#else\n#define X 2\n#endif\n__global__ void k(int *x) { *x=X; }",
        "__global__ void k(int *x) { *x = RAND_MAX; }",
        "__global__ void k(int *x) { *x = pow(1.1f, *x); }",
        "__device__ int count;\n__global__ void k(int *x) { *x = count++; }",
        "%flags -Xptxas -O0\n__global__ void k(int *x) { *x = 1; }",
    ]:
        kernel.ok(code)
        assert build(kernel, "k")[0] == "library", code


@pytest.mark.slow
def test_an_edit_is_judged_as_before_once_python_makes_calls(start_mixed):
    kernel = start_mixed(WAYS["nvcc"])
    kernel.ok(ADD)
    assert build(kernel, "add")[0] == "image"
    broken = kernel.fails("CompileError", ADD.replace("a[i]", "missing"))
    assert f"{broken.label}:4" in broken.traceback
    kernel.fails("CompileError", ADD.replace("a[i]", "fmax(a[i], 0)"))
    assert "division by zero" in kernel.ok(ADD.replace("a[i]", "1 / 0")).stderr
    # What a later cell will define keeps neither the cell nor its other functions from building.
    kernel.ok(f"void later();\nvoid sooner() {{ later(); }}\n{SOLVE}")
    assert build(kernel, "solve")[0] == "library"


PACKING = """from jupyter_cuda import shortcuts, signature
(function,) = map(signature.Signature, built["entries"])
function.is_kernel = False
first = (None, 2, 2.5, 3, True, 1.5, (1, 2, 3), np.uint8(4))
pack = shortcuts.make(built["launcher"], function.bind(first, {}), bytes(64), 0, "")

def agree(place, value):
    given = (*first[:place], value, *first[place + 1 :])
    packed = pack(signature.NO_LAUNCH, given)
    return packed[64:] == function.pack(function.bind(given, {}).values)

like = [(1, -7), (2, float("inf")), (3, -32768), (4, False), (5, 0.25),
        (6, (4, 5, 6)), (7, np.uint8(9))]
unlike = [(0, 1), (1, 10**40), (2, 1e60), (3, 32768), (3, 2**70), (3, 1.0), (4, 2), (6, (1, 2))]
others = [(*first[:at], value, *first[at + 1 :]) for at, value in unlike]
[agree(*each) for each in like], [pack(signature.NO_LAUNCH, each) for each in others]"""


def test_a_repeated_call_is_packed_like_the_first_or_not_at_all(start_mixed):
    kernel = start_mixed(WAYS["nvcc"])
    kernel.ok("__global__ void k(int *, float, float, short, bool, half, int3, unsigned char) {}")
    like, unlike = ast.literal_eval(py(kernel, ASK.format("k") + PACKING))
    assert like == [True] * 7 and unlike == [False] * 8
