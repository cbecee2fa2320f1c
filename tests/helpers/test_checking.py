"""nb_check. Its rules are tested in the installed library, and its reports through a kernel."""

import ctypes
import math
import subprocess

import numpy as np
import pytest
from client import PREFIX, line_of

SUPPORT = PREFIX / "lib" / "jupyter-cuda"
RAMP = np.arange(1, 1025, dtype="f4")


class Compared(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), ("kind", ctypes.c_int), ("size", ctypes.c_int))


def compare(got, expected, rtol=math.nan, atol=math.nan):
    arrays = [np.ascontiguousarray(each) for each in (got, expected)]
    sides = [Compared(each.ctypes.data, ord(each.dtype.kind), each.itemsize) for each in arrays]
    words = ctypes.create_string_buffer(2048)
    agrees = ctypes.CDLL(SUPPORT / "libmeasure.so").jc_compare(
        *map(ctypes.byref, sides),
        ctypes.c_size_t(arrays[0].size),
        1,
        ctypes.c_double(rtol),
        ctypes.c_double(atol),
        words,
    )
    return bool(agrees), words.value.decode()


def spoilt(where, value=-1):
    got = RAMP.copy()
    got[where] = value
    return got


@pytest.mark.parametrize(
    ("got", "words"),
    [
        (spoilt(slice(1000, None), 0), "Only the tail differs, from [1000] on"),
        (spoilt(slice(1000, None), 0), "The wrong values are all 0"),
        (
            spoilt(slice(1023, None)),
            "1 of 1,024 values differs.\n    Wrong: [1023] is -1, expected",
        ),
        (spoilt(slice(0, 32)), "Only the head differs, up to [31]"),
        (spoilt(slice(100, 200)), "Only one stretch differs, from [100] to [199]"),
        (spoilt(slice(31, None, 32)), "Every 32nd differs: those where index % 32 is 31"),
        (spoilt(slice(0, None, 3)), "Every 3rd differs: those where index % 3 is 0"),
        (spoilt(np.arange(1024) % 11 != 0), "Only every 11th is right"),
        (
            spoilt(np.arange(1024) % 64 >= 48),
            "16 of every 64 differ: those where index % 64 is from 48 to 63",
        ),
        (spoilt((np.arange(1024) + 1) % 32 < 2), "from 31 on, or up to 0"),
        (RAMP * 2, "Each is 2 times the expected value"),
        (RAMP - 7, "Each is 7 too small"),
        (np.roll(RAMP, -1), "expected one place later"),
        (np.roll(RAMP, 1), "expected one place earlier"),
        (RAMP.reshape(32, 32).T, "the transposed 32 x 32 matrix"),
        (spoilt([5, 9], np.nan), "2 are NaN, the first at [5]"),
        (spoilt([5], np.inf), "1 is infinite"),
        (
            spoilt([3, 700, 900], [0, 9000, 1]),
            "First: [3] is 0, expected 4\n    Worst: [700] is 9000",
        ),
        (RAMP.reshape(16, 64).T, "the transposed 16 x 64 matrix"),
        (RAMP[::-1], "in reverse"),
        (
            np.pad(RAMP.reshape(16, 64)[2:-2, 2:-2], 2),
            "the border of a 16 x 64 grid differs, 2 deep",
        ),
        (RAMP * (1 + np.random.default_rng(0).normal(0, 3e-4, 1024)), "may be rounding"),
    ],
    ids=lambda each: each[:24] if isinstance(each, str) else "",
)
def test_a_mismatch_is_described(got, words):
    agrees, text = compare(got, RAMP)
    assert not agrees and words in text


@pytest.mark.parametrize("step", [1, 0.1])
def test_slips_are_not_lost_in_a_long_ramp(step):
    ramp = (np.arange(1, 1 << 20) * step).astype("f4")
    assert not compare(ramp - np.float32(step), ramp)[0]
    text = compare(np.where(ramp > ramp[31], ramp, 0), ramp)[1]
    assert "Only the head differs, up to [31]" in text and "rounding" not in text


def test_rounding_passes_where_smooth_data_is_zero():
    angles = np.linspace(0, 7, 1 << 20)
    assert compare(np.sin(angles.astype("f4")), np.sin(angles))[0]
    matrix = np.random.default_rng(3).normal(size=(300, 300)).astype("f4") + 40 * np.eye(
        300, dtype="f4"
    )
    assert compare(matrix @ np.linalg.inv(matrix), np.eye(300))[0]
    assert compare(RAMP * 0, RAMP * 0)[1].endswith("exactly: each is 0.")


def test_scattered_errors_get_no_pattern():
    random = np.random.default_rng(1)
    for share in (0.01, 0.3, 0.6):
        got = np.where(random.random(1024) < share, random.random(1024) - 9, RAMP).astype("f4")
        lines = compare(got, RAMP)[1].splitlines()[1:]
        assert {line.split()[0] for line in lines} <= {
            "First",
            "First:",
            "Worst:",
            "Allowed:",
            "Both",
        }


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_a_product_summed_in_another_order_agrees_and_one_short_of_a_term_does_not(dtype):
    a, b = np.random.default_rng(2).uniform(-1, 1, (2, 48, 2048)).astype(dtype)
    terms = a.astype("g")[:, None] * b.astype("g")
    running = np.cumsum(terms.astype("f8" if dtype == "f8" else "f4"), axis=2).astype(dtype)
    assert compare(running[..., -1], terms.sum(axis=2))[0]
    assert not compare(running[..., -2], terms.sum(axis=2))[0]


