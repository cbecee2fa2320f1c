"""nb_bench. Times are compared only with waits of a known length, and with room to spare."""

import pytest
from client import NVCC
from views import html, rows

WAITS = """#include <notebook.h>
#include <string>
#include <unistd.h>
__global__ void count(int *runs) { ++*runs; }
int *runs, host_runs = 0;
cudaMallocManaged(&runs, sizeof(int));
*runs = 0;
double seconds = nb_bench("<b>$x$", [&] { usleep(20000); }, {.flops = 4e6, .bytes = 2000000});
nb_bench(std::string("count"), [&] { count<<<1, 1>>>(runs); host_runs++; }, {.flush = false});
printf("%d %d %d", seconds >= 0.02 && seconds < 2, *runs == host_runs, host_runs > 3);"""


def row(cell, name):
    """The table's, and not the chart's below it."""
    return next(each[1:] for each in rows(cell) if each[0] == name)


def test_rows_make_one_table_and_a_profiled_run_does_the_work_once(kernel):
    cell = kernel.ok(WAITS)
    assert cell.stdout == "1 1 1" and cell.displays.count("Bench") == 1
    median, _spread, speed_up, gigabytes, gigaflops = row(cell, "<b>$x$")
    milliseconds = float(median.removesuffix(" ms"))
    assert speed_up == "1.00x" and float(gigabytes) == pytest.approx(2 / milliseconds, rel=0.02)
    assert float(gigaflops) == pytest.approx(2 * float(gigabytes), rel=0.02)
    assert "Share" not in cell.displays and "host's clock" in cell.displays
    assert "&lt;b&gt;$x$" in html(cell) and "<img" in html(cell)

    once = kernel.ok("%%cu --profile\n" + WAITS)
    assert once.stdout == "1 1 0" and "did its work once" in once.notes


def test_a_live_notebook_shows_the_change_and_a_failed_launch_has_no_time(kernel):
    kernel.ok("%live on")
    first = kernel.ok("#include <notebook.h>\n#include <unistd.h>\nint wait = 100000;")
    bench = 'nb_bench("nap", [&] { usleep(wait); });\nwait = 1000;'
    assert "Since last time" not in kernel.ok(bench).displays + first.displays
    assert " faster than " in row(kernel.ok(bench), "nap")[-1]
    failing = """__global__ void k() {}
nb_bench("fits", [&] { k<<<1, 1>>>(); });
nb_bench("too wide", [&] { k<<<1, 2048>>>(); });"""
    cell = kernel.fails("CudaError", failing)
    assert row(cell, "too wide") == ["the work failed"] and "2048 threads" in cell.traceback


ON_THE_DEVICE = """#include <notebook.h>
#include <unistd.h>
__global__ void spin(long long nanoseconds) {
    for (long long start = 0, now = 0; now - start < nanoseconds; start = start ? start : now)
        asm volatile("mov.u64 %0, %globaltimer;" : "=l"(now));
}
__global__ void copy(const float4 *in, float4 *out) {
    size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    out[i] = in[i];
}
int main() {
    const size_t bytes = 1 << 29;
    float4 *in, *out;
    cudaMalloc(&in, bytes), cudaMalloc(&out, bytes);
    cudaStream_t aside;
    cudaStreamCreateWithFlags(&aside, cudaStreamNonBlocking);
    auto ms = [](double seconds) { printf("%.3f ", 1e3 * seconds); };
    ms(nb_bench("slow host", [&] {
        spin<<<1, 1>>>(500000); usleep(3000); spin<<<1, 1>>>(500000);
    }));
    ms(nb_bench("waits", [&] { spin<<<1, 1>>>(1000000); cudaDeviceSynchronize(); }));
    ms(nb_bench("elsewhere", [&] { spin<<<1, 1, 0, aside>>>(1000000); }));
    ms(nb_bench("told", [&] { spin<<<1, 1, 0, aside>>>(1000000); }, {.stream = aside}));
    nb_bench("copy", [&] { copy<<<bytes / 4096, 256>>>(in, out); },
             {.flops = bytes / 4, .bytes = 2 * bytes});
}"""


@pytest.mark.gpu(alone=True)
@pytest.mark.parametrize("build", ["staged", "plain"])
def test_on_a_gpu_each_kind_of_work_gets_the_clock_that_suits_it(start_kernel, build):
    kernel = start_kernel(NVCC | ({"JUPYTER_CUDA_BUILD": build} if build == "plain" else {}))
    cell = kernel.ok(ON_THE_DEVICE)
    assert [float(each) for each in cell.stdout.split()] == pytest.approx([1] * 4, rel=0.2), cell
    assert "\nwaits: the work waits for the device" in cell.displays
    assert "\nelsewhere: the work was not in the timed stream" in cell.displays
    share, limit = row(cell, "copy")[-1].split("% of ")
    assert limit == "memory" and 30 < int(share) <= 100
    assert "Roofline" in cell.displays and "The limits follow from the driver's" in cell.displays


@pytest.mark.gpu(alone=True)
def test_a_fault_in_a_later_sample_is_reported_and_a_live_notebook_goes_on(nvcc_kernel):
    nvcc_kernel.ok("%live on")
    nvcc_kernel.ok("""#include <notebook.h>
__global__ void poke(int *p) { *p = 1; }
int *p, runs = 0;
cudaMalloc(&p, 4);""")
    faulty = 'nb_bench("poke", [&] { poke<<<1, 1>>>(++runs < 9 ? p : nullptr); });'
    assert "IllegalAddress" in nvcc_kernel.fails("CudaError", faulty).traceback
    assert row(nvcc_kernel.ok('nb_bench("poke", [&] { poke<<<1, 1>>>(p); });'), "poke")


@pytest.mark.gpu(alone=True)
def test_an_interrupt_while_the_stream_is_held_leaves_a_live_notebook_usable(nvcc_kernel):
    nvcc_kernel.ok("%live on")
    nvcc_kernel.ok(
        "#include <notebook.h>\n#include <unistd.h>\n__global__ void k() {}\nint runs = 0;"
    )
    cell = nvcc_kernel.send("""nb_bench("stuck", [&] {
    k<<<1, 1>>>();
    if (++runs == 9) for (puts("here"), fflush(stdout);;) usleep(1000);
});""")
    nvcc_kernel.wait(lambda: cell.stdout)
    nvcc_kernel.manager.interrupt_kernel()
    assert nvcc_kernel.finish(cell).ename == "KeyboardInterrupt"
    again = nvcc_kernel.ok('nb_bench("k", [&] { k<<<1, 1>>>(); });\nruns')
    assert again.result == "9" and row(again, "k")[0].endswith("s")
