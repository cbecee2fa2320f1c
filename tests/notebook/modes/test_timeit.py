"""--timeit."""

import re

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


def test_a_repeat_that_fails_fails_the_cell(cpu_kernel):
    cell = cpu_kernel.fails("ExitStatus", "%%cu -t\n" + program('return !fopen("once", "wx");'))
    assert "repeat 1 of --timeit" in cell.notes