def test_tolerances_follow_the_type_and_the_scale_of_the_data():
    huge = np.array([2**63 + 1], "u8")
    assert "is 9223372036854775809, expected 9223372036854775808" in compare(huge, huge - 1)[1]
    assert compare(huge, huge - 1, atol=1)[0]
    assert not compare(np.array([-1], "i1"), np.array([255], "u1"))[0]
    assert not compare(RAMP * 0, RAMP * np.float32(1e-20))[0]
    assert not compare(np.array([1e9, 2], "f4"), np.array([1e9, 1], "f4"))[0]
    assert not compare(RAMP.astype("f8") * (1 + 1e-7), RAMP.astype("f8"))[0]
    assert compare(RAMP * np.float32(1.001), RAMP, rtol=0.01)[0]
    assert not compare(np.nextafter(RAMP, 0, dtype="f4"), RAMP, rtol=0)[0]
    odd = np.array([np.inf, -np.inf, -0.0], "f4")
    assert compare(odd, odd + 0) == (True, "all 3 values agree exactly.")
    assert not compare(odd, -odd)[0] and not compare(RAMP[:1], odd[:1])[0]
    assert "1 of the expected values is NaN" in compare(odd[:1] * np.nan, odd[:1] * np.nan)[1]


EVERY_KIND = """%%cu -DNDEBUG
#include <notebook.h>
#include <complex>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <vector>
__device__ int on_device[2];
int sevens[] = {7, 8};
__global__ void triple(float *x, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] = 3 * i;
    if (i < 2) on_device[i] = 7 + i;
}
int main() {
    const int n = 1000;
    std::vector<double> expected(n);
    for (int i = 0; i < n; i++) expected[i] = 3 * i;
    float *device, *managed;
    cudaMalloc(&device, n * sizeof(float)), cudaMallocManaged(&managed, n * sizeof(float));
    cudaMemset(device, 0, n * sizeof(float));
    triple<<<n / 256, 256>>>(device, n);
    triple<<<4, 256>>>(managed, n);
    printf("%d", nb_check(managed, expected, n));
    printf("%d", nb_check(device, expected, n));
    for (int i = 0; i < 3; i++) nb_check(device, managed, 768, {.rtol = 0, .atol = 0});
    __half halves[] = {1.0f, 0.1f};
    __nv_bfloat16 brains[] = {1.0f, 0.1f};
    long double wide[] = {1, 0.1L};
    printf("%d", nb_check(halves, brains, 2) && nb_check(halves, wide, 2) &&
                 nb_check(on_device, sevens, 2) && cudaGetLastError() == cudaSuccess);
    uchar3 pixel = {1, 2, 3};
    printf("%d", nb_check(&pixel, std::vector<int>{1, 2, 3}, 1) && nb_check(0.1f, 0.1) &&
                 nb_check(std::vector<float>{1, 2}, std::vector<char>{1, 2}, {.rtol = 0}));
    nb_check(expected, std::vector<int>(3));
    nb_histogram(expected), nb_histogram(expected, 2 * n);
    float2 pairs[] = {{1, 2}, {3, 5}};
    std::complex<double> numbers[] = {{1, 2}, {3, 4}};
    nb_check(pairs, numbers, 2);
    nb_check(device, device, n);
    nb_check(device, expected, n * sizeof(float));
    nb_check((float *)nullptr, expected, n);
    nb_check(device, expected, 0);
}"""


def test_each_line_is_reported_and_a_mismatch_fails_the_cell(kernel):
    cell = kernel.fails("CheckError", EVERY_KIND)

    def at(text):
        return f"{cell.label}:{line_of(EVERY_KIND, text)}: nb_check"

    assert cell.stdout == "1011" and "larger than the vector" in cell.stderr
    assert at("(managed, expected") + ": all 1,000 values agree exactly." in cell.displays
    assert at("768") + " passed 3 times." in cell.displays
    for line, words in [
        ("(device, expected, n))", "232 of 1,000 values differ."),
        ("<int>(3)", "the two arrays have different sizes"),
        ("(pairs,", "1 of 2 values differs."),
        ("(device, device", "both arguments are the same array"),
        ("expected, n * sizeof", "the count is larger than the array"),
        ("nullptr", "the first pointer is null"),
        ("expected, 0", "the count is 0"),
    ]:
        assert f"{at(line)}: {words}" in cell.traceback
    assert "Only the tail differs, from [768] on" in cell.traceback
    assert "[1].y is 5, expected 4" in cell.traceback


def test_outside_a_notebook_it_prints_and_the_program_fails(tmp_path):
    (tmp_path / "a.cpp").write_text("""#include <notebook.h>
int main() {
    int got[] = {1, 2}, expected[] = {1, 3};
    nb_check(got, expected, 2);
    nb_bench("nothing", [] {});
}""")
    headers = f"-I{SUPPORT}/runtime/notebook"
    strict = ["-std=c++11", "-Wall", "-Wextra", "-Wshadow", "-Werror"]
    subprocess.run(["g++", *strict, headers, "a.cpp", "-ldl"], cwd=tmp_path, check=True)
    done = subprocess.run(["./a.out"], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 1 and "[1] is 2, expected 3" in done.stderr
    assert done.stdout.startswith("nothing: ") and "the median of" in done.stdout
