"""Notebooks written for the nvcc4jupyter plugin, and cells as people type them."""

import os
from unittest import mock

import nbformat
import pytest
from client import CPU, NVCC, PATIENCE, program
from nbclient import NotebookClient


def prints(text):
    top = f'__global__ void k() {{ printf("{text}\\n"); }}'
    return program(
        "k<<<1, 1>>>(); cudaThreadSynchronize();"
        if text == "old"
        else "k<<<1, 1>>>(); cudaDeviceSynchronize();",
        top,
    )


TWICE_H = "__device__ int twice(int n);"
TWICE_CU = '#include "twice.cuh"\n__device__ int twice(int n) { return 2 * n; }'
CALLS_TWICE = program(
    "k<<<1, 1>>>(); cudaDeviceSynchronize();",
    '#include "twice.cuh"\n__global__ void k() { printf("%d\\n", twice(N)); }',
)

STYLES = {
    "current plugin": (
        [
            "!pip install nvcc4jupyter\n%load_ext nvcc4jupyter",
            "from nvcc4jupyter import set_defaults, Profiler\nset_defaults(compiler_args='-DN=4')",
            "%%cuda --timeit\n" + prints("timed"),
            '%%cuda_group_save -n twice.cuh -g "shared"\n' + TWICE_H,
            "%%cuda_group_save --name twice.cu --group shared\n" + TWICE_CU,
            "%%cuda\n" + CALLS_TWICE,
            "%%cuda_group_save -n main.cu -g demo\n" + CALLS_TWICE,
            "%%cuda_group_save -n more.c -g demo\nint class;",
            '%cuda_group_run -g demo -c "-UN -DN=21 --optimize 3"'.replace("-UN -DN=21 ", ""),
            "%cuda_group_delete -g demo",
        ],
        "timed\n8\n8\n",
    ),
    "old plugin": (
        [
            "!nvcc --version > /dev/null",
            "!pip install git+git://github.com/andreinechaev/nvcc4jupyter.git",
            "%load_ext nvcc_plugin",
            "%%cu\n" + prints("old"),
            "%%cuda --name twice.cuh\n" + TWICE_H,
            "%%cuda --name twice.cu --compile false\n" + TWICE_CU,
            "%%cuda --name main.cu\n#define N 5\n" + CALLS_TWICE,
            "%%cuda_run\n# ignored",
            "%%cuda -n one.cu -c true\n" + prints("named"),
        ],
        "old\n10\nnamed\n",
    ),
    "azure, with groups in a folder": (
        [
            "%reload_ext azureml_nvcc_plugin\n%config NVCCPlugin.wd = './src'\n"
            "%config Other.key = 1",
            "%%cuda_group_save -n main.cu -g lab\n" + prints("lab"),
            "!nvcc -arch=sm_37 src/lab/main.cu -o lab && ./lab",
            "%%cuda_group_run -g lab\n\n",
        ],
        "lab\nlab\n",
    ),
    "colab, with writefile": (
        [
            "!nvidia-smi > /dev/null",
            "%cd /content" if not os.path.exists("/content") else "%pwd",
            "%%writefile hello.cu\n" + prints("file"),
            "# build it\n!nvcc -gencode arch=compute_60,code=sm_60 hello.cu -o hello\n"
            "# run it\n!./hello",
        ],
        "file\n",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize(
    "env", [CPU, pytest.param(NVCC, marks=pytest.mark.gpu)], ids=["cpu", "gpu"]
)
@pytest.mark.parametrize("style", STYLES)
def test_run_all(tmp_path, style, env):
    sources, expected = STYLES[style]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(each) for each in sources])
    with mock.patch.dict(os.environ, env):
        NotebookClient(notebook, kernel_name="cuda-c", timeout=PATIENCE).execute(cwd=str(tmp_path))
    outputs = [output for cell in notebook.cells for output in cell.outputs]
    assert "".join(o.text for o in outputs if o.get("name") == "stdout") == expected


def test_compiler_arguments_as_one_word(cpu_kernel):
    assert cpu_kernel.ok('%%cuda -c "-l m -DA=4" --compiler-args -DB=2\n10 * A + B').result == "42"


def test_set_up_lines_get_one_line_each(cpu_kernel):
    assert len(cpu_kernel.ok("%load_ext nvcc4jupyter").shown.strip().splitlines()) == 1
    assert "ignored" in cpu_kernel.ok("%config NVCCPlugin.other = 1").notes
    assert "%flags" in cpu_kernel.ok("from nvcc4jupyter import set_defaults").notes


