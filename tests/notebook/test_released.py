"""The lessons of each release still work. tests/data/released/README.md explains the results."""

import hashlib
import json
import re

import nbformat
import pytest
from client import DATA

RELEASED = DATA / "released"
DIGESTS = {"72e8689": "e194cc0cc421fd8f"}
NOTEBOOKS = sorted(RELEASED.glob("*/*.ipynb"))
NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?"
# With the indented lines that go on from it.
NOTE = re.compile(r"^(?:Note:|Running on the CPU device).*\n?(?:[ \t].*\n?)*", re.M)


def pattern(text):
    return NUMBER.join(map(re.escape, text.split("<n>")))


def final_displays(cell):
    """The data that a front end is left showing, less the notes."""
    shown = {}
    for number, message in enumerate(cell.messages):
        if message["msg_type"] in ("display_data", "update_display_data", "execute_result"):
            content = message["content"]
            shown[content.get("transient", {}).get("display_id", number)] = content["data"]
    return [data for data in shown.values() if NOTE.sub("", data["text/plain"]).strip()]


def assert_stdout(cell, expected, in_any_order):
    texts = [expected, NOTE.sub("", cell.stdout)]
    if in_any_order:
        texts = ["".join(sorted(text.splitlines(keepends=True))) for text in texts]
    assert re.fullmatch(pattern(texts[0]), texts[1]), cell


def assert_error(cell, expected):
    stderr = NOTE.sub("", cell.stderr)
    if expected:
        (error,) = re.findall(r"^(\w+Error): (In\[\d+\]:\d+): (.*)", stderr, re.M) or [()]
        assert error[:2] == (expected["name"], expected["place"]), cell
        assert expected["says"] in error[2]
    else:
        assert stderr.strip() == "", cell


def assert_displays(cell, expected):
    displays = final_displays(cell)
    assert len(displays) == len(expected), cell
    for data, frozen in zip(displays, expected):
        text = " ".join(data["text/plain"].split())
        assert [kind for kind in frozen["kinds"] if not data.get(kind)] == [], text
        assert [says for says in frozen["says"] if not re.search(pattern(says), text)] == [], text


def assert_as_frozen(cell, frozen, on_gpu):
    assert_stdout(cell, frozen["stdout"], on_gpu and frozen.get("gpu_may_reorder"))
    assert_error(cell, frozen.get("error"))
    assert_displays(cell, frozen["displays"])


@pytest.mark.slow
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_released_lesson_shows_what_it_did(kernel, run_notebook, request, path):
    notebook = nbformat.read(path, as_version=4)
    assert notebook.metadata.kernelspec.name == kernel.manager.kernel_name
    cells = run_notebook([cell for cell in notebook.cells if cell.cell_type == "code"])
    results = json.loads(path.with_suffix(".json").read_bytes())
    assert len(cells) == len(results)
    for cell, frozen in zip(cells, results):
        assert_as_frozen(cell, frozen, on_gpu=bool(request.node.get_closest_marker("gpu")))


def test_released_files_never_change():
    """A search and replace over the whole tree would otherwise take them along."""

    def digest(folder):
        paths = sorted([*folder.glob("*.ipynb"), *folder.glob("*.json")])
        return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:16]

    assert {path.parent.name: digest(path.parent) for path in NOTEBOOKS} == DIGESTS
