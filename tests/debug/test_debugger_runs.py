"""A cell under the debugger is still a cell: it prints, reads, ends and leaves nothing behind."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from client import CPU, DATA, PATIENCE, is_alive, line_of, wait_until
from debugging import Debugger, thread
from processes import descendants

ENDLESS = """__global__ void spin(volatile int *flag) {
    long turns = 0;
    while (!*flag)
        turns++;
}
int *flag; cudaMalloc(&flag, 4); cudaMemset(flag, 0, 4);
puts("go");
spin<<<1, 1>>>(flag);
cudaDeviceSynchronize();"""
SHORT = """__global__ void k(int *d) {
    *d = 42;
}
int *d, n; cudaMalloc(&d, 4); k<<<1, 1>>>(d);
cudaMemcpy(&n, d, 4, cudaMemcpyDeviceToHost);
n"""


def start_spinning(debugger, code=ENDLESS):
    cell = debugger.send(code)
    debugger.kernel.wait(lambda: cell.stdout or cell.reply)
    time.sleep(0.5)


def test_a_breakpoint_set_just_after_continue_does_not_repeat_the_last_stop(cpu_debugger):
    start_spinning(cpu_debugger)
    cpu_debugger.go("pause")
    # gdb's interrupt only sometimes comes before the thread has left its stop.
    for _ in range(100):
        cpu_debugger.break_at(ENDLESS)
        assert cpu_debugger.go("next").reason != "breakpoint"
        cpu_debugger.ask("continue")
        cpu_debugger.break_at(ENDLESS, "turns++")
        assert cpu_debugger.next_stop().reason == "breakpoint"


def test_an_endless_kernel_is_paused_changed_and_let_go(debugger):
    start_spinning(debugger)
    stop = debugger.go("pause")
    assert (stop.reason, stop.functions, stop.thread) == ("pause", ["spin"], thread(0))
    assert stop.line in (2, 3, 4)
    assert debugger.go("next").thread == thread(0)
    debugger.ask("continue")
    debugger.break_at(ENDLESS, "turns++")
    assert debugger.next_stop().line == 4
    debugger.break_at(ENDLESS)
    assert debugger.evaluate("*flag = 1") == "1"
    assert debugger.finish().reply["status"] == "ok"


def test_one_pause_is_one_stop_where_blocks_wait_side_by_side(cpu_debugger):
    start_spinning(cpu_debugger, ENDLESS.replace("<<<1, 1>>>", "<<<2, 1>>>"))
    assert cpu_debugger.go("pause").reason == "pause"
    cpu_debugger.evaluate("*flag = 1")
    assert cpu_debugger.finish().reply["status"] == "ok"


def test_host_code_is_paused_in_its_own_frame(debugger):
    start_spinning(
        debugger,
        '#include <unistd.h>\nint n = 0; puts("go");\nfor (; n >= 0; n++)\n    usleep(100000);',
    )
    stop = debugger.go("pause")
    assert (stop.functions, stop.line, stop.thread) == (["main"], 4, "host code")
    assert debugger.go("next").line == 3
    assert debugger.finish("terminate").ename == "KeyboardInterrupt"


def test_input_and_pictures_work_between_stops(debugger):
    code = """#include <notebook.h>
