"""--timeit and %%timeit."""

import re

import pytest
from client import program
from views import EMPTY_KERNEL, row


def test_timeit_shows_output_once_and_repeats_input(kernel):
    body = """int n = 0; scanf("%d", &n);
              for (int i = 0; i < n; i++) empty<<<1, 1>>>();
              cudaDeviceSynchronize();
              fputc('x', fopen("runs", "a"));
              printf("got %d\\n", n);"""
    cell = kernel.ok("%%cu --timeit\n" + program(body, EMPTY_KERNEL), answers=["7"])
    runs = int(re.search(r"(\d+) timed run", cell.displays)[1])
    assert (cell.stdout, cell.prompts) == ("got 7\n", 1)
    assert (kernel.folder / "runs").read_text() == "x" * (runs + 1)
    assert row(cell, "empty")[0] == "7" and row(cell, "whole program (wall time)")


@pytest.mark.slow
def test_a_repeat_that_fails_fails_the_cell(cpu_kernel):
    cell = cpu_kernel.fails("ExitStatus", "%%cu -t\n" + program('return !fopen("once", "wx");'))
    assert "repeat 1 of --timeit" in cell.notes


COUNTS_RUNS = program("""fputc('x', fopen("runs", "a")); puts("once");""")


def test_the_magic_times_a_program_as_often_as_asked(cpu_kernel):
    runs = cpu_kernel.folder / "runs"
    for top, count in (("%%timeit -n 2 -r3", 6), ("%%timeit -r 2\n%%cuda\n!rm runs", 2)):
        cell = cpu_kernel.ok(f"{top}\n{COUNTS_RUNS}")
        assert (cell.stdout, cell.remarks) == ("once\n", "")
        assert f"{count} timed runs" in cell.displays and runs.read_text() == "x" * (count + 1)
    assert "timed run" not in cpu_kernel.ok("!true").shown
    assert "1 timed run " in cpu_kernel.ok("%timeit -n1 rand();").displays


def test_the_magic_repeats_a_cell_of_commands_whole(cpu_kernel):
    lines = "!read word; echo $word > made; echo shown\n!cat made >> runs && rm made"
    cell = cpu_kernel.ok("%%timeit -n2\n" + lines, answers=["a"])
    assert (cell.stdout, cell.remarks, cell.prompts) == ("shown\n", "", 1)
    assert (cpu_kernel.folder / "runs").read_text() == "a\n" * 3
    assert row(cell, "all commands (wall time)")
    assert "timed runs" in cpu_kernel.ok("%timeit !true").displays
    assert "repeat 1 of timeit" in cpu_kernel.fails("ExitStatus", "%%timeit\n%%sh\nmkdir d").notes


def test_mistakes_with_the_magic(cpu_kernel):
    for line, words in (
        ("-n 0", "-n takes a whole number"),
        ("-r", "-r takes a whole number"),
        ("-n 2x", 'not "2x"'),
        ("-n 9999 -r 9999", "more than"),
        ("-O3", "Unknown option -O3"),
        ("x = 1", "below it"),
        ("\n%%timeit", "inside another"),
    ):
        assert words in cpu_kernel.fails("UsageError", f"%%timeit {line}\n!true").traceback
    notes = cpu_kernel.ok("%%timeit -qo\n%pwd").notes
    assert "-o has no effect" in notes and "nothing was timed" in notes
