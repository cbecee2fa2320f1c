"""--profiler: NVIDIA's ncu and nsys."""

import shutil
import subprocess

import pytest
from client import program
from views import LAUNCH, install, row


def test_the_plugins_options_work_without_a_gpu(cpu_kernel):
    for line in ('%%cuda -p -l nsys -a "--stats true" -l m', "%%cu -p -a --set full --bogus"):
        cell = cpu_kernel.ok(f"{line}\n{LAUNCH}")
        assert "needs a GPU" in cell.notes and row(cell, "empty")
    for line in ('%%cu -a "--csv" --bogus', "%%cuda -a --csv --bogus"):
        assert "--bogus" in cpu_kernel.fails("UsageError", f"{line}\n{LAUNCH}").traceback
    assert "nsys" in cpu_kernel.fails("UsageError", f"%%cu --profiler nsy\n{LAUNCH}").traceback


def test_nsys_gets_its_arguments(stand_in_gpu):
    install(stand_in_gpu, "nsys", '#!/bin/sh\necho "$1|$2|$3|${4##*/}|$5"')
    cell = stand_in_gpu.ok("%%cu -l nsys -a --trace 'a b' -- own\n" + program(""))
    assert cell.stdout == "profile|--trace|a b|program|own\n"


def may_read_counters():
    """By asking ncu itself, with no kernel of ours in between."""
    done = subprocess.run(["ncu", "--query-metrics"], capture_output=True, text=True, check=False)
    return "ERR_NVGPUCTRPERM" not in done.stdout + done.stderr


@pytest.mark.gpu(alone=True)
def test_ncu_runs_or_says_why_not(nvcc_kernel):
    code = "%%cu -l ncu -a --section LaunchStats\n" + LAUNCH
    if not shutil.which("ncu"):
        assert "It comes with NVIDIA Nsight" in nvcc_kernel.fails("UsageError", code).traceback
    elif not may_read_counters():
        assert "ncu lacks permission" in nvcc_kernel.fails("UsageError", code).traceback
    else:
        printed = nvcc_kernel.ok(code).stdout
        assert "ran\n" in printed and "Launch Statistics" in printed
