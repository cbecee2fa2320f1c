"""Programs, compilers and folders that misbehave. After each, the next cell must run."""

import contextlib
import os
import resource
import shutil
import signal
import subprocess

import pytest
from client import CPU, is_alive, program, wait_until
from jupyter_client import KernelManager
from processes import (
    MB,
    compilers,
    is_sanitized,
    peak_memory,
    start_stuck_build,
)

POSIX = "#include <fcntl.h>\n#include <signal.h>\n#include <sys/resource.h>\n#include <unistd.h>"

SENDS_GARBAGE = r"""%%python
import contextlib, json, os, random, socket

def connect():
    sender = socket.socket(socket.AF_UNIX)
    sender.connect(os.environ["JUPYTER_CUDA_EVENTS"])
    return sender

def send(data, times=1):
    with connect() as sender, contextlib.suppress(OSError):
        for _ in range(times):
            sender.sendall(data)

random.seed(1)
send(random.randbytes(1 << 20))
send(b"[" * 100000 + b"\n5\n[]\n{}\n" + b'{"event": 7}\n{"event": "note", "text": "half')
send(b"x" * (1 << 20), 150)
send(json.dumps({"event": "other", "text": "x" * (1 << 20)}).encode() + b"\n", 40)
silent = [connect() for _ in range(200)]
for odd in (None, -1, 2**62, "x", [[None]], {"stack": [[1], "x", -1]}):
    for kind in "display repeat looked result crash profile_row profile_spans".split():
        members = "data id site count code stack frames signal allocation row spans".split()
        send(json.dumps({"event": kind} | dict.fromkeys(members, odd)).encode() + b"\n")
send(b'{"event": "nvprof"}\n')
send(b'{"event": "profile_begin", "device": "gpu"}\n')
row = {"event": "profile_row", "kind": "kernel", "calls": 1, "block": [1] * 3, "registers": 2**59}
send(json.dumps(row).encode() + b"\n")
spans = [[0, 0, start, 9, 9] for start in (-(2**63), 0, 2**62)]
send(json.dumps({"event": "profile_spans", "spans": spans}).encode() + b"\n")
send(b'{"event": "display", "data": {"text/plain": 5, "image/png": null}}\n')
send(b'{"event": "display", "data": {"text/plain": "still heard"}}\n')
print("done")
"""


def assert_answers(kernel):
    assert kernel.ok(program('puts("next");')).stdout == "next\n"


@pytest.mark.slow
def test_stack_overflow_in_a_thread_and_in_a_kernel(cpu_kernel):
    top = """#include <thread>
        __host__ __device__ int deeper(int n) { volatile int a[99] = {n}; return deeper(n) + a[n]; }
        __global__ void k(int *p) { *p = deeper(1); }"""
    code = program("std::thread([] { deeper(1); }).join();", top)
    assert "SIGSEGV" in cpu_kernel.fails("Crash", code).traceback
    code = program("int *p; cudaMalloc(&p, 4); k<<<1, 1>>>(p); cudaDeviceSynchronize();", top)
    cell = cpu_kernel.run(code)
    assert cell.reply["status"] == "error" and "stack" in cell.traceback
    assert_answers(cpu_kernel)


@pytest.mark.slow
def test_running_out_of_memory(cpu_kernel):
    body = """void *device;
        printf("%s", cudaGetErrorName(cudaMalloc(&device, 1ull << 50)));
        rlimit limit = {200 << 20, 200 << 20};
        setrlimit(RLIMIT_DATA, &limit);
        for (;;) { char *volatile more = new char[1 << 20]; more[0] = 1; }"""
    cell = cpu_kernel.fails("Crash", program(body, POSIX))
    assert cell.stdout == "cudaErrorMemoryAllocation"
    assert "bad_alloc" in cell.stderr
    assert_answers(cpu_kernel)


