"""The pairings of docs/notebook-tools.md give back every cell, of the type that it had."""

import nbformat
import pytest
from client import TESTS
from notebook_files import code, new_notebook, printed, read, run_module
from servers import need_modules

pytestmark = pytest.mark.slow

CELLS = [
    nbformat.v4.new_markdown_cell("Not a cell:\n\n```c++\nint a;\n```\n\n```cuda-cpp\nint b;\n```"),
    code("// it's a parameter\nconst int N = 1'000;", "parameters"),
    "%flags -DSIDE=3",
    '%%cu --timeout 60\n//%cflags: -O1\n\n\n\nprintf("%d\\n", N * SIDE);',
    "%%bash\necho bash",
    "!echo shell",
    "%%writefile a.h\n#pragma once",
]
AS_CPP = '{"jupytext": {"main_language": "c++"}}'


@pytest.fixture(autouse=True)
def tool():
    need_modules("jupytext")


def contents(notebook):
    return [(cell.cell_type, cell.source, cell.metadata.get("tags")) for cell in notebook.cells]


@pytest.mark.parametrize(
    ("form", "options", "config"),
    [
        ("cpp:percent", [], ""),
        ("md:myst", [], ""),
        ("md", ["--update-metadata", AS_CPP], ""),
        ("md", [], 'custom_language_magics = "cuda-cpp"'),
    ],
    ids=["percent", "myst", "markdown", "markdown-in-a-folder"],
)
def test_a_notebook_comes_back_from_its_text(tmp_path, form, options, config):
    original = new_notebook(CELLS)
    nbformat.write(original, tmp_path / "x.ipynb")
    (tmp_path / "jupytext.toml").write_text(config)
    run_module(tmp_path, "jupytext", *options, "--set-formats", f"ipynb,{form}", "x.ipynb")
    (tmp_path / "x.ipynb").unlink()
    is_run = form == "cpp:percent"
    run_module(tmp_path, "jupytext", "--sync", *["--execute"] * is_run, f"x.{form.split(':')[0]}")

    back = read(tmp_path / "x.ipynb")
    assert contents(back) == contents(original)
    assert back.metadata.kernelspec == original.metadata.kernelspec
    assert printed(back) == "3000\nbash\nshell\n" * is_run


def test_the_lessons_come_back_from_plain_markdown():
    import jupytext

    lessons = {path.name: read(path) for path in (TESTS.parent / "notebooks").glob("*.ipynb")}
    assert lessons
    for name, lesson in lessons.items():
        back = jupytext.reads(jupytext.writes(lesson, "md"), "md")
        assert contents(back) == contents(lesson), f"{name} needs the metadata {AS_CPP}"
