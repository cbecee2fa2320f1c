"""A long launch on the CPU device shows how far it is, and leaves nothing behind."""

import os
import pty
import re
import select
import subprocess

import pytest
from client import CPU, PATIENCE, PROGRAM, program

pytestmark = pytest.mark.slow

# They sleep, which costs the tests nothing, until the file "go" exists.
KERNELS = """#include <unistd.h>
__global__ void many() { if (access("go", F_OK)) usleep(10000); }
__global__ void few() { while (access("go", F_OK)) usleep(10000); __trap(); }
"""
MANY = "many<<<200000, 1>>>();"
ESTIMATE = r"\d+% \(\d+ of 200000\) blocks of many, about \d+ (s|min) left"


def test_a_program_updates_one_display_and_empties_it(cpu_kernel):
    after = 'puts("after"); while (access("end", F_OK)) usleep(10000);'
    cell = cpu_kernel.send(program(MANY + after, KERNELS))
    cpu_kernel.wait(lambda: len(cell.progress) > 1)
    (cpu_kernel.folder / "go").touch()
    cpu_kernel.wait(lambda: cell.stdout and cell.progress[-1] == "")
    (cpu_kernel.folder / "end").touch()
    cpu_kernel.finish(cell)
    assert cell.reply["status"] == "ok" and not cell.stderr, cell
    assert all(re.search(ESTIMATE, text) for text in cell.progress[:-1]), cell.progress
    kinds = [message["msg_type"] for message in cell.progress_messages]
    assert kinds == ["display_data"] + ["update_display_data"] * (len(kinds) - 1)
    done = [int(re.search(r"\((\d+)", text)[1]) for text in cell.progress[:-1]]
    assert done == sorted(done)


def test_many_short_launches_show_nothing(cpu_kernel):
    top = "#include <unistd.h>\n__global__ void k() { usleep(100000); }"
    assert not cpu_kernel.ok(program("for (int i = 0; i < 40; i++) k<<<1, 1>>>();", top)).progress


def test_an_interrupted_program_leaves_no_bar(cpu_kernel):
    cell = cpu_kernel.send(program("few<<<1, 1>>>();", KERNELS))
    cpu_kernel.wait(lambda: cell.progress)
    cpu_kernel.manager.interrupt_kernel()
    cpu_kernel.finish(cell)
    assert re.fullmatch(r"few has run for \d s; no estimate, as it has one block", cell.progress[0])
    assert cell.progress[-1] == ""


def test_a_live_cooperative_launch_that_faults(start_kernel):
    live = start_kernel(CPU | {"JUPYTER_CUDA_LIVE": "on"})
    launch = "cudaLaunchCooperativeKernel(few, 40, 1, nullptr); cudaDeviceSynchronize();"
    cell = live.send(KERNELS + launch)
    live.wait(lambda: cell.progress)
    (live.folder / "go").touch()
    assert live.finish(cell).ename == "CudaError"
    assert "its blocks run at once" in cell.progress[0] and cell.progress[-1] == ""


def start_run(folder, **streams):
    """On one core."""
    (folder / "long.cu").write_text(program('printf("start"); fflush(stdout);' + MANY, KERNELS))
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    command = [*one_core, PROGRAM, "run", "--no-check", "--timeout", "60", "long.cu"]
    return subprocess.Popen(command, cwd=folder, env=os.environ | CPU, **streams)


def test_run_shows_it_on_a_terminal_only(tmp_path):
    reader, writer = pty.openpty()
    piped = start_run(tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert piped.stdout.read(5) == b"start"
    shown = start_run(tmp_path, stdout=writer, stderr=writer)
    os.close(writer)
    text = ""
    with pytest.raises(OSError, match="Input/output error"):  # how a terminal ends
        while True:
            assert select.select([reader], [], [], PATIENCE)[0], text
            text += os.read(reader, 4096).decode()
            if "left" in text:
                (tmp_path / "go").touch()
    os.close(reader)
    out, err = piped.communicate(timeout=PATIENCE)
    assert not out and b"many" not in err and shown.wait() == 0
    assert re.fullmatch(rf"(?s).*start\r\n(\r\033\[K{ESTIMATE})+\r\033\[K", text), text
