"""--profile, and nvprof in the shell."""

import pytest
from client import line_of, program
from views import EMPTY_KERNEL, TRANSPOSES, html, row, rows


@pytest.mark.slow
def test_transposes_give_the_textbook_figures(cpu_kernel):
    code = "%%cu --profile" + TRANSPOSES
    cell = cpu_kernel.ok(code)

    def figures(name, text, access):
        return row(cell, name, f"In[1]:{line_of(code, text)}", access)[:-1]

    assert cell.stdout == "done\n"
    assert row(cell, "naive", "3") == ["4×4", "32×32"]
    assert row(cell, "copy host to device") == ["1", "64 KiB"]
    assert figures("naive", "out[x * N", "global read") == ["4", "4", "in"]
    assert figures("naive", "out[x * N", "global write") == ["32", "4", "uncoalesced", "out"]
    assert figures("tiled<0>", "= tile[x][y]", "global write") == ["4", "4", "out"]
    assert figures("tiled<0>", "= tile[x][y]", "shared read") == ["32-way", "bank conflict", "tile"]
    assert figures("tiled<1>", "= tile[x][y]", "shared read") == ["none", "tile"]
    assert figures("strided", "= row[0]", "shared read") == ["none", "row"]
    assert figures("strided", "= row[0]", "global write") == ["8", "8", "out"]
    assert sorted(r[3] for r in rows(cell) if r[::2][:2] == ["strided", "shared write"]) == [
        "2-way",
        "none",
    ]
    assert "estimates" in cell.displays
    assert "tiled&lt;0&gt;" in html(cell) and "tiled<" not in html(cell)


def test_a_vector_load_is_one_request(cpu_kernel):
    top = "__global__ void k(float4 *p) { float4 v = p[threadIdx.x]; v.x += v.y; p[32] = v; }"
    cell = cpu_kernel.ok(f"%%cu -p\n{top}\nfloat4 *p; cudaMalloc(&p, 528); k<<<1, 32>>>(p);")
    assert row(cell, "k", "In[1]:2", "global read")[:2] == ["16", "16"]


def test_many_launches_and_shapes_are_summed(kernel):
    body = """for (int i = 0; i < 100000; i++) empty<<<1, 1>>>();
              for (int i = 1; i <= 100; i++) other<<<i, 1>>>();
              cudaDeviceSynchronize();"""
    cell = kernel.ok("%%cu -p\n" + program(body, EMPTY_KERNEL + "__global__ void other() {}"))
    assert row(cell, "empty")[0] == "100,000"
    assert sum(int(each[1]) for each in rows(cell) if each[0] == "other") == 100
    assert "various" in cell.displays and len(html(cell)) < 200_000


def test_a_missing_profile_is_explained(kernel):
    assert "launched no kernel" in kernel.ok("%%cu -p\n" + program("")).notes
    body = "empty<<<1, 1>>>(); cudaDeviceSynchronize(); abort();"
    cell = kernel.fails("Crash", "%%cu -p\n" + program(body, EMPTY_KERNEL))
    assert "did not reach a normal exit" in cell.notes


@pytest.mark.no_gpu
def test_views_of_a_run_say_that_there_is_no_gpu(nvcc_kernel):
    cell = nvcc_kernel.ok("%%cu --check -t -l ncu\n" + program('puts("host");'))
    assert cell.stdout == "host\n" and "wall time" in cell.displays
    assert "no GPU to check on" in cell.notes and "no GPU to measure" in cell.notes


def test_nvprof_shows_a_profile_for_each_call(kernel):
    (kernel.folder / "x.cu").write_text(TRANSPOSES)
    cell = kernel.ok("!nvcc x.cu -o x && nvprof ./x && nvprof --metrics all --print-gpu-trace x")
    assert cell.stdout == "done\ndone\n" and cell.displays.count("Profile on") == 2
    assert [each[1] for each in rows(cell) if each[0] == "naive"].count("3") == 2
    assert "ignores --metrics." in cell.notes
    assert "there is no program ./y" in kernel.ok("!nvprof ./y").stderr


@pytest.mark.gpu(alone=True)
def test_profile_agrees_with_events_and_the_occupancy_calculator(nvcc_kernel):
    top = """__global__ void spin(float *p, int n) {
        float x[48];
        for (int j = 0; j < 48; j++) x[j] = p[j];
        for (int i = 0; i < n; i++) for (int j = 0; j < 48; j++) x[j] = x[j] * 0.5f + 1;
        for (int j = 0; j < 48; j++) p[j] = x[j];
    }"""
    body = """float *p, ms; cudaEvent_t a, b; cudaDeviceProp device; int blocks;
        cudaMalloc(&p, 256), cudaEventCreate(&a), cudaEventCreate(&b);
        spin<<<1, 1>>>(p, 1000000);
        cudaEventRecord(a); spin<<<2, 192>>>(p, 100000); cudaEventRecord(b);
        cudaEventSynchronize(b), cudaEventElapsedTime(&ms, a, b);
        cudaGetDeviceProperties(&device, 0);
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, spin, 192, 0);
        printf("%f %.0f%%", ms, 100.0 * blocks * 192 / device.maxThreadsPerMultiProcessor);"""
    cell = nvcc_kernel.ok("%%cu --profile\n" + program(body, top))
    by_events, occupancy = cell.stdout.split()
    (figures,) = [each for each in rows(cell) if "192" in each]
    assert float(figures[2].removesuffix(" ms")) == pytest.approx(float(by_events), rel=0.1)
    assert figures[-1] == occupancy and "default stream" in cell.displays


@pytest.mark.gpu
def test_a_million_launches_take_bounded_memory(nvcc_kernel, capsys):
    top = f"#include <sys/resource.h>\n{EMPTY_KERNEL}"
    body = """for (int i = 1; i <= 1000000; i++) {
                  empty<<<1, 1>>>();
                  if (i != 200000 && i != 1000000) continue;
                  cudaDeviceSynchronize();
                  rusage used; getrusage(RUSAGE_SELF, &used);
                  printf("%ld ", used.ru_maxrss >> 10);
              }"""
    cell = nvcc_kernel.ok("%%cu --profile\n" + program(body, top))
    early, late = map(int, cell.stdout.split())
    with capsys.disabled():
        print(f"\nPeak memory: {early} MiB after 200,000 launches, {late} MiB after 1,000,000.")
    assert row(cell, "empty")[0] == "1,000,000" and len(html(cell)) < 200_000
    # Kept whole, the later records would take about 160 MiB.
    assert late - early < 48
