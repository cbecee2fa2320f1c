"""More output than a notebook can hold."""

import contextlib
import filecmp
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
import zmq
from client import CPU, PATIENCE, PROGRAM, program, wait_until
from processes import MB, descendants, is_sanitized, peak_memory
from remote import Remote
from servers import jupyter_server, need_modules

COUNTS = r'for (int i = 1; i <= 700000; i++) printf("%d\n", i);'
ENDLESS = r'for (;;) puts("again and again and again and again");'
GUSHES = "static char zeros[65536]; for (;;) fwrite(zeros, 1, sizeof zeros, stdout);"

# Sends frames of 300 KB, as notebook.h does, until there is a file named "stop".
ANIMATION = """%%python
import json, os, socket
for n in range(10**9):
    with socket.socket(socket.AF_UNIX) as kernel:
        kernel.connect(os.environ["JUPYTER_CUDA_EVENTS"])
        data = {"text/plain": str(n), "text/html": "x" * 300000}
        event = {"event": "display", "id": "a", "wait": True, "data": data}
        kernel.sendall(json.dumps(event).encode() + b"\\n")
        kernel.recv(1)
    if os.path.exists("stop"):
        print(n)
        break
"""


def named_file(cell):
    (path,) = set(re.findall(r"/\S+/output-\d+\.txt", cell.notes))
    return Path(path)


def assert_within_rate_limits(cell):
    """jupyter_server's defaults, counted as it does: the bytes of streams, as JSON."""
    sent = [
        (m["header"]["date"].timestamp(), m["msg_type"] == "stream" and len(ascii(m["content"])))
        for m in cell.messages
    ]
    for start, _ in sent:
        window = [size for when, size in sent if start <= when <= start + 3]
        assert sum(window) < 3_000_000
        assert len(window) < 3000


def stalled_subscriber(kernel):
    """A client that takes its welcome and then never reads."""
    socket = zmq.Context.instance().socket(zmq.SUB)
    socket.linger, socket.rcvhwm, socket.rcvbuf, socket.rcvtimeo = 0, 1, 4096, PATIENCE * 1000
    socket.connect(f"tcp://{kernel.manager.ip}:{kernel.manager.iopub_port}")
    socket.subscribe(b"")
    socket.recv_multipart()
    return socket


@pytest.mark.parametrize(
    "code", [program(COUNTS), "!seq 700000", "%%bash\nseq 700000"], ids=["cell", "line", "bash"]
)
def test_past_2_mb_the_start_and_the_end_stay_and_a_file_has_all(cpu_kernel, code):
    whole = "".join(f"{i}\n" for i in range(1, 700001))
    cell = cpu_kernel.ok(code)
    contents = [message["content"] for message in cell.messages]
    gap = next(i for i, c in enumerate(contents) if "left out here" in str(c.get("data")))
    start = "".join(c["text"] for c in contents[:gap] if c.get("name") == "stdout")
    end = "".join(c.get("text", "") for c in contents[gap + 1 :])
    assert MB < len(start) <= 2 * MB
    assert whole.startswith(start)
    assert 30000 < len(end) < 33000
    assert whole.endswith("\n" + end)
    assert "All 4.6 MB are in" in cell.notes
    assert named_file(cell).read_text() == whole
    assert_within_rate_limits(cell)
    assert cpu_kernel.ok(f"!tail -n 1 {named_file(cell)}").stdout == "700000\n"


def test_exactly_2_mb_arrive_whole_even_if_they_must_be_paced(cpu_kernel):
    cell = cpu_kernel.ok(f"!yes | head -c {2 * MB}")
    assert (cell.stdout == "y\n" * MB, cell.remarks) == (True, "")
    assert_within_rate_limits(cell)


