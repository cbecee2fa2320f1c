"""Interrupts, timeouts, and what is left when a cell or the kernel ends."""

import os
import signal
from pathlib import Path

import pytest
from client import CPU, NVCC, is_alive, program, wait_until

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


def descendants(pid):
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return []
    return [each for child in children for each in (int(child), *descendants(child))]


def test_interrupt_stops_the_whole_family_and_keeps_output(cpu_kernel):
    cell, pids = start_family(cpu_kernel)
    cpu_kernel.manager.interrupt_kernel()
    assert cpu_kernel.finish(cell).ename == "KeyboardInterrupt"
    wait_until(lambda: not any(map(is_alive, pids)))
    assert cpu_kernel.ok(program('puts("next");')).stdout == "next\n"


def test_program_that_gets_the_interrupt_first_counts_as_interrupted(cpu_kernel):
    cell = cpu_kernel.send(program('printf("%d\\n", getpid()); pause();', HEADERS))
    cpu_kernel.wait(lambda: cell.stdout)
    os.kill(int(cell.stdout), signal.SIGINT)
    assert cpu_kernel.finish(cell).ename == "KeyboardInterrupt"


def test_interrupt_stops_the_build(host_kernel):
    host_kernel.ok(program(""))
    os.mkfifo(host_kernel.folder / "never.h")
    cell = host_kernel.send("#include <never.h>\n".join(["%%cu -I.\n", program("")]))

    def compilers():
        found = descendants(host_kernel.process.pid)
        return [
            p for p in found if is_alive(p) and "cc1plus" in Path(f"/proc/{p}/comm").read_text()
        ]

    wait_until(compilers)
    pids = compilers()
    host_kernel.manager.interrupt_kernel()
    assert host_kernel.finish(cell).ename == "KeyboardInterrupt"
    assert "build" in cell.traceback
    wait_until(lambda: not any(map(is_alive, pids)))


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


def test_timeout_keeps_output(host_kernel):
    code = "%%cu --timeout 0.3\n" + program('printf("so far"); pause();', HEADERS)
    cell = host_kernel.fails("Timeout", code)
    assert cell.stdout == "so far"
    assert "0.3 s" in cell.traceback


def test_children_do_not_outlive_main(cpu_kernel):
    pids = cpu_kernel.ok(program(FAMILY, HEADERS)).stdout.split()
    assert len(pids) == 3
    assert not any(map(is_alive, pids))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_no_descendant_outlives_the_kernel(start_kernel, tmp_path_factory, number):
    temporary = tmp_path_factory.mktemp("t")
    env = CPU | {"TMPDIR": str(temporary)}
    kernel = start_kernel(env)
    _, pids = start_family(kernel)
    (scratch,) = temporary.iterdir()
    assert scratch.stat().st_mode & 0o777 == 0o700
    os.killpg(kernel.process.pid, number)
    kernel.process.wait(20)
    wait_until(lambda: not any(map(is_alive, pids)))
    if number == signal.SIGKILL:
        start_kernel(env)
    assert not scratch.exists()


@pytest.mark.nvcc
def test_a_cell_leaves_no_file_behind(start_kernel, tmp_path_factory):
    kernel = start_kernel(NVCC)
    kernel.fails("Crash", program("*(volatile int *)0 = 1;"))
    assert list(kernel.folder.iterdir()) == []
