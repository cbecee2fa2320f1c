"""What goes wrong stops at its line, with no breakpoint, and is then reported as ever."""

import os
import random
import re

import pytest
from client import DATA, line_of, program
from debugging import thread

FAILING = """#include <cassert>
__global__ void k(int *d, int *none) {{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    d[i] = i;
    if (i == 70)
        {};
}}
int *d; cudaMalloc(&d, 512);
k<<<2, 64>>>(d, nullptr);
cudaDeviceSynchronize();"""


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("*none = 1", "cudaErrorIllegalAddress"),
        ("assert(i < 0)", "cudaErrorAssert"),
        ("__trap()", "cudaErrorLaunchFailure"),
    ],
)
def test_a_fault_stops_in_the_guilty_thread(debugger, statement, words):
    stop = debugger.run_to(FAILING.format(statement))
    assert (stop.reason, stop.line, stop.thread) == ("exception", 6, thread(6, 1))
    assert stop.functions == ["k"] and stop.event["text"]
    assert debugger.evaluate("d[64 + threadIdx.x]") == "70"
    cell = debugger.finish()
    assert cell.ename == "CudaError"
    assert f"In[1]:6: kernel k failed with {words}" in cell.traceback
    assert f"It was {thread(6, 1)}" in cell.traceback and "SIG" not in cell.traceback


@pytest.mark.parametrize("live", ["off", "on"])
def test_a_crash_of_the_host_stops_at_its_line(debugger, live):
    debugger.kernel.ok(f"%live {live}")
    debugger.kernel.ok(
        "#include <cstring>\nint measure(const char *text) {\n    return strlen(text);\n}"
    )
    stop = debugger.run_to("int before = 5;\nmeasure(nullptr) + before")
    assert (stop.reason, stop.functions, stop.line) == ("exception", ["measure", "main"], 3)
    assert (debugger.evaluate("before", frame=2), "SIGSEGV" in stop.event["text"]) == ("5", True)
    cell = debugger.finish("next")
    assert cell.ename == "Crash" and "In[2]:3" in cell.traceback
    assert debugger.kernel.ok("6 * 7").result == "42"


def test_live_variables_outlast_a_fault(debugger):
    debugger.kernel.ok("%live on")
    debugger.kernel.ok(
        "int *kept, seven = 7; cudaMalloc(&kept, 4); cudaMemcpy(kept, &seven, 4, "
        "cudaMemcpyDefault);"
    )
    assert debugger.run_to(FAILING.format("*none = 1")).line == 6
    cell = debugger.finish()
    assert cell.ename == "CudaError" and "did not stop" not in cell.traceback
    debugger.run_to("int n; cudaMemcpy(&n, kept, 4, cudaMemcpyDefault);\nn + seven", "n + seven")
    assert debugger.find("Locals", "kept") == {"[0]": "7"}
    assert debugger.finish().result == "14"


def test_what_a_gpu_cannot_tell_is_said(debugger, way):
    code = """#include <cassert>
__global__ void k(char *d, int limit) {
    int i = threadIdx.x;
    assert(i < limit);
    *(int *)(d + 4 * i + (i == 13)) = i;
}
char *d; cudaMalloc(&d, 256); k<<<1, 32>>>(d, LIMIT);"""
    debugger.run_to(code.replace("LIMIT", "31"), "assert(i")
    changed = debugger.evaluate("i = 0")
    assert changed == "0" if way == "cpu" else "older copy" in changed
    assert debugger.go().thread == thread(31) or way == "cpu"
    assert ("note" in debugger.find("Locals")) == (way == "gpu")
    while debugger.ask("continue") and debugger.take_stop():
        continue

    debugger.run_to(code.replace("LIMIT", "32"))
    said = thread(13) if way == "cpu" else "or another of its warp"
    assert said in debugger.finish().traceback


def test_a_failed_assert_of_the_host_stops(cpu_debugger):
    code = program("int n = 3;\nassert(n == 4);", "#include <assert.h>")
    assert (cpu_debugger.run_to(code).line, cpu_debugger.evaluate("n")) == (
        line_of(code, "== 4"),
        "3",
    )
    assert "n == 4" in cpu_debugger.finish().stderr


@pytest.mark.parametrize(
    ("body", "line", "guilty", "words"),
    [
        ("d[i + 1] = i;\n    i++;", 4, 63, "out-of-bounds"),
        ("if (i == 9 || i == 40) {\n        d[0] = i; return; }", 5, 40, "race"),
        ("if (i < 32)\n        __syncthreads();\n    else __syncthreads();", 5, 0, "barrier"),
        ("d[i] = 100 / (i - 3);", 4, 3, "zero"),
    ],
)
def test_a_finding_stops_in_the_guilty_thread(cpu_debugger, body, line, guilty, words):
    code = (
        f"%%cu --check\n__global__ void k(int *d) {{\n    int i = threadIdx.x;\n    {body}\n}}\n"
        "int *d; cudaMalloc(&d, 256); k<<<1, 64>>>(d);"
    )
    stop = cpu_debugger.run_to(code)
    assert (stop.reason, stop.line, stop.thread) == ("exception", line, thread(guilty))
    assert words in stop.event["text"] and f"In[1]:{line}" in stop.event["text"]
    assert cpu_debugger.evaluate("i + threadIdx.x") == str(2 * guilty)
    assert words in cpu_debugger.finish().traceback


def test_a_step_from_a_finding_follows_that_thread(cpu_debugger):
    code = (
        "__global__ void k(int *d) {\n    d[threadIdx.x] = 1;\n    __syncthreads();\n"
        "    int after = 1;\n}\n"
        "int *d; cudaMalloc(&d, 160); k<<<1, 64>>>(d);"
    )
    assert cpu_debugger.run_to(code).thread == thread(40)
    stops = [cpu_debugger.go("next") for _ in range(2)]
    assert [(stop.line, stop.thread) for stop in stops] == [(3, thread(40)), (4, thread(40))]
    assert cpu_debugger.finish().ename == "CheckError"


def report_of(cell):
    return cell.ename, re.sub(r"In\[\d+\]|0x\w+", "", cell.stderr + cell.traceback).partition(
        "A failed cell"
    )[0].strip()


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(path.stem for path in (DATA / "mistakes").glob("*.cu")))
def test_mistakes_get_their_usual_report(cpu_debugger, name):
    code = (DATA / "mistakes" / f"{name}.cu").read_text()
    # On several cores, either thread of a race may be the one that is named first.
    os.sched_setaffinity(
        cpu_debugger.kernel.process.pid, {random.choice(list(os.sched_getaffinity(0)))}
    )
    cpu_debugger.send(code)
    while stop := cpu_debugger.take_stop():
        assert stop["text"] and " at In[1]:" in stop["description"]
        cpu_debugger.ask("continue")
    cpu_debugger.ask("disconnect")
    assert report_of(cpu_debugger.cell) == report_of(cpu_debugger.kernel.run(code))


def test_one_mistake_stops_once(cpu_debugger):
    code = (
        "__global__ void k(int *n) {\n    n[1] += 1;\n}\n"
        "int *n; cudaMalloc(&n, 4); k<<<2, 64>>>(n);"
    )
    assert cpu_debugger.run_to(code).line == 2
    assert cpu_debugger.finish().ename == "CheckError"