@pytest.mark.slow
def test_program_that_closes_its_streams_is_still_waited_for_and_judged(cpu_kernel):
    body = """printf("before");
        for (int fd = 0; fd < 1024; fd++) close(fd);
        usleep(200000);
        printf("after");
        *(volatile int *)0 = 1;"""
    cell = cpu_kernel.fails("Crash", program(body, POSIX), answers=[])
    assert cell.stdout == "before"
    assert "null pointer" in cell.traceback
    assert cpu_kernel.ok("!exec <&- >&- 2>&-; sleep 0.2; touch late").shown.strip() == ""
    assert (cpu_kernel.folder / "late").exists()


def test_background_commands_end_with_their_cell(cpu_kernel):
    script = """%%bash
        trap '' INT TERM HUP
        yes >/dev/null & echo $!
        setsid sleep 600 & echo $!
        (nohup sleep 600 2>/dev/null >&2 & echo $!)"""
    pids = cpu_kernel.ok(script).stdout.split()
    assert len(pids) == 3
    assert not any(map(is_alive, pids))


def test_signals_from_a_program_do_not_reach_the_kernel(cpu_kernel):
    assert "SIGKILL" in cpu_kernel.fails("Crash", "%%bash\nkill -KILL 0").traceback
    cpu_kernel.ok("%%bash\nkill -TERM $PPID; kill -INT $PPID")
    cell = cpu_kernel.send("%%bash\necho $$; kill -STOP 0")
    cpu_kernel.wait(lambda: cell.stdout)
    cpu_kernel.manager.interrupt_kernel()
    assert cpu_kernel.finish(cell).ename == "KeyboardInterrupt"
    wait_until(lambda: not is_alive(cell.stdout.strip()))
    assert cpu_kernel.ok("!echo next").stdout == "next\n"


def test_garbage_on_the_event_socket(cpu_kernel):
    cell = cpu_kernel.ok(SENDS_GARBAGE)
    assert cell.stdout == "done\n"
    shown = [content["data"] for content in cell.contents("display_data")]
    assert shown[0] == {"text/plain": "still heard"}
    assert len(shown) == 2 and "Timeline" in shown[1]["text/plain"]
    assert is_sanitized() or peak_memory(cpu_kernel.process.pid) < 128 * MB
    assert_answers(cpu_kernel)


def test_compiler_that_hangs_can_be_interrupted(host_kernel):
    cell, pipe = start_stuck_build(host_kernel)
    with pipe:
        assert host_kernel.ask("kernel_info_request", "control")["status"] == "ok"
        host_kernel.manager.interrupt_kernel()
        assert host_kernel.finish(cell).ename == "KeyboardInterrupt"
    assert_answers(host_kernel)


@pytest.mark.slow
def test_compiler_that_crashes_is_reported(host_kernel):
    assert_answers(host_kernel)
    cell, pipe = start_stuck_build(host_kernel)

    def has_ended():
        # A build may have several, or try again.
        for pid in compilers(host_kernel):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGSEGV)
        return cell.reply

    with pipe:
        host_kernel.wait(has_ended)
    assert host_kernel.finish(cell).ename == "CompileError"
    assert "Segmentation fault" in cell.traceback
    assert_answers(host_kernel)


def test_deleted_working_folder(start_kernel, tmp_path):
    (tmp_path / "gone").mkdir()
    kernel = start_kernel(CPU, folder=tmp_path / "gone")
    kernel.ok(program('rmdir("../gone");', POSIX))
    for code in (program(""), "%pwd"):
        assert "%cd" in kernel.fails("UsageError", code).traceback
    assert "No such file" in kernel.fails("UsageError", "%%writefile a.cu\nint a;").traceback
    assert kernel.ok("!echo still").stdout == "still\n"
    kernel.ok(f"%cd {tmp_path}")
    assert_answers(kernel)


