"""The notebooks in notebooks/: they run on both devices, and are saved with a GPU's output."""

import fcntl
import re
import shutil

import nbformat
import pytest
from client import TESTS
from servers import lacks

FOLDER = TESTS.parent / "notebooks"
# What each must show on any device. Those that compute something also check it themselves.
EXPECTED = {
    "tour": ["thread 2 of block 1, number 5", "capability 7.5", "2048 threads", "400 points"],
    "2-vector-addition": ["0 of 1000000 sums are wrong", "copy host to device"],
    "3-matrix-multiplication": ["differ between the methods: 0", "CPU, extrapolated"],
    "4-linear-layer": ["Speed-up over the CPU", "is extrapolated from"],
    "5-gradient-descent": ["At 47 rows", "Large\nA plot of milliseconds against epochs"],
    "6-bugs-and-slow-spots": [
        "In[1]:4: out-of-bounds",
        "race in shared",
        "updates are lost",
        "without having waited",
        "768 threads for 1000",
        "uninitialized shared",
        "4096 thr",
        "32-way",
    ],
    "7-images": ["600×450", "Temperature after"],
    "8-tuning-a-kernel": [
        "bytes of device memory",
        "as on the host",
        "speeds: double[3]",
        "cudaErrorIllegalAddress",
        "Speed of the sum",
    ],
    "9-softmax-from-python": [
        "0 of 40000 are wrong\n0 of 40000 are wrong",
        "40000 of 40000 are wrong",
        "not of float64",
        "<Figure size",
        "x as fast",
    ],
    "10-sgemm": ["Lines of naive", "the transposed", "Lines of prefetched", "passed 6 times"],
    "11-halo-exchange": ["passed 4 times", "Without halos", "rank 1: In[", "rank 2: In["],
}
LIVE = {"8-tuning-a-kernel"}


def code_cells(name):
    notebook = nbformat.read(FOLDER / f"{name}.ipynb", as_version=4)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == ("cuda-c-live" if name in LIVE else "cuda-c")
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@pytest.mark.slow
@pytest.mark.parametrize("name", EXPECTED)
def test_lesson_runs(with_python, run_notebook, name):
    if name == "11-halo-exchange" and not shutil.which("mpirun"):
        lacks("mpirun")
    first = [nbformat.v4.new_code_cell("%live on")] if name in LIVE else []
    # One way at a time, since two programs cannot both sample a GPU.
    with (FOLDER / f"{name}.ipynb").open() as lesson:
        fcntl.flock(lesson, fcntl.LOCK_EX)
        shown = "".join(cell.shown for cell in run_notebook(first + code_cells(name)))
    assert [text for text in EXPECTED[name] if text not in shown] == []
    assert "warning" not in shown.lower()


@pytest.mark.parametrize("name", EXPECTED)
def test_lesson_is_saved_with_its_output(name):
    cells = code_cells(name)
    outputs = [output for cell in cells for output in cell.outputs]
    shown = "".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)
    assert all(cell.outputs and cell.execution_count for cell in cells)
    assert "error" not in {o.output_type for o in outputs}
    assert [text for text in EXPECTED[name] if text not in shown] == []
    assert "Running on the CPU device, because" not in shown


def test_the_saved_sgemm_reaches_most_of_the_speed_of_cublas():
    table = code_cells("10-sgemm")[-1].outputs[-1].data["text/plain"]
    assert (
        float(re.search(r"^5\. prefetched .* ([\d.]+)x .* of FP32", table, re.MULTILINE)[1]) >= 0.7
    )


def test_the_tour_links_to_every_lesson():
    linked = re.findall(r"\(([\w-]+)\.ipynb\)", (FOLDER / "tour.ipynb").read_text())
    assert {"tour", *linked} == {path.stem for path in FOLDER.glob("*.ipynb")} == set(EXPECTED)