@pytest.mark.slow
def test_a_real_server_drops_nothing(tmp_path):
    need_modules("jupyter_server", "websocket")
    with jupyter_server(tmp_path, "jupyter_server") as server:
        remote = Remote(server)
        with contextlib.closing(remote.socket):
            whole = remote.run(f"!yes | head -c {2 * MB}")
            cut = remote.run("%%bash\nhead -c 9000000 /dev/zero | tee /dev/stderr; echo end")
    assert (whole.stdout == "y\n" * MB, whole.remarks) == (True, "")
    assert cut.stdout.endswith("\0end\n")
    assert "left out here" in cut.notes
    assert "IOPub" not in cut.stderr


def test_past_256_mb_the_program_is_stopped(host_kernel):
    cell = host_kernel.fails("OutputLimit", program(GUSHES))
    assert "passed 256 MB" in cell.traceback
    assert "JUPYTER_CUDA_OUTPUT_LIMIT_MB" in cell.traceback
    assert 256 * MB < named_file(cell).stat().st_size < 257 * MB
    assert is_sanitized() or peak_memory(host_kernel.process.pid) < 64 * MB
    assert_within_rate_limits(cell)
    assert host_kernel.ok("!echo next").stdout == "next\n"


def test_the_limit_holds_however_late_the_program_is_killed(start_kernel):
    kernel = start_kernel(CPU | {"JUPYTER_CUDA_OUTPUT_LIMIT_MB": "4"})
    # Its parent does the killing, and on a busy machine gets no core for a while.
    code = program(
        "kill(getppid(), SIGSTOP); " + GUSHES, "#include <signal.h>\n#include <unistd.h>"
    )
    cell = kernel.fails("OutputLimit", code)
    for pid in descendants(kernel.process.pid):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGCONT)
    assert 4 * MB < named_file(cell).stat().st_size < 5 * MB


def test_the_limit_holds_for_a_live_cell_that_is_slow_to_stop(start_kernel):
    kernel = start_kernel(CPU | {"JUPYTER_CUDA_OUTPUT_LIMIT_MB": "4", "JUPYTER_CUDA_LIVE": "on"})
    kernel.ok("int kept = 7;")
    # A cell is not stopped inside a library's function.
    cell = kernel.fails("OutputLimit", 'printf("%50000000d", kept);')
    assert 4 * MB < named_file(cell).stat().st_size < 5 * MB
    cell = kernel.ok("kept")
    assert (cell.result, cell.stdout) == ("7", "")


def test_both_limits_are_settings_and_count_for_the_whole_cell(start_kernel):
    kernel = start_kernel(CPU | {"JUPYTER_CUDA_OUTPUT_LIMIT_MB": "0.5"})
    cell = kernel.fails("OutputLimit", "%env JUPYTER_CUDA_OUTPUT_KEPT_MB=0.01\n!yes €\n!touch on")
    assert "passed 0.5 MB" in cell.traceback
    assert set(cell.stdout[:-3]) == {"€", "\n"}
    assert 10000 < len(cell.stdout.encode()) < 14000
    assert not (kernel.folder / "on").exists()
    kernel.fails("OutputLimit", "%%bash\nyes >&2")
    kernel.fails("OutputLimit", "!seq 50000\n!seq 50000\n!sleep 60")
    assert "OutputLimit" in kernel.ok(f"%%cu --expect-error\n{program(ENDLESS)}").stderr

    kernel.ok("%env JUPYTER_CUDA_OUTPUT_LIMIT_MB=inf\n%env JUPYTER_CUDA_OUTPUT_KEPT_MB=lots")
    cell = kernel.ok("!seq 100000")
    assert "KEPT_MB=lots is not a number of megabytes above 0, so it counts as 2" in cell.notes
    assert cell.stdout.count("\n") == 100000


def test_each_stream_keeps_its_end_and_a_prompt_its_text(start_kernel):
    kernel = start_kernel(CPU | {"JUPYTER_CUDA_OUTPUT_KEPT_MB": "0.01"})
    code = "%%bash\nseq 20000; echo trouble >&2; seq 20000; printf 'name? '; read n; echo hi $n"
    cell = kernel.send(code, allow_stdin=True)
    kernel.wait(lambda: cell.prompts and cell.stdout.endswith("20000\nname? "))
    kernel.client.input("you")
    assert kernel.finish(cell).stdout.endswith("name? hi you\n")
    assert "trouble\n" in cell.stderr


