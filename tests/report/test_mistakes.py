"""Each row of the manual's table of mistakes holds, and correct programs hear nothing."""

import re

import pytest
from client import DATA, TESTS, line_of

ROWS = re.findall(
    r"^\| \[.*\]\(\.\./tests/data/mistakes/(\w+)\.cu\) \| (.+) \| (.+) \|$",
    (TESTS.parent / "docs" / "mistakes.md").read_text(),
    flags=re.M,
)
ON_CPU = [(name, cpu) for name, cpu, _ in ROWS if cpu != "Needs a GPU"]
CORRECT = sorted(path.stem for path in (DATA / "correct").glob("*.cu"))
# These work, and yet do what --check is there to show.
STRICTLY_DOUBTFUL = {
    "bandwidth_of_uninitialised_buffers": "never written",
    "breadth_first_search_by_level": "race in global memory",
}


def mistake(name, options=""):
    return f"%%cu {options}\n" + (DATA / "mistakes" / f"{name}.cu").read_text()


def assert_names(text, cell, code, mark="// BUG"):
    assert re.search(rf"{re.escape(cell.label)}:{line_of(code, mark)}\b", text), cell


def assert_says_all(text, cell, code):
    assert_names(text, cell, code)
    for words in re.search(r"The report says: (.*)", code)[1].split(" | "):
        assert words in text, cell


def test_the_table_lists_every_program():
    programs = sorted(path.stem for path in (DATA / "mistakes").glob("*.cu"))
    assert sorted(name for name, *_ in ROWS) == programs and len(programs) >= 30


@pytest.mark.slow
@pytest.mark.parametrize(("name", "finder"), ON_CPU)
def test_on_the_cpu_device(cpu_kernel, name, finder):
    code = mistake(name)
    cell = cpu_kernel.run(code)
    assert (cell.reply["status"] == "ok") == (finder == "Warning"), cell
    assert_says_all(cell.stderr if finder == "Warning" else cell.traceback, cell, code)
    if finder == "Warning":
        assert cell.stderr.count("Warning: ") == 1, "one mistake gets one warning"
        cell = cpu_kernel.fails("CheckError", mistake(name, "--check"))
        assert_says_all(cell.traceback, cell, code)


@pytest.mark.gpu
@pytest.mark.parametrize(("name", "on_cpu", "finder"), ROWS)
def test_on_a_gpu(nvcc_kernel, name, on_cpu, finder):
    code = mistake(name)
    if finder == "Warning":
        cell = nvcc_kernel.ok(code)
        if "// MADE" in code:
            assert_names(cell.stderr, cell, code, "// MADE")
            assert "past the end of this allocation" in cell.stderr and "--check" in cell.stderr
        else:
            assert_says_all(cell.stderr, cell, code)
    elif finder == "Error":
        cell = nvcc_kernel.run(code)
        assert_names(cell.traceback, cell, code)
    cell = nvcc_kernel.run(mistake(name, "--check"))
    (assert_says_all if on_cpu == "Warning" else assert_names)(cell.traceback, cell, code)


def assert_hears_nothing(kernel, name):
    code = (DATA / "correct" / f"{name}.cu").read_text()
    cell = kernel.ok(code)
    assert cell.stdout == "ok\n" and not cell.stderr, cell
    cell = kernel.run("%%cu --check\n" + code)
    if name in STRICTLY_DOUBTFUL:
        assert STRICTLY_DOUBTFUL[name] in cell.traceback, cell
    else:
        assert cell.stdout == "ok\n" and not cell.stderr + cell.traceback, cell


@pytest.mark.slow
@pytest.mark.parametrize("name", CORRECT)
def test_correct_program_on_the_cpu_device(cpu_kernel, name):
    assert_hears_nothing(cpu_kernel, name)


@pytest.mark.gpu
@pytest.mark.parametrize("name", CORRECT)
def test_correct_program_on_a_gpu(nvcc_kernel, name):
    assert_hears_nothing(nvcc_kernel, name)
