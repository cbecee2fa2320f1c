"""Queued cells are built ahead and run in order, and a long build says that it is going on."""

import os
import uuid
from pathlib import Path

import pytest
from build_spy import Cache, WatchedNvcc
from client import CPU, program, wait_until
from processes import descendants

WAIT_FOR_FILE = program('while (access("go", F_OK)) usleep(5000);', "#include <unistd.h>")
SHOW = program('printf("%d", VALUE);', '#include "value.h"')
needs_spare_core = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")


@pytest.fixture
def cache(tmp_path_factory):
    return Cache(tmp_path_factory.mktemp("own"), CPU)


@pytest.mark.slow
@needs_spare_core
def test_queued_programs_are_built_while_an_earlier_one_runs(cache, start_kernel, tmp_path):
    kernel = start_kernel(cache.env)
    kernel.ok("%flags -DBASE=10")
    codes = [f"%%cu -DOWN={n}\n" + program('printf("%d", BASE + OWN);') for n in range(3)]
    cells = [kernel.send(code) for code in [WAIT_FOR_FILE, *codes]]
    wait_until(lambda: len(cache.products()) == 4, 200)
    built = cache.products()
    (tmp_path / "go").touch()
    assert [kernel.finish(cell).stdout for cell in cells] == ["", "10", "11", "12"]
    assert cache.products() == built


@needs_spare_core
def test_what_an_earlier_cell_changes_is_honoured(cache, start_kernel, tmp_path):
    (tmp_path / "value.h").write_text("#ifndef VALUE\n#define VALUE 1\n#endif\n")
    rewrite = WAIT_FOR_FILE.replace(
        "usleep(5000);", 'usleep(5000); fputs("#define VALUE 2", fopen("value.h", "w"));'
    )
    kernel = start_kernel(cache.env)
    codes = [rewrite, SHOW, "%%writefile value.h\n#define VALUE N", "%flags -DN=3", SHOW]
    cells = [kernel.send(code) for code in codes]
    wait_until(lambda: len(cache.products()) == 2, 200)
    (tmp_path / "go").touch()
    printed = [kernel.finish(cell).stdout for cell in cells]
    assert (printed[1], printed[4]) == ("2", "3")


@needs_spare_core
def test_an_interrupt_stops_the_builds_behind_it(cpu_kernel, tmp_path):
    os.mkfifo(tmp_path / "never.h")
    first = cpu_kernel.send(WAIT_FOR_FILE, stop_on_error=True)
    second = cpu_kernel.send("%%cu -include never.h\n" + program(""))
    pid = cpu_kernel.process.pid
    wait_until(lambda: any(b"build-queued" in command_of(each) for each in descendants(pid)), 200)
    cpu_kernel.manager.interrupt_kernel()
    assert cpu_kernel.finish(first).ename == "KeyboardInterrupt"
    assert cpu_kernel.finish(second).reply["status"] == "aborted"
    wait_until(lambda: not any(map(command_of, descendants(pid))))


def command_of(pid):
    try:
        with open(f"/proc/{pid}/cmdline", "rb") as file:
            return file.read()
    except OSError:
        return b""


@pytest.mark.nvcc
@pytest.mark.parametrize("before", ["", "!echo earlier\n"], ids=["alone", "after output"])
def test_a_long_build_shows_one_line_that_goes_away(start_kernel, tmp_path, before):
    nvcc = WatchedNvcc(tmp_path, "{ cat; until [ -e go ]; do sleep 0.05; done; }")
    kernel = start_kernel(nvcc.env)
    cell = kernel.send(before + program(f'puts("ran"); // {uuid.uuid4()}'))
    kernel.wait(lambda: cell.status)
    assert cell.status == ["Building..."]
    (tmp_path / "go").touch()
    kernel.finish(cell)
    assert cell.stdout == ("earlier\nran\n" if before else "ran\n")
    assert cell.status == ["Building...", "" if before else "clear_output"]


@needs_spare_core
@pytest.mark.nvcc
def test_a_cell_that_never_runs_writes_no_file(nvcc_kernel, tmp_path):
    first = nvcc_kernel.send(WAIT_FOR_FILE.replace("}", "return 1; }"), stop_on_error=True)
    second = nvcc_kernel.send("%%cu --keep\n" + program(""))
    nvcc_kernel.send(program('fclose(fopen("go", "w"));') + f"// {uuid.uuid4()}")
    pid = nvcc_kernel.process.pid
    seen = set()

    def third_is_being_built():
        seen.update(c for c in map(command_of, descendants(pid)) if b"build-queued" in c)
        return any(b"fclose" in text_of(command) for command in seen)

    def text_of(command):
        return Path(next(w for w in command.split(b"\0") if b"/queued-" in w).decode()).read_bytes()

    wait_until(third_is_being_built, 200)
    (tmp_path / "go").touch()
    assert nvcc_kernel.finish(first).ename == "ExitStatus"
    assert nvcc_kernel.finish(second).reply["status"] == "aborted"
    assert os.listdir(tmp_path) == ["go"]
