"""doctor sees the machine that the tests see, so that none is skipped or run by mistake."""

import re

import machine
import pytest
from client import CPU, cli
from fake_driver import fake_driver


def driver_in(report):
    version = re.search(r"^Driver: +runs CUDA up to (\d+)\.(\d+)$", report, re.M)
    assert version or "Driver:    none" in report
    return {
        "version": int(version[1]) * 1000 + int(version[2]) * 10 if version else 0,
        "gpus": [int(arch) for arch in re.findall(r"^GPU \d+: .*, sm_(\d+),", report, re.M)],
    }


@pytest.mark.slow
def test_doctor_agrees_with_the_tests_about_this_machine():
    report = cli("doctor").stdout
    toolkit = re.search(r"^Toolkit: +CUDA \S+, (.*), for sm_", report, re.M)
    assert driver_in(report) == machine.driver(), report
    assert (toolkit and toolkit[1]) == (machine.nvcc() and str(machine.nvcc())), report
    assert ("cells run on GPU" in report) == machine.has_gpu(), report
    assert "Trial: " in report


@pytest.mark.parametrize("count", [0, 2])
def test_both_see_a_pretend_driver(tmp_path, monkeypatch, count):
    """Without a GPU, the test above only shows that both find nothing."""
    for name, value in fake_driver(tmp_path, 13010, arch=86, count=count).items():
        monkeypatch.setenv(name, value)
    expected = {"version": 13010, "gpus": [86] * count}
    assert machine.ask_driver() == expected
    assert driver_in(cli("doctor", env=CPU).stdout) == expected
