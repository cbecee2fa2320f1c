"""A mistake costs a live notebook as little as it can."""

import os
import signal

import pytest
from client import is_alive, wait_until
from live_cells import LAUNCH, SET_UP, all_are, change, elements, interrupt, live_processes

SPIN = """__global__ void spin(volatile float *v) { while (v[0] > -1) {} }
puts("go");
spin<<<2, 32>>>(d);
cudaDeviceSynchronize();"""
LOOP = """__global__ void idle() {}
cudaKernelNodeParams kernel = {(void *)idle, 1, 1};
cudaGraph_t graph;
cudaGraphNode_t node;
cudaGraphExec_t exec;
cudaGraphNodeParams loop = {cudaGraphNodeTypeConditional};
loop.conditional = {0, cudaGraphCondTypeWhile, 1};
cudaGraphCreate(&graph, 0);
cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph, 1, cudaGraphCondAssignDefault);
cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &loop);"""
FAULT = "change<<<1, 1>>>(nullptr, 1);"
DOUBLE_FREE = "void *volatile p = malloc(5000), *q = malloc(5000); free(p); free(p);"


def test_host_code_fails_and_the_variables_stay(live):
    live.ok(SET_UP + "\nint deep(int n) { return n ? deep(n + 1) + 1 : 0; }")
    for count, (ename, code, words) in enumerate(
        [
            ("Crash", "*(volatile int *)0 = 1;", ":2: segmentation fault"),
            ("Crash", "deep(1);", "stack overflow"),
            ("Crash", "assert(n < 0);", "Assertion `n < 0' failed"),
            ("Crash", "h.at(5000);", "vector::_M_range_check"),
            ("Crash", "throw 1;", "instance of 'int'"),
            ("Crash", "std::thread([] { *(volatile int *)0 = 1; }).detach(); sleep(100);", "null"),
            (None, "d[0] = 1;", "allocated at In[1]:4"),
            ("ExitStatus", "exit(3);", "status 3"),
            ("ExitStatus", "if (n) return 4;", "status 4"),
        ],
        1,
    ):
        cell = live.run(f"int own = h[0]++;\n{code}")
        assert cell.ename == (ename or cell.ename) and words in cell.shown, cell
        assert "started anew" not in cell.shown
        assert live.ok("h[0]").result == str(2 + count)
    assert "that cell failed" in live.fails("CompileError", "own").traceback
    assert elements(live) == all_are(2)


def test_a_cell_that_ends_early_keeps_what_it_has_made(live_cpu):
    live_cpu.ok('std::string made = "yes"; if (made.size()) return 0; int later = 1;')
    assert live_cpu.ok("made").result == '"yes"'
    live_cpu.fails("CompileError", "later")
    assert "not kept" in live_cpu.ok("#define DONE return 0\nint gone = 1; DONE;").notes
    assert "returned from inside a macro" in live_cpu.fails("CompileError", "gone").traceback


def test_interrupts_in_host_code(live):
    live.ok(SET_UP)
    for _ in range(10):
        interrupt(live, 'puts("go"); for (;;) { n++; free(malloc(100000)); }')
    interrupt(live, 'puts("go"); sleep(1000);')
    live.fails("Timeout", "%%cu --timeout 0.2\nfor (;;) h[1] = 5;")
    assert live.ok("h[1] + h.size()").result == "1005"


def test_an_endless_kernel_is_interrupted(live):
    live.ok(SET_UP)
    address = live.ok("d").result
    interrupt(live, SPIN)
    assert live.ok("d").result == address
    live.fails("Timeout", "%%cu --timeout 0.5\n" + SPIN)
    live.ok(change("v[i] = n") + LAUNCH)
    assert elements(live) == all_are(1000)


def test_an_endless_loop_of_launches_is_interrupted(live_cpu):
    live_cpu.ok("__global__ void idle() {}")
    for _ in range(20):
        cell = interrupt(live_cpu, 'puts("go"); for (;;) idle<<<1, 1>>>();')
        assert "started anew" not in cell.shown


def test_an_endless_loop_in_a_graph_is_interrupted(live_cpu):
    live_cpu.ok(LOOP)
    launch = 'puts("go"); cudaGraphInstantiate(&exec, graph); cudaGraphLaunch(exec, 0);'
    interrupt(live_cpu, launch)
    add_kernel = "cudaGraphAddKernelNode(&node, loop.conditional.phGraph_out[0], 0, 0, &kernel);"
    interrupt(live_cpu, f"cudaGraphExecDestroy(exec); {add_kernel} {launch}")
    assert live_cpu.ok("loop.conditional.size").result == "1"


def test_a_fault_is_reported_each_time_and_the_data_stays(live):
    live.ok(SET_UP)
    live.ok(change("v[i] += 1"))
    for expected in (3, 4):
        cell = live.fails("CudaError", FAULT)
        assert "cudaErrorIllegalAddress" in cell.traceback
        assert f"{cell.label}:1" in cell.traceback
        live.ok(LAUNCH)
        assert elements(live) == all_are(expected)


def test_errors_of_calls_are_reported_each_time(live):
    live.ok(SET_UP + "\nfloat *next; cudaMalloc(&next, 4); cudaMemset(next, 0, 4);")
    for _ in range(2):
        cell = live.fails("CudaError", "\ncudaMemset(d, 1, 8000);")
        assert f"{cell.label}:2: cudaMemset failed with cudaErrorInvalidValue" in cell.traceback
    assert live.ok("cudaGetLastError()").result == "cudaSuccess"
    assert (elements(live), elements(live, "next")) == (all_are(2), "0")
    live.ok("cudaFree(next);")
    assert "already" in live.fails("CudaError", "cudaFree(next);").traceback


