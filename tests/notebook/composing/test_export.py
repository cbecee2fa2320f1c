"""%export writes the program that ran, and nothing over what matters."""

import subprocess

import pytest
from client import program


def built_elsewhere(kernel, folder):
    """What the exported file prints, built by the command in its first line."""
    kernel.ok(f"%export {folder}/a.cu")
    command = (folder / "a.cu").read_text().split("\n")[0].removeprefix("// Build with: ")
    return subprocess.check_output(f"{command} && ./a.out", shell=True, cwd=folder, text=True)


@pytest.mark.nvcc
def test_export_is_one_file_that_plain_nvcc_builds(cpu_kernel, tmp_path_factory):
    assert "nothing to export" in cpu_kernel.fails("UsageError", "%export a.cu").traceback
    (cpu_kernel.folder / "mine.h").write_text("#pragma once\nconst int BASE = 20;\n")
    (cpu_kernel.folder / "rows.def").write_text("X(a)\nX(b)\n")
    cpu_kernel.ok(
        '#include "mine.h"\nint twice(int n) { return 2 * n; }\nint unused() { return 0; }\n'
        '#define X(name) name,\nenum {\n#include "rows.def"\n};\n#undef X\n#include "mine.h"'
    )
    code = '%%cu -DMORE=1\n#define X(name) + name\ntwice(BASE) + MORE\n#include "rows.def"\n+ 0'
    assert cpu_kernel.ok(code).result == "42"
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    assert built_elsewhere(cpu_kernel, elsewhere) == "42\n"
    text = (elsewhere / "a.cu").read_text()
    assert "unused" not in text and "cell-" not in text


def test_export_refuses_its_inputs_and_what_is_no_source(cpu_kernel):
    files = {"k.cuh": '#include "inner.h"\n', "inner.h": "#define K 3\n", "work.ipynb": "{}"}
    for name, text in files.items():
        (cpu_kernel.folder / name).write_text(text)
    (cpu_kernel.folder / "to_header.cu").symlink_to("inner.h")
    (cpu_kernel.folder / "to_notebook.cu").symlink_to("work.ipynb")
    cpu_kernel.ok(program("return K - 3;", '#include "k.cuh"'))
    for name in ("k.cuh", "./inner.h", "to_header.cu"):
        assert "is built from" in cpu_kernel.fails("UsageError", f"%export {name}").traceback
    for name in ("work.ipynb", "to_notebook.cu", "notes.txt"):
        assert "not a source file" in cpu_kernel.fails("UsageError", f"%export {name}").traceback
    assert {name: (cpu_kernel.folder / name).read_text() for name in files} == files
    assert "replaces" not in cpu_kernel.ok("%export new.cu").displays
    (cpu_kernel.folder / "inner.h").unlink()
    cell = cpu_kernel.ok("%export new.cu")
    assert "replaces the file that was there" in cell.displays
    assert "inner.h was not found" in cell.notes
