"""--sweep. Variants wait for known times, so that the best is known."""

import re

import pytest
from client import cli, line_of, program

GRID = """%%cu --sweep NAP=30000, 1000 WIDTH=64,32,2048 --timeout 60
#include <notebook.h>
#include <unistd.h>
#define NAP 5
__global__ void fill(int *out) { out[threadIdx.x] = 1; }
int main() {
    static_assert(NAP < 2000 || WIDTH != 32, "not <this> one");
    int *out, ones[64];
    for (int &one : ones) one = 1;
    cudaMalloc(&out, sizeof ones), cudaMemset(out, 0, sizeof ones);
    fill<<<1, WIDTH>>>(out);
    nb_check(out, ones, 64);
    puts("unseen");
    nb_bench("nap", [] { usleep(WIDTH == 64 ? NAP : 1); });
}"""


def views(cell):
    kinds = ("display_data", "update_display_data")
    shown = [m["content"] for m in cell.messages if m["msg_type"] in kinds]
    return [each["data"] for each in shown if each.get("transient")]


def table(view):
    return [re.split(r"\s{2,}", line.strip()) for line in view["text/plain"].splitlines()]


@pytest.mark.slow
def test_a_variant_that_fails_is_a_row_and_never_the_best(kernel):
    cell = kernel.ok(GRID)
    *progress, last = views(cell)
    assert " of 6) variants" in progress[0]["text/plain"]
    assert "the best is NAP=1000 WIDTH=64" in last["text/plain"] and cell.stdout == ""
    rows = {tuple(each[:2]): each[-1] for each in table(last)[2:8]}

    def at(text):
        return f"{cell.label}:{line_of(GRID, text)}"

    assert rows["1000", "64"] == "best" and float(rows["30000", "64"].removesuffix("x")) > 1
    assert rows["30000", "32"].startswith(f"CompileError: {at('static_assert')}:")
    assert rows["1000", "32"] == f"CheckError: {at('nb_check')}: nb_check: 32 of 64 values differ."
    assert rows["1000", "2048"].startswith(f"CudaError: {at('fill<<<')}: ")
    assert "not &lt;this&gt; one" in last["text/html"] and "A heat map" in last["text/html"]


@pytest.mark.slow
def test_values_may_name_earlier_kernels_which_are_timed_without_nb_bench(kernel):
    kernel.ok("""__device__ float result = 2;
__global__ void slow() { for (int i = 0; i < 20000000; i++) result = sqrtf(result + 1); }
__global__ void quick() { result = 1; }""")
    cell = kernel.ok("%%cu --sweep KERNEL=slow,quick\nvoid go() { KERNEL<<<1, 1>>>(); }\ngo();")
    last = views(cell)[-1]
    assert "put #define KERNEL slow above them" in cell.notes
    assert "the best is KERNEL=quick" in last["text/plain"]
    assert (
        "all its kernels, in one run" in last["text/plain"] and "A bar chart" in last["text/html"]
    )


@pytest.mark.slow
def test_an_interrupt_keeps_the_rows_so_far(cpu_kernel):
    body = 'nb_bench("none", [] {});\nwhile (ENDLESS) pause();'
    top = "#include <notebook.h>\n#include <unistd.h>"
    cell = cpu_kernel.send("%%cu --sweep ENDLESS=0,1\n" + program(body, top))
    cpu_kernel.wait(lambda: any("1 of 2" in view["text/plain"] for view in views(cell)))
    cpu_kernel.manager.interrupt_kernel()
    assert cpu_kernel.finish(cell).ename == "KeyboardInterrupt"
    last = views(cell)[-1]["text/plain"]
    assert "the best is ENDLESS=0" in last and "stopped after 1 of 2 variants" in last


def test_it_fails_if_no_variant_goes_well(tmp_path):
    (tmp_path / "a.cu").write_text("int main() { return STATUS; }")
    done = cli(
        "run",
        "--device",
        "cpu",
        "--sweep",
        "STATUS=3",
        tmp_path / "a.cu",
        env={"JUPYTER_CUDA_NVCC": "none"},
    )
    assert done.returncode == 1 and "No variant went well. With STATUS=3:" in done.stderr


def test_mistakes_are_named_before_much_is_built(cpu_kernel):
    many = ",".join(map(str, range(17)))
    for options, code, words in [
        ("--sweep 8,16", "N;", "such as TILE=8,16,32"),
        ("--sweep N=", "N;", "needs values for N"),
        ("--sweep N=1 --sweep N=2", "N;", "names N twice"),
        (f"--sweep N={many} M={many}", "N + M;", "at most 256"),
        ("--sweep N=1,2 --profile", "N;", "goes with no option"),
        ("--sweep TILES=1,2", program("return TILE;"), "TILES, which this code does not use"),
        ("--sweep N=1,2", "__global__ void k(int *p) { *p = N; }", "something to run"),
    ]:
        assert words in cpu_kernel.fails("UsageError", f"%%cu {options}\n{code}").traceback
    broken = cpu_kernel.fails(
        "CompileError", f"%%cu --sweep N={many}\n" + program("return N + lost;")
    )
    assert f"{broken.label}:5" in broken.traceback and not views(broken)
    assert "That is with N=0." in broken.traceback
