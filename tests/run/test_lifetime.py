"""Interrupts, timeouts, and what is left when a cell or the kernel ends."""

import contextlib
import os
import signal
import subprocess
import sys

import pytest
from client import CPU, NVCC, TESTS, is_alive, program, wait_until
from processes import compilers, descendants, start_stuck_build

HEADERS = "#include <signal.h>\n#include <unistd.h>"

# Prints the pids of itself, a child, and a grandchild that left its session. All ignore signals.
FAMILY = r"""signal(SIGINT, SIG_IGN); signal(SIGTERM, SIG_IGN); signal(SIGHUP, SIG_IGN);
    printf("%d\n", getpid());
    if (!fork()) {
        printf("%d\n", getpid());
        if (!fork()) { setsid(); printf("%d\n", getpid()); fclose(fopen("ready", "w")); }
        for (;;) pause();
    }
    while (access("ready", F_OK)) usleep(1000);"""


def start_family(kernel):
    cell = kernel.send(program(FAMILY + "for (;;) pause();", HEADERS))
    kernel.wait(lambda: cell.stdout.count("\n") == 3)
    pids = [int(pid) for pid in cell.stdout.split()]
    assert all(map(is_alive, pids))
    return cell, pids


@pytest.mark.slow
def test_interrupt_stops_the_whole_family_and_keeps_output(cpu_kernel):
    cell, pids = start_family(cpu_kernel)
    cpu_kernel.manager.interrupt_kernel()
    assert cpu_kernel.finish(cell).ename == "KeyboardInterrupt"
    wait_until(lambda: not any(map(is_alive, pids)))
    assert cpu_kernel.ok(program('puts("next");')).stdout == "next\n"


@pytest.mark.slow
def test_program_that_gets_the_interrupt_first_counts_as_interrupted(cpu_kernel):
    cell = cpu_kernel.send(program('printf("%d\\n", getpid()); pause();', HEADERS))
    cpu_kernel.wait(lambda: cell.stdout)
    os.kill(int(cell.stdout), signal.SIGINT)
    assert cpu_kernel.finish(cell).ename == "KeyboardInterrupt"


def test_interrupt_stops_the_build(any_kernel):
    any_kernel.ok(program(""))
    cell, pipe = start_stuck_build(any_kernel)
    with pipe:
        pids = compilers(any_kernel)
        any_kernel.manager.interrupt_kernel()
        assert any_kernel.finish(cell).ename == "KeyboardInterrupt"
        wait_until(lambda: not any(map(is_alive, pids)))
    assert pids and "build" in cell.traceback


@pytest.mark.slow
def test_interrupt_stops_a_spinning_kernel(kernel):
    cell = kernel.send(
        program(
            """int *flag; cudaMalloc(&flag, 4); cudaMemset(flag, 0, 4); puts("launching");
            spin<<<2, 64>>>(flag); cudaDeviceSynchronize();""",
            "__global__ void spin(volatile int *flag) { while (!*flag) {} }",
        )
    )
    kernel.wait(lambda: cell.stdout)
    kernel.manager.interrupt_kernel()
    assert kernel.finish(cell).ename == "KeyboardInterrupt"
    assert cell.stdout == "launching\n"
    again = program(
        "k<<<1, 1>>>(); cudaDeviceSynchronize();", '__global__ void k() { printf("ok"); }'
    )
    assert kernel.ok(again).stdout == "ok"


def test_interrupt_ends_an_endless_printing_loop(cpu_kernel):
    cell = cpu_kernel.send(program('for (;;) puts("again and again and again and again");'))
    cpu_kernel.wait(lambda: len(cell.messages) > 30)
    cpu_kernel.manager.interrupt_kernel()
    assert cpu_kernel.finish(cell).ename == "KeyboardInterrupt"


def test_timeout_keeps_output(any_kernel):
    code = "%%cu --timeout 0.3\n" + program('printf("so far"); pause();', HEADERS)
    cell = any_kernel.fails("Timeout", code)
    assert cell.stdout == "so far"
    assert "0.3 s" in cell.traceback


@pytest.mark.slow
def test_children_do_not_outlive_main(cpu_kernel):
    pids = cpu_kernel.ok(program(FAMILY, HEADERS)).stdout.split()
    assert len(pids) == 3
    assert not any(map(is_alive, pids))


def end(kernel, how):
    """Ends it, and waits until nothing is left of all that it had started."""
    started = descendants(kernel.process.pid)
    if how == "shutdown":
        kernel.ask("shutdown_request", "control")
    else:
        os.killpg(kernel.process.pid, getattr(signal, how))
    kernel.process.wait(20)
    wait_until(lambda: not any(map(is_alive, started)))
    return started


@pytest.mark.parametrize("how", ["shutdown", "SIGTERM", "SIGKILL"])
def test_no_descendant_or_temporary_file_outlives_the_kernel(start_kernel, tmp_path_factory, how):
    temporary = tmp_path_factory.mktemp("t")
    env = CPU | {"TMPDIR": str(temporary)}
    kernel = start_kernel(env)
    kernel.ok("%%writefile mine.cu\nint mine;")
    kernel.ok("!seq 700000")
    _, pids = start_family(kernel)
    left = list(temporary.iterdir())
    assert left
    assert set(pids) <= set(end(kernel, how))
    if how == "SIGKILL":
        start_kernel(env)
    assert not any(path.exists() for path in left)
    assert sorted(path.name for path in kernel.folder.iterdir()) == ["mine.cu", "ready"]


