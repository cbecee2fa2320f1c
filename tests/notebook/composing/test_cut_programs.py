"""A program that is cut into cells prints what it prints whole.

JUPYTER_CUDA_TEST_CUTS says how many notebooks to try.
"""

import os
import random

import pytest
from client import DATA
from cut_programs import BYSTANDERS, cut, cut_live, generated, read_shapes, recorded
from recorded_programs import PROGRAMS

CUTS = int(os.environ.get("JUPYTER_CUDA_TEST_CUTS", "10"))
CUTS_OF_ONE_PROGRAM = 2
RECORDED_CUTS = CUTS // 10
GENERATED_PROGRAMS = (CUTS - RECORDED_CUTS) // CUTS_OF_ONE_PROGRAM
SHAPES = read_shapes()

on_each_device = pytest.mark.parametrize(
    "kernel", ["cpu", pytest.param("gpu", marks=pytest.mark.gpu)], indirect=True
)


def story_of(cells):
    return "".join(f"---- {name or ''}\n{code}\n" for name, code in cells)


def printed_by(kernel, cells):
    """The stdout of each cell."""
    printed = []
    for name, code in cells:
        cell = kernel.run(code, cell_id=name)
        assert code in BYSTANDERS or cell.reply["status"] == "ok", f"{story_of(cells)}\n{cell}"
        printed.append(cell.stdout)
    return printed


def assert_prints(kernel, cells, expected):
    kernel.ok("%reset")
    assert printed_by(kernel, cells)[-1] == expected, story_of(cells)


def assert_prints_live(kernel, cells, expected):
    kernel.ok("%reset\n%live on")
    printed = "".join(printed_by(kernel, cells))
    assert printed + kernel.ok("%live off").stdout == expected, story_of(cells)


def prepare_generated(kernel, seed, shapes):
    """The program, whose headers it writes, and what that prints whole."""
    program = generated(seed, shapes)
    for name, text in program.files.items():
        (kernel.folder / name).write_text(text)
    expected = kernel.ok(program.whole).stdout
    assert "end\n" in expected
    return program, expected


def prepare_recorded(kernel, seed):
    """A program's name, and what it printed on the arch that this sets."""
    name = PROGRAMS[-1 - seed % len(PROGRAMS)]
    kernel.ok("%arch sm_90")
    return name, (DATA / "programs" / f"{name}.out").read_text()


def shapes_for(seed):
    """Any four seeds in a row hold every shape between them. Later programs are smaller."""
    shapes = random.Random(seed // 4).sample(SHAPES, len(SHAPES))[seed % 4 :: 4]
    return shapes if seed < 4 else shapes[: random.Random(seed).randint(3, 10)]


@on_each_device
@pytest.mark.parametrize("seed", range(GENERATED_PROGRAMS))
def test_generated(kernel, seed):
    program, expected = prepare_generated(kernel, seed, shapes_for(seed))
    for way in range(CUTS_OF_ONE_PROGRAM):
        assert_prints(kernel, cut(program, f"{seed} {way}"), expected)
    if seed % 4 == 0:
        kernel.ok("%export whole.cu\n%reset")
        for name in program.files:
            (kernel.folder / name).unlink()
        assert kernel.ok((kernel.folder / "whole.cu").read_text()).stdout == expected


def assert_same_live(kernel, seed, shapes):
    program, expected = prepare_generated(kernel, seed, shapes)
    assert_prints_live(kernel, cut_live(program, seed), expected)


@on_each_device
@pytest.mark.parametrize("seed", range(GENERATED_PROGRAMS))
def test_generated_live(kernel, seed):
    assert_same_live(kernel, seed, shapes_for(seed))


@pytest.mark.slow
@pytest.mark.no_gpu
@pytest.mark.parametrize("seed", range(GENERATED_PROGRAMS))
def test_generated_host_code_live_under_nvcc(nvcc_kernel, seed):
    """nvcc rewrites host code too, and that much can be tested without a GPU."""
    shapes = [shape for shape in shapes_for(seed) if "<<<" not in "".join(shape)]
    assert_same_live(nvcc_kernel, seed, shapes)


@pytest.mark.slow
@on_each_device
@pytest.mark.parametrize("seed", range(RECORDED_CUTS))
def test_recorded(kernel, seed):
    name, expected = prepare_recorded(kernel, seed)
    assert_prints(kernel, cut(recorded(name), seed), expected)


@pytest.mark.slow
@on_each_device
@pytest.mark.parametrize("seed", range(RECORDED_CUTS))
def test_recorded_live(kernel, seed):
    name, expected = prepare_recorded(kernel, seed)
    cells = cut_live(recorded(name), seed)
    # It shows that an error stays, and a live cell starts with none.
    if name == "errors":
        cells = [(None, "\n".join(code for _, code in cells if code not in BYSTANDERS))]
    assert_prints_live(kernel, cells, expected)