int n = 0; float heights[] = {1, 3, 2};
scanf("%d", &n);
nb_plot(heights, 3);
printf("%d\\n", 2 * n);"""
    cell = debugger.send(code, "scanf", allow_stdin=True)
    debugger.next_stop()
    debugger.ask("next")
    debugger.kernel.wait(lambda: cell.prompts)
    debugger.kernel.client.input("21")
    assert (debugger.next_stop().line, debugger.evaluate("n")) == (4, "21")
    assert debugger.go("next").line == 5
    debugger.kernel.wait(
        lambda: any("image/svg+xml" in c["data"] for c in cell.contents("display_data"))
    )
    assert debugger.finish().stdout == "42\n"


@pytest.mark.parametrize("live", ["off", "on"])
def test_interrupts_end_the_cell_stopped_or_not(debugger, live):
    kernel = debugger.kernel
    kernel.ok(f"%live {live}")
    kernel.ok("int kept = 5;")
    debugger.run_to(ENDLESS, "turns++")
    kernel.manager.interrupt_kernel()
    assert debugger.await_end().ename == "KeyboardInterrupt"
    assert kernel.debug_events[-1]["event"] == "continued"
    assert not debugger.ask("debugInfo")["stoppedThreads"]
    assert "No cell is stopped" in debugger.refusal("next")

    start_spinning(debugger)
    kernel.manager.interrupt_kernel()
    cell = debugger.await_end()
    assert (cell.ename, cell.stderr) == ("KeyboardInterrupt", "")
    assert live == "off" or kernel.ok("kept").result == "5"


def test_time_at_a_stop_does_not_count(debugger):
    debugger.run_to("%%cu --timeout 6\n" + SHORT, "42")
    time.sleep(6.5)
    assert debugger.finish().result == "42"


def test_jupyterlabs_stop_button_lets_the_cell_run_on(debugger):
    debugger.run_to(SHORT, "42", "cudaMemcpy")
    debugger.ask("disconnect", restart=False, terminateDebuggee=False)
    debugger.turn_on()
    debugger.break_at(SHORT, "42", "cudaMemcpy")
    cell = debugger.await_end()
    assert (cell.result, cell.remarks) == ("42", "")

    debugger.run_to(SHORT, "42")
    debugger.ask("disconnect", terminateDebuggee=True)
    assert debugger.await_end().ename == "KeyboardInterrupt"


def test_a_reloaded_page_finds_the_breakpoints_and_the_stop(debugger):
    path = debugger.run_to(SHORT, "42").frames[0]["source"]["path"]
    state = debugger.ask("debugInfo")
    assert (state["isStarted"], state["stoppedThreads"]) == (True, [1])
    assert [(each["source"], each["breakpoints"][0]["line"]) for each in state["breakpoints"]] == [
        (path, 2)
    ]
    debugger.ask("setBreakpoints", source={"path": path}, breakpoints=[{"line": 2}])
    assert debugger.ask("stackTrace", threadId=1)["stackFrames"][0]["line"] == 2
    assert debugger.finish().result == "42"


def test_breakpoints_are_found_by_path_after_a_restart(start_debugger):
    path = start_debugger().break_at(SHORT)
    debugger = start_debugger()
    debugger.ask("setBreakpoints", source={"path": path}, breakpoints=[{"line": 2}])
    debugger.cell = debugger.kernel.send(SHORT)
    assert debugger.next_stop().frames[0]["source"]["path"] == path


def test_paths_are_those_that_jupyterlab_computes(cpu_debugger):
    state = cpu_debugger.ask("debugInfo")
    assert (state["hashMethod"], state["hashSeed"]) == ("Murmur2", 0x6A637564)
    # From JupyterLab 4.7's own function.
    hashes = {
        "": 4289659318,
        "a": 3435286938,
        "abc": 3376377405,
        "abcd": 1785610062,
        "größe 🙂": 1380468863,
    }
    for code, number in hashes.items():
        assert (
            cpu_debugger.break_at(code)
            == f"{state['tmpFilePrefix']}{number}{state['tmpFileSuffix']}"
        )


def test_a_cell_with_windows_line_ends_stops_too(cpu_debugger):
    code = "// größer\r\n" + SHORT.replace("\n", "\r\n")
    stop = cpu_debugger.run_to(code, "42")
    assert (stop.line, stop.frames[0]["source"]["path"]) == (3, cpu_debugger.break_at(code))


@pytest.mark.parametrize("ending", ["shutdown", "kill"])
def test_nothing_outlives_a_kernel_that_ends_at_a_stop(debugger, way, ending):
    debugger.run_to(ENDLESS, "turns++")
    kernel = debugger.kernel
    processes = descendants(kernel.process.pid)
    assert len(processes) >= 4
    if ending == "kill":
        kernel.process.send_signal(signal.SIGKILL)
    else:
        assert kernel.ask("shutdown_request", "control", restart=True)["status"] == "ok"
    assert kernel.process.wait(PATIENCE) == (-signal.SIGKILL if ending == "kill" else 0)
    wait_until(lambda: not any(map(is_alive, processes)))
    if way == "gpu":
        query = ["nvidia-smi", "--query-compute-apps=pid", "--format=csv,noheader"]
        assert not set(map(int, subprocess.check_output(query).split())) & set(processes)


def test_a_measured_cell_and_an_idle_option_get_notes(cpu_debugger):
    cpu_debugger.send("%%cu --profile\n" + SHORT, "42")
    assert "without the debugger, because it is being measured" in cpu_debugger.await_end().notes
    cpu_debugger.ask("disconnect")
    assert "the bug icon turns it on" in cpu_debugger.kernel.ok("%%cu --thread 3\n" + SHORT).notes
    for value in ("-1", "1,", "1,2,3,4", "x", "(1", "99999999999"):
        cell = cpu_debugger.kernel.fails("UsageError", f"%%cu --block={value}\n" + SHORT)
        assert f"--block takes an index such as 37 or 5,2,0, not {value}." in cell.traceback


def test_bad_requests_are_refused(cpu_debugger):
    assert "no request" in cpu_debugger.refusal("stepBack")
    assert "No program" in cpu_debugger.refusal("pause")
    assert "no cell or file" in cpu_debugger.refusal("source", source={"path": "none.cu"})
    lines = [{"line": line} for line in range(1, 300)]
    assert "at most 255" in cpu_debugger.refusal(
        "setBreakpoints", source={"path": "x"}, breakpoints=lines
    )
    cpu_debugger.run_to(SHORT, "42")
    (scope, _) = cpu_debugger.ask("scopes", frameId=1)["scopes"]
    assert "no such frame" in cpu_debugger.refusal("scopes", frameId=9)
    assert "at most 4096" in cpu_debugger.refusal("evaluate", expression="1+" * 9999)
    assert cpu_debugger.refusal("evaluate", expression='1"\n-gdb-exit\n')
    cpu_debugger.go("next")
    assert "earlier stop" in cpu_debugger.refusal(
        "variables", variablesReference=scope["variablesReference"]
    )
    assert cpu_debugger.finish().result == "42"


def test_a_missing_gdb_is_named_with_its_cure(start_kernel, tmp_path):
    (tmp_path / "bin").mkdir()
    for name in ("g++", "as", "ld", "addr2line", "c++filt"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    debugger = Debugger(start_kernel(CPU | {"PATH": str(tmp_path / "bin")}))
    debugger.send(SHORT, "42")
    cell = debugger.await_end()
    assert cell.result == "42" and "apt install gdb" in cell.notes
    assert "on the CPU device: needs gdb" in debugger.kernel.ok("%device").shown


# A seccomp filter that answers ptrace with EPERM, as a container's may.
FORBIDDING = """#!{python}
import ctypes, os, platform, struct, sys
ptrace = {{"x86_64": 101, "aarch64": 117}}[platform.machine()]
rules = [(0x20, 0, 0, 0), (0x15, 0, 1, ptrace), (6, 0, 0, 0x50001), (6, 0, 0, 0x7FFF0000)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *rule) for rule in rules))
prctl = ctypes.CDLL(None).prctl
assert prctl(38, 1, 0, 0, 0) == prctl(22, 2, struct.pack("HP", 4, ctypes.addressof(code))) == 0
os.execv({gdb!r}, sys.argv)
"""


def test_a_system_that_forbids_tracing_is_named_with_its_cure(start_debugger, tmp_path):
    (tmp_path / "gdb").write_text(FORBIDDING.format(python=sys.executable, gdb=shutil.which("gdb")))
    (tmp_path / "gdb").chmod(0o755)
    debugger = start_debugger(env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    debugger.send(SHORT, "42")
    cell = debugger.await_end()
    assert cell.result == "42" and "--cap-add=SYS_PTRACE" in cell.notes, cell


def test_plain_gdb_debugs_what_nvcc_has_built(cpu_debugger):
    source = """__global__ void add(int *d) {
    __shared__ int tile[64];
    int mine = 10 * blockIdx.x + threadIdx.x;
    tile[threadIdx.x] = mine;
    __syncthreads();
    d[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x];
}
int main() { int *d; cudaMalloc(&d, 1024); add<<<4, 64>>>(d); }
"""
    kernel = cpu_debugger.kernel
    (kernel.folder / "add.cu").write_text(source)
    kernel.ok("!nvcc -g -G add.cu -o add")
    condition = "threadIdx.x == 3 && blockIdx.x == 2"
    commands = [
        f"break add.cu:{line_of(source, '__syncthreads')} if {condition}",
        "run",
        "delete",
        "next",
        "print mine",
        "print tile[63]",
        "print gridDim.x",
        "backtrace 1",
        "continue",
    ]
    words = [word for command in commands for word in ("-ex", command)]
    said = subprocess.check_output(
        ["gdb", "-nx", "-batch", *words, kernel.folder / "add"], text=True, timeout=PATIENCE
    )
    for expected in ("$1 = 23", "$2 = 83", "$3 = 4", "add (d=", "add.cu:6", "exited normally"):
        assert expected in said


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "calls",
        "cooperative",
        "divergence",
        "handoffs",
        "lanes",
        "launches",
        "peek_before_atomic",
        "templates",
        "warp",
    ],
)
def test_a_recorded_program_prints_the_same_with_its_warp_in_step(cpu_debugger, name):
    source = DATA / "programs" / f"{name}.cu"
    cpu_debugger.send(
        "%%cu -arch=sm_90\n" + source.read_text() + "\nvoid never_called() {}", "never_called"
    )
    cell = cpu_debugger.await_end()
    assert (cell.stdout, cell.stderr) == (source.with_suffix(".out").read_text(), "")


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(path.stem for path in (DATA / "correct").glob("*.cu")))
def test_a_warp_in_step_gets_no_false_findings(cpu_debugger, name):
    cpu_debugger.send(
        (DATA / "correct" / f"{name}.cu").read_text() + "void never_called() {}", "never_called"
    )
    cell = cpu_debugger.await_end()
    assert (cell.ename, cell.stderr) == (None, "")