@pytest.mark.gpu
def test_what_a_fault_keeps_and_what_a_replay_rebuilds(live_gpu):
    live = live_gpu
    live.ok(
        "std::vector<int> history;\nint total = 1;\n__device__ int count;\n" + change("v[i] += 1")
    )
    live.ok(SET_UP + "\ncudaStream_t stream; cudaStreamCreate(&stream);")
    live.ok(
        """struct View { float *data; dim3 shape; };
        View view{d + 1, dim3(4, 2)};
        int &same = n, *to_n = &n;
        float *host = (float *)malloc(4), *big, *pitched;
        size_t pitch;
        auto *to_h = &h;
        cudaMalloc(&big, 1 << 30);
        cudaMemset(big, 0, 1 << 30);
        cudaMallocPitch(&pitched, &pitch, 12, 3);
        cudaMemcpyToSymbol(count, &n, 4);
        thrust::device_vector<float> v(1000, 7);
        float *raw = thrust::raw_pointer_cast(v.data());"""
    )
    for _ in range(2):
        live.ok("history.push_back(++total);")
    live.ok(LAUNCH + "change<<<4, 256>>>(raw, n);")
    addresses = 'printf("%p %p %p %p %d %d", &n, d, big, view.data, same + *to_n, total);'
    before = live.ok(addresses).stdout

    text = live.fails("CudaError", FAULT).traceback
    kept, lost = (text.split(mark)[1].split(".")[0] for mark in ("the end: ", "Lost: "))
    assert kept == "total, count, n, d, view, same, to_n, big, pitched, pitch and raw"
    assert lost == "history, h, stream, host, to_h and v"
    assert live.ok(addresses).stdout == before
    assert (elements(live), elements(live, "big")) == (all_are(3), all_are(0))
    assert live.ok("int got; cudaMemcpyFromSymbol(&got, count, 4); got").result == "1000"
    assert "%replay" in live.fails("UsageError", "h.size()").traceback

    assert "Rebuilt history, h, stream, host, to_h and v." in live.ok("%replay").displays
    assert live.ok(addresses).stdout == before
    live.ok("change<<<4, 256, 0, stream>>>(raw, n);")
    assert (
        live.ok('printf("%zu %zu %g", history.size(), to_h->size(), (float)v[5]);').stdout
        == "2 1000 9"
    )
    assert elements(live) == all_are(3)


@pytest.mark.gpu
def test_a_device_reset_frees_the_memory(live_gpu):
    live_gpu.ok("__device__ int count = 1;\n" + SET_UP)
    live_gpu.ok("cudaDeviceReset(); cudaMemcpyToSymbol(count, &n, 4);")
    assert "in 0 allocations" in live_gpu.ok("%live").displays
    assert live_gpu.ok("int got; cudaMemcpyFromSymbol(&got, count, 4); got").result == "1000"
    live_gpu.ok(SET_UP)
    assert elements(live_gpu) == all_are(2)


def test_a_damaged_heap_keeps_plain_values(live):
    live.ok('std::string text = "long enough to be on the heap"; int n = 3, *to_n = &n; n++;')
    cell = live.fails("Crash", DOUBLE_FREE)
    assert "n and to_n" in cell.traceback
    assert "Lost: text. %replay" in cell.traceback
    live.ok("%replay")
    assert live.ok("text.size() + *to_n").result == "33"


def test_a_killed_process_is_replayed(live):
    live.ok("int total = 1;\n" + change("v[i] += 1"))
    live.ok(SET_UP)
    live.ok("int unrelated = 0; unrelated++;")
    live.ok("%forget unrelated")
    for _ in range(2):
        live.ok(LAUNCH + "total *= 2;")
    (process,) = live_processes(live)
    os.kill(process, signal.SIGKILL)
    wait_until(lambda: not live_processes(live))
    assert "Lost: total, n, h and d" in live.ok("%live").shown
    assert "%replay" in live.fails("UsageError", "total").traceback
    replayed = live.ok("%replay").displays
    assert "In[3]" not in replayed
    assert "In[6], 2 times" in replayed
    assert (elements(live), live.ok("total").result) == (all_are(4), "4")
    assert "Nothing is lost" in live.ok("%replay").displays


@pytest.mark.parametrize("end", ["%reset", "%live off", "shutdown", "kill"])
def test_the_process_ends(live, end):
    live.ok("float *d; cudaMalloc(&d, 4);")
    (process,) = live_processes(live)
    if end == "shutdown":
        live.ask("shutdown_request", "control", restart=False)
        live.process.wait()
    elif end == "kill":
        live.process.kill()
        live.process.wait()
    else:
        live.ok(end)
    wait_until(lambda: not is_alive(process))


def test_a_replay_meets_the_numbers_of_the_first_time(live_cpu):
    live_cpu.ok("int n = 3; std::vector<int *> pointers; n++;")
    live_cpu.ok("std::vector<int> v(n); v.back() = 1;")
    live_cpu.fails("Crash", "int own = 42; pointers.push_back(&own); n = 9; throw 1;")
    assert live_cpu.ok("int other[100] = {}; *pointers[0]").result == "42"
    live_cpu.ok("%forget pointers\nsize_t length() { return v.size(); }")
    live_cpu.fails("Crash", DOUBLE_FREE)
    live_cpu.ok("%replay")
    assert live_cpu.ok("10 * n + length()").result == "94"


def test_a_variable_that_was_not_kept_is_named_by_its_cell_much_later(live_cpu):
    failed = live_cpu.fails("ExitStatus", "int gone = 1;\nexit(3);")
    live_cpu.ok("int other = 2;")
    cell = live_cpu.fails("CompileError", "gone + other")
    assert f"gone of {failed.label}:1 was not kept" in cell.traceback