def test_only_the_latest_files_stay_and_none_after_exit(start_kernel):
    kernel = start_kernel(CPU | {"JUPYTER_CUDA_OUTPUT_KEPT_MB": "0.01"})
    files = [named_file(kernel.ok("!seq 20000")) for _ in range(4)]
    assert [file.exists() for file in files] == [False, True, True, True]
    assert filecmp.cmp(files[1], files[3])
    assert files[3].parent.stat().st_mode & 0o777 == 0o700
    kernel.ask("shutdown_request", "control")
    kernel.process.wait(PATIENCE)
    assert not files[3].parent.exists()


def test_interrupt_does_not_wait_for_paced_output_and_loses_none(cpu_kernel):
    cell = cpu_kernel.send("!head -c 2000000 /dev/zero; touch written")
    wait_until((cpu_kernel.folder / "written").exists)
    cpu_kernel.manager.interrupt_kernel()
    assert "interrupt came before" in cpu_kernel.finish(cell).notes
    assert named_file(cell).read_bytes() == bytes(2000000)
    assert_within_rate_limits(cell)


@pytest.mark.parametrize("code", [program(ENDLESS), "!yes"], ids=["cell", "line"])
def test_endless_printing_with_nobody_reading_stays_small_and_stops_at_once(start_kernel, code):
    kernel = start_kernel(CPU | {"JUPYTER_CUDA_OUTPUT_LIMIT_MB": "inf"})
    with stalled_subscriber(kernel):
        cell = kernel.send(code)
        kernel.wait(lambda: "All of it goes to" in cell.notes)
        wait_until(lambda: named_file(cell).stat().st_size > 8 * MB, PATIENCE)
        before = time.time()
        kernel.manager.interrupt_kernel()
        assert kernel.finish(cell).ename == "KeyboardInterrupt"
    assert is_sanitized() or cell.messages[-1]["header"]["date"].timestamp() - before < 0.5
    assert is_sanitized() or peak_memory(kernel.process.pid) < 64 * MB
    assert kernel.ok("!echo next").stdout == "next\n"


@pytest.mark.slow
def test_endless_animation_does_not_pile_up_behind_a_stalled_client(cpu_kernel):
    with stalled_subscriber(cpu_kernel):
        cell = cpu_kernel.send(ANIMATION)
        cpu_kernel.wait(lambda: len(cell.contents("update_display_data")) >= 20)
        # Frames would otherwise go on at 25 a second.
        for _ in range(10):
            count, deadline = len(cell.messages), time.monotonic() + 1
            cpu_kernel.wait(lambda deadline=deadline: time.monotonic() > deadline)
            if len(cell.messages) == count:
                break
        (cpu_kernel.folder / "stop").touch()
        frames = cpu_kernel.finish(cell).contents("update_display_data")
    assert len(frames) < 70
    assert frames[-1]["data"]["text/plain"] == cell.stdout.strip()
    assert peak_memory(cpu_kernel.process.pid) < 64 * MB


def test_displays_are_bounded_and_that_is_said(cpu_kernel):
    cell = cpu_kernel.ok("%pwd\n" * 5000 + "%errors continue")
    assert len(cell.displays.splitlines()) == 1000
    assert cell.notes == "Note: only this cell's first 1000 displays are shown."
    assert cpu_kernel.ok("%errors").displays == "continue"


@pytest.mark.slow
def test_a_terminal_gets_everything(tmp_path, monkeypatch):
    (tmp_path / "a.cu").write_text(program(COUNTS))
    for name, value in (CPU | {"JUPYTER_CUDA_OUTPUT_LIMIT_MB": "1"}).items():
        monkeypatch.setenv(name, value)
    printed = subprocess.check_output([PROGRAM, "run", tmp_path / "a.cu"], timeout=PATIENCE)
    assert printed.split() == [b"%d" % i for i in range(1, 700001)]