@pytest.mark.slow
def test_error_in_a_group_names_its_file(cpu_kernel):
    cpu_kernel.ok("%%cuda_group_save -n main.cu -g g\n" + program("nonsense;"))
    cell = cpu_kernel.fails("CompileError", "%cuda_group_run -g g")
    assert cell.reply["evalue"].startswith("main.cu:4:")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("%%cuda_group_save -n a.cu\nx", "--group"),
        ("%%cuda_group_save -n a.txt -g g\nx", "must end in"),
        ("%%cuda_group_save -n ../a.cu -g g\nx", "cannot be a path"),
        ("%cuda_group_delete -g ..", "cannot be a path"),
        ("%cuda_group_run -g absent", "no group absent"),
        ("%%cuda_run\n", "no source file"),
        ("%%cuda -arch=sm_bogus\nint x;", "Valid values"),
    ],
)
def test_plugin_mistakes(cpu_kernel, code, words):
    assert words in cpu_kernel.fails("UsageError", code).traceback


def test_deleting_a_group_keeps_files_that_are_not_its_sources(cpu_kernel):
    cpu_kernel.ok("%config NVCCPlugin.wd = '.'\n%%cuda_group_save -n a.cu -g g\nint x;")
    (cpu_kernel.folder / "g" / "results.csv").touch()
    cpu_kernel.ok("%cuda_group_delete -g g")
    assert os.listdir(cpu_kernel.folder / "g") == ["results.csv"]


def test_a_group_is_also_under_src_even_after_a_restart(start_kernel):
    save = "%%cuda_group_save --name greet.cu --group week2\n"
    start_kernel(CPU).ok(save + "an earlier version")
    kernel = start_kernel(CPU)
    assert kernel.ok(save + program('puts("found");')).shown.strip() == ""
    assert kernel.ok("!nvcc src/week2/greet.cu -o greet && ./greet").stdout == "found\n"
    kernel.ok("%cuda_group_delete -g week2")
    assert os.listdir(kernel.folder / "src") == []


def test_own_files_under_src_are_neither_replaced_nor_deleted(cpu_kernel):
    folder = cpu_kernel.folder / "src" / "g"
    folder.mkdir(parents=True)
    (folder / "own.cu").write_text("mine\n")
    (folder / "same.cu").write_text("cell\n")
    cpu_kernel.ok("%%cuda_group_save -n edited.cu -g g\ncell")
    (folder / "edited.cu").write_text("edit\n")
    for name in ("own.cu", "edited.cu", "same.cu"):
        cell = cpu_kernel.ok(f"%%cuda_group_save -n {name} -g g\ncell")
        assert (f"src/g/{name} is one of your own" in cell.notes) == (name != "same.cu")
    assert "src/g/edited.cu was edited" in cpu_kernel.run("%cuda_group_run -g g").notes
    cpu_kernel.ok("%cuda_group_delete -g g")
    left = {path.name: path.read_text() for path in folder.iterdir()}
    assert left == {"own.cu": "mine\n", "same.cu": "cell\n", "edited.cu": "edit\n"}

    (cpu_kernel.folder / "src" / "file").touch()
    assert "not be copied" in cpu_kernel.ok("%%cuda_group_save -n a.cu -g file\ncell").notes


CLEAN = (
    "%%cu -DN=2\n#include <stdio.h>\nint main() {\n"
    '    printf("%d 你好\u00a0\\n", N); // 注释，好\n}\n'
)
TYPED = {
    "blank lines and comments first": "\n  \n// note\n# remark\n/* one\n two */\n" + CLEAN,
    "trailing spaces and CRLF": CLEAN.replace("\n", "  \r\n"),
    "byte order mark": "\ufeff" + CLEAN,
    "space after the percent signs": CLEAN.replace("%%cu", "  %% cu"),
    "capitals": CLEAN.replace("%%cu", "%%CU"),
    "non-breaking spaces": CLEAN.replace("cu -", "cu\u00a0-")
    .replace("    p", "\u00a0\u00a0p")
    .replace("e <", "e\u00a0<"),
    "magics between": CLEAN.replace("\n", "\n%arch sm_80\n# why\n!true\n", 1),
}


@pytest.mark.parametrize("typed", TYPED)
def test_cells_as_people_type_them(cpu_kernel, typed):
    cell = cpu_kernel.ok(TYPED[typed])
    assert (cell.stdout, cell.remarks) == ("2 你好\u00a0\n", "")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("puts(“hi”);", "U+201C, typographic left double quote"),
        ('puts("hi”);', "U+201D"),
        ('\x1b[32mputs("hi");', "colour code"),
        ('puts("hi")；', "U+FF1B, full-width semicolon"),
        ("int a = 3 – 1;", "en dash"),
    ],
)
def test_typographic_characters_are_named(cpu_kernel, body, words):
    evalue = cpu_kernel.fails("CompileError", program(body)).reply["evalue"]
    assert evalue.startswith("In[1]:4: ") and words in evalue