def test_nothing_outlives_the_server(tmp_path_factory):
    temporary = tmp_path_factory.mktemp("t")
    serve = (
        "import sys, time, client, test_lifetime;"
        "kernel = client.Kernel(sys.argv[1], client.CPU | {'TMPDIR': sys.argv[2]});"
        "test_lifetime.start_family(kernel); print(flush=True); time.sleep(600)"
    )
    command = [sys.executable, "-c", serve, tmp_path_factory.mktemp("n"), temporary]
    env = os.environ | {"PYTHONPATH": f"{TESTS}/support:{TESTS}/run"}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as server:
        server.stdout.readline()
        started = descendants(server.pid)
        server.kill()
    assert len(started) >= 5
    wait_until(lambda: not any(map(is_alive, started)))
    assert list(temporary.iterdir()) == []


@pytest.mark.slow
def test_no_compiler_outlives_a_killed_kernel(host_kernel):
    host_kernel.ok(program(f"// {host_kernel.folder}"))
    _, pipe = start_stuck_build(host_kernel)
    with pipe:
        assert set(compilers(host_kernel)) & set(end(host_kernel, "SIGKILL"))


def holders_of_the_gpu():
    return subprocess.check_output(
        ["nvidia-smi", "--query-compute-apps=pid", "--format=csv,noheader"], text=True
    ).split()


@pytest.mark.gpu
def test_nothing_holds_the_gpu_after_the_kernel_is_killed(start_kernel):
    kernel = start_kernel(NVCC)
    body = """signal(SIGINT, SIG_IGN); signal(SIGTERM, SIG_IGN); signal(SIGHUP, SIG_IGN);
        int *flags; cudaMallocHost(&flags, 8); flags[0] = flags[1] = 0;
        spin<<<2, 64>>>(flags);
        while (!((volatile int *)flags)[1]) cudaStreamQuery(0);
        printf("%d\\n", getpid());
        cudaDeviceSynchronize();"""
    top = "\n__global__ void spin(volatile int *flags) { while (!flags[0]) flags[1] = 1; }"
    cell = kernel.send(program(body, HEADERS + top))
    kernel.wait(lambda: cell.stdout.endswith("\n") or cell.reply)
    assert int(cell.stdout) in end(kernel, "SIGKILL")
    wait_until(lambda: cell.stdout.strip() not in holders_of_the_gpu())
    top = '__global__ void k() { printf("free"); }'
    again = program("k<<<1, 1>>>(); cudaDeviceSynchronize();", top)
    assert start_kernel(NVCC).ok(again).stdout == "free"


def test_at_no_moment_is_there_half_a_file(cpu_kernel):
    try:
        os.close(os.open(cpu_kernel.folder, os.O_TMPFILE | os.O_WRONLY))
        names = "*"
    except OSError:
        names = "a"
    cells = [cpu_kernel.send("%%writefile a\n" + "x" * (4 << 20)) for _ in range(3)]
    cells.append(cpu_kernel.send("%mkdir done"))
    sizes = set()
    while not (cpu_kernel.folder / "done").exists():
        assert cpu_kernel.process.poll() is None
        with contextlib.suppress(FileNotFoundError):
            sizes |= {f.stat().st_size for f in cpu_kernel.folder.glob(names) if f.name != "done"}
    assert [cpu_kernel.finish(cell).reply["status"] for cell in cells] == ["ok"] * 4
    assert sizes == {(4 << 20) + 1}


def test_cleaning_up_spares_what_is_in_use_or_the_users(start_kernel, tmp_path, tmp_path_factory):
    temporary = tmp_path_factory.mktemp("t")
    env = CPU | {"TMPDIR": str(temporary)}
    lookalike = temporary / "jupyter-cuda-master"
    lookalike.mkdir()
    lookalike.chmod(0o755)
    (temporary / "jupyter-cuda-linked").symlink_to(tmp_path)
    for folder in (lookalike, tmp_path):
        (folder / "locked").touch()
    first = start_kernel(env)
    first.ok('!ln -s "$PWD" "$(dirname "$JUPYTER_CUDA_EVENTS")"/../link')
    (link,) = temporary.glob("*/link")
    start_kernel(env)
    assert link.exists()
    for group in ("..", "../link", str(tmp_path), ".", "''"):
        first.run(f"%cuda_group_delete -g {group}")
    end(first, "shutdown")
    assert not link.parent.exists()
    assert (lookalike / "locked").exists()
    assert (tmp_path / "locked").exists()


@pytest.mark.slow
@pytest.mark.nvcc
def test_a_cell_leaves_no_file_behind(start_kernel, tmp_path_factory):
    kernel = start_kernel(NVCC)
    kernel.fails("Crash", program("*(volatile int *)0 = 1;"))
    assert list(kernel.folder.iterdir()) == []
