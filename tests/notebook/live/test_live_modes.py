"""What a cell can do by itself, it can do in a live notebook, or is told why not."""

import pytest
from client import CPU
from live_cells import LAUNCH, SET_UP, all_are, change, elements


@pytest.mark.parametrize("way", ["probe", "events"])
def test_each_cell_has_its_own_stdin(start_kernel, way):
    kernel = start_kernel(CPU | {"JUPYTER_CUDA_LIVE": "on", "JUPYTER_CUDA_STDIN": way})
    read = "int n = -1; std::cin >> n; n"
    assert kernel.ok(read, answers=["12 left over"]).result == "12"
    assert kernel.ok(read).result == "-1"
    assert kernel.ok(read, answers=["\x04"]).result == "-1"
    assert kernel.ok(read, answers=["5"]).result == "5"


def test_folder_environment_arguments_and_pictures(live_cpu):
    show = 'printf("%s %s %s", strrchr(getcwd(0, 0), 47), getenv("THEIRS"), getenv("OURS"));'
    live_cpu.ok('#include <unistd.h>\nsetenv("OURS", "own", 1); float values[] = {1, 2};')
    live_cpu.ok("%mkdir below\n%cd below\n%env THEIRS=1")
    assert live_cpu.ok(show).stdout == "/below 1 own"
    assert live_cpu.ok("%env THEIRS=2\n" + show).stdout.endswith("/below 2 own")
    assert live_cpu.ok("%%cu -- word\nputs(argv[1]);").stdout == "word\n"
    (picture,) = live_cpu.ok("nb_plot(values, 2);").contents("display_data")
    assert "image/svg+xml" in picture["data"]


def test_output_is_streamed(live):
    cell = live.send('printf("early"); while (!fopen("go", "r")) usleep(1000);')
    live.wait(lambda: cell.stdout == "early")
    (live.folder / "go").touch()
    assert live.finish(cell).reply["status"] == "ok"
    assert live.ok('__global__ void say() { printf("late"); }\nsay<<<1, 1>>>();').stdout == "late"


def test_profile_and_timeit(live):
    live.ok(SET_UP)
    live.ok(change("v[i] += 1"))
    live.ok(LAUNCH)
    for calls in (2, 1):
        table = live.ok("%%cu --profile\n" + calls * LAUNCH).displays
        (row,) = [line.split() for line in table.split("\n") if line.startswith("change")][:1]
        assert row[1] == str(calls), table
        assert "copy host" not in table
    assert not live.ok(LAUNCH).displays
    assert "4 more times, each on the live data" in live.ok("%%timeit -n 4\n" + LAUNCH).notes
    assert elements(live) == all_are(12)


def test_the_cpu_device_checks_each_cell(live_cpu):
    live_cpu.ok(SET_UP)
    live_cpu.ok(change("v[i] = 1") + "\n__global__ void race(float *v) { v[0] = blockIdx.x; }")
    overrun = "change<<<4, 256>>>(d, n + 1);"
    for _ in range(2):
        text = live_cpu.fails("CheckError", overrun).traceback
        assert "In[2]:3" in text
        assert "In[1]:4" in text
    live_cpu.ok("%%cu --no-check\n" + overrun)
    live_cpu.fails("CheckError", overrun)
    assert "race" in live_cpu.fails("CheckError", "%%cu --check\nrace<<<2, 1>>>(d);").traceback
    live_cpu.ok("%%cu --check\n" + LAUNCH)
    assert elements(live_cpu) == all_are(1)


@pytest.mark.gpu
def test_a_tool_that_needs_its_own_process(live_gpu):
    live_gpu.ok(SET_UP + change("v[i] = 1"))
    refusal = live_gpu.fails("UsageError", "%%cu --check\n" + LAUNCH).traceback
    assert "--check needs a process of its own, and so cannot work on live data" in refusal
    assert "not kept" in live_gpu.ok("%%cu --check\n" + SET_UP + LAUNCH).notes
    assert "on a GPU" in live_gpu.fails("UsageError", "%%cu --device cpu\nn").traceback
    assert elements(live_gpu) == all_are(2)


@pytest.mark.nvcc
@pytest.mark.slow
def test_a_listing_has_the_kernels_of_earlier_cells(start_kernel):
    kernel = start_kernel({"JUPYTER_CUDA_DEVICE": "cpu", "JUPYTER_CUDA_LIVE": "on"})
    kernel.ok(SET_UP + change("v[i] = 1"))
    assert "st.global" in kernel.ok("%%cu --ptx\n" + LAUNCH).displays


def test_export(live_cpu):
    live_cpu.ok("int twice(int n) { return 2 * n; }")
    live_cpu.ok('int n = 4; printf("%d", twice(n));')
    live_cpu.ok("%export whole.cu")
    assert live_cpu.ok((live_cpu.folder / "whole.cu").read_text()).stdout == "8"
    live_cpu.ok("twice(n)")
    assert "takes n from an earlier" in live_cpu.fails("UsageError", "%export whole.cu").traceback
