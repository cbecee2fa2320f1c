"""The setting, and what holds for any launcher: here `env`, and scripts."""

import pytest
from client import CPU, cli, program
from debugging import Debugger
from slurm import write_program

LINES = program('for (int i = 0; i < 100000; i++) printf("line %d of a long text\\n", i);')


def test_the_setting_is_shown_overridden_and_ended(cpu_kernel):
    kernel, code = cpu_kernel, 'getenv("VIA") ? getenv("VIA") : "here"'
    assert kernel.ok("%launcher").displays.startswith("off")
    for typed in ("env 'VIA=a b'", "\"env 'VIA=a b'\"  # as after --launcher"):
        kernel.ok(f"%launcher {typed}")
        assert kernel.ok("%launcher").displays == "env 'VIA=a b'"
    assert kernel.ok(code).result == '"a b"'
    assert kernel.ok('%%cu --launcher "env VIA=c"\n' + code).result == '"c"'
    assert kernel.ok("%%cu --launcher off\n" + code).result == '"here"'
    assert kernel.ok("!echo [$VIA]").stdout == "[]\n"

    assert "in quotes" in kernel.fails("UsageError", "%%cu --launcher env -np 2\n" + code).traceback
    assert "only asks for nodes" in kernel.fails("UsageError", "%launcher salloc -G 1").traceback
    assert "no program srnu" in kernel.fails("UsageError", "%launcher srnu -n 2").traceback
    assert kernel.ok(code).result == '"a b"'
    cell = kernel.fails("UsageError", "%%cu --launcher true\n" + code)
    assert "true did not start the program" in cell.traceback
    kernel.ok("%launcher OFF")
    assert kernel.ok(code).result == '"here"'


def test_a_bad_variable_is_named(start_kernel):
    kernel = start_kernel(CPU | {"JUPYTER_CUDA_LAUNCHER": "srnu"})
    assert "In JUPYTER_CUDA_LAUNCHER" in kernel.fails("UsageError", "%%cu\n1").traceback
    kernel.ok("%launcher off")
    assert kernel.ok("1").result == "1"


def test_live_notebooks_and_the_debugger_say_that_they_do_not_go_with_it(cpu_kernel):
    cpu_kernel.ok("%launcher env")
    cpu_kernel.ok("%live on")
    assert "does not go with a launcher" in cpu_kernel.fails("UsageError", "int n = 1;").traceback
    debugger = Debugger(cpu_kernel)
    debugger.send(program('puts("ran");'), "puts")
    cell = debugger.await_end()
    assert cell.stdout == "ran\n" and "does not go with a launcher" in cell.notes


def test_much_output_of_unnumbered_processes_comes_in_whole_lines(tmp_path):
    folder = tmp_path / "a folder's name"
    folder.mkdir()
    write_program(folder / "twice", '#!/bin/sh\necho warming up\n"$@" >/dev/null & "$@"; wait\n')
    (folder / "lines.cu").write_text(LINES)
    done = cli("run", "--launcher", "./twice", "lines.cu", env=CPU, cwd=folder)
    expected = [f"line {i} of a long text" for i in range(100000)]
    assert done.returncode == 0 and sorted(done.stdout.splitlines()) == sorted(expected * 2)
    assert "twice says:\n    warming up" in done.stderr


def test_a_terminals_input_and_the_exit_status_pass_through(tmp_path):
    (tmp_path / "count.cu").write_text(
        program("int n = 0; while (getchar() != EOF) n++;\nreturn n / 10000;")
    )
    done = cli("run", "--launcher", "env", "count.cu", env=CPU, cwd=tmp_path, input="x" * 230000)
    assert done.returncode == 23 and "ExitStatus: The program exited with status 23" in done.stderr


@pytest.mark.slow
def test_an_endless_flood_is_stopped(cpu_kernel):
    cell = cpu_kernel.run("%%cu --launcher env\n" + program('for (;;) printf("%4000d\\n", 1);'))
    assert cell.ename == "OutputLimit" and not list(cpu_kernel.folder.glob(".jupyter-cuda-*"))


def test_a_folder_that_cannot_be_written_is_named(cpu_kernel):
    cpu_kernel.ok("%cd /proc")
    cell = cpu_kernel.fails("UsageError", "%%cu --launcher env\n1")
    assert "through the notebook's folder, and it cannot be written" in cell.traceback