@pytest.mark.slow
def test_temporary_folder_that_a_cleaner_has_taken(start_kernel, tmp_path_factory):
    temporary = tmp_path_factory.mktemp("t")
    kernel = start_kernel(CPU | {"TMPDIR": str(temporary)})
    assert_answers(kernel)
    for scratch in temporary.iterdir():
        shutil.rmtree(scratch)
    assert kernel.ok(program('puts("again");')).stdout == "again\n"
    assert kernel.ok("!echo shell").stdout == "shell\n"


@pytest.fixture
def start_on_mount(start_kernel, tmp_path_factory):
    """Starts a kernel in a mount namespace of its own, where `variable` names a new tmpfs."""

    def start(env, variable, options):
        folder = tmp_path_factory.mktemp("m")
        wrapper = [
            "unshare",
            "-rm",
            "sh",
            "-c",
            'mount -t tmpfs -o $0 none "$1" && shift && exec "$@"',
        ]
        wrapper += [options, str(folder)]
        if (
            not shutil.which("unshare")
            or subprocess.run([*wrapper, "true"], check=False).returncode
        ):
            pytest.skip("needs a mount namespace")

        class Manager(KernelManager):
            def format_kernel_cmd(self, extra_arguments=None):
                return wrapper + super().format_kernel_cmd(extra_arguments)

        return start_kernel(env | {variable: str(folder)}, manager=Manager(kernel_name="cuda-c"))

    return start


@pytest.mark.slow
def test_noexec_temporary_folder_is_passed_over(start_on_mount):
    kernel = start_on_mount(CPU, "TMPDIR", "noexec")
    assert_answers(kernel)
    assert kernel.ok("!ls -A $TMPDIR").stdout == ""


@pytest.mark.slow
@pytest.mark.nvcc
@pytest.mark.parametrize("options", ["noexec", "size=16k", "ro"])
def test_noexec_full_or_read_only_cache_costs_only_time(start_on_mount, options):
    kernel = start_on_mount({"JUPYTER_CUDA_DEVICE": "gpu"}, "XDG_CACHE_HOME", options)
    for _ in range(2):
        assert_answers(kernel)


@pytest.mark.parametrize(
    "env",
    [CPU, pytest.param({"JUPYTER_CUDA_DEVICE": "gpu"}, marks=pytest.mark.nvcc)],
    ids=["cpu", "nvcc"],
)
@pytest.mark.slow
def test_full_temporary_folder_is_named_and_can_be_cleared(start_on_mount, env):
    kernel = start_on_mount(env, "TMPDIR", "size=200m")
    assert_answers(kernel)
    for spare in (0, 20000):
        kernel.ok(f"!cat /dev/zero >$TMPDIR/filling; truncate -s -{spare} $TMPDIR/filling")
        cell = kernel.run(program(f'puts("{kernel.folder} {spare}");'))
        assert cell.reply["status"] == "error"
        assert "No space left on device" in cell.traceback
        assert "TMPDIR" in cell.traceback
    kernel.ok("!rm $TMPDIR/filling")
    assert kernel.ok(program(f'puts("{kernel.folder} 20000");')).stdout.endswith(" 20000\n")


def test_failed_write_leaves_the_old_file_whole_and_no_other(cpu_kernel):
    cpu_kernel.ok("%%writefile a.txt\nold")
    _, hard = resource.prlimit(cpu_kernel.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(cpu_kernel.process.pid, resource.RLIMIT_FSIZE, (100000, hard))
    for words in ("a.txt", "-a a.txt", "b.txt"):
        cell = cpu_kernel.fails("UsageError", f"%%writefile {words}\n" + "new\n" * 50000)
        assert "File too large" in cell.traceback
    assert {f.name: f.read_text() for f in cpu_kernel.folder.iterdir()} == {"a.txt": "old\n"}

    cell = cpu_kernel.ok("!seq 700000")
    assert cell.stdout.endswith("\n700000\n")
    assert "could not be saved: File too large" in cell.notes
