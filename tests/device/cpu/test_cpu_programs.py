"""The programs recorded on a GPU print the same on the CPU device, and trip no check."""

import pytest
from client import CPU, DATA, cli
from recorded_programs import PROGRAMS, SHARING


def assert_prints_its_record(name, *options):
    source = DATA / "programs" / f"{name}.cu"
    done = cli("run", "-arch=sm_90", *options, source, env=CPU)
    assert done.returncode == 0 and "Warning:" not in done.stderr, done.stderr
    assert done.stdout == source.with_suffix(".out").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("name", PROGRAMS)
def test_with_the_default_checks(name):
    assert_prints_its_record(name)


@pytest.mark.slow
@pytest.mark.parametrize("name", SHARING)
def test_with_every_check(name):
    assert_prints_its_record(name, "--check")


@pytest.mark.parametrize("name", ["handoffs", "lanes", "launches", "ptx_memory"])
def test_without_checks(name):
    assert_prints_its_record(name, "--no-check")


@pytest.mark.slow
@pytest.mark.nvcc
def test_with_nvcc_compiling_beside():
    source = DATA / "programs" / "tiled.cu"
    done = cli("run", "--device", "cpu", source)
    assert done.stdout == source.with_suffix(".out").read_text(), done.stderr
