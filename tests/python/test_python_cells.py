"""Python cells in the CUDA C kernel."""

import base64
import os
import signal
import sys

import pytest
from client import CPU, is_alive, program, wait_until
from processes import descendants, name_of
from python_cells import plain, py, raised

TAKEN = "taken as Python"


@pytest.fixture
def notebook(with_python, start_kernel):
    return start_kernel(CPU)


def test_one_ipython_lasts_with_its_results_and_errors(notebook):
    assert notebook.ok("%%py\nn = 6\nprint('é' * n)").stdout == "éééééé\n"
    notebook.ok("int n = 1;")
    assert py(notebook, "n * 7") == "42"
    rich = notebook.ok(
        "%%py\nfrom IPython.display import HTML\nHTML('<b>x</b>', metadata={'a': 1})"
    )
    (result,) = rich.contents("execute_result")
    assert result["data"]["text/html"] == "<b>x</b>" and result["metadata"] == {
        "text/html": {"a": 1}
    }
    assert result["execution_count"] == rich.reply["execution_count"]
    failed = notebook.fails("ZeroDivisionError", "%%py\n\n1 / 0")
    assert failed.reply["evalue"] == "division by zero"
    assert f"Cell {failed.label}, line 3" in plain(failed.traceback)
    notebook.ok("%errors continue")
    assert "ZeroDivisionError" in notebook.ok("%%py\n1 / 0").stderr
    assert "takes nothing on its line" in notebook.ok("%%py print(1)").stderr


@pytest.mark.slow
def test_a_plot_of_what_cuda_wrote(notebook):
    assert notebook.ok("%matplotlib inline").shown.strip() == ""
    notebook.ok('FILE *f = fopen("n.csv", "w");\nfprintf(f, "1,4,9");\nfclose(f);')
    first = notebook.ok('import matplotlib.pyplot as plt\nrow = open("n.csv").read().split(",")')
    plot = notebook.ok("plt.bar(row, [int(n) for n in row])\nplt.show()")
    (figure,) = plot.contents("display_data")
    assert base64.b64decode(figure["data"]["image/png"]).startswith(b"\x89PNG")
    assert TAKEN in first.notes and not plot.remarks
    assert len(notebook.ok("plt.plot(row);").contents("display_data")) == 1
    assert notebook.ok("%matplotlib inline").shown.strip() == ""
    apart = notebook.ok("%%python\nimport matplotlib.pyplot as plt\nplt.plot([1])\nplt.show()")
    assert "%%py instead" in apart.notes


def test_displays_are_updated_and_cleared(notebook):
    code = """from IPython.display import clear_output, display
handle = display("first", display_id="ours"); handle.update("second")
import time; time.sleep(0.2)
for frame in range(3000): clear_output(wait=True); display(frame)"""
    cell = notebook.ok("%%py\n" + code)
    shown = [
        c["data"]["text/plain"]
        for m in ("display_data", "update_display_data")
        for c in cell.contents(m)
    ]
    assert "'second'" in shown and "2999" in shown and "clear_output" in cell.status
    assert not cell.notes


PYTHON = [
    'EXTRA = "-DWIDTH=6"',
    "# if it is even\nn = 4",
    "n",
    "n + 1",
    "squares = {k: k * k for k in range(n)}",
    "print(n);",
    "def twice(x):\n    return 2 * x",
    "twice(n)",
    "'ab' * n",
    "for k in range(2):\n    !echo {k}",
    "lines = !echo a",
    "if n:\n    %time pass",
    "import\u00a0math\r\nmath.pi\r\n",
    'source = """\n#include <stdio.h>\n__global__ void k() { printf("x"); }\n"""',
    "class A: pass",
    "n = 4;",
    ">>> n * 2",
    "%%timeit -n1 -r1 z = [n]\nz.copy()",
    "await __import__('asyncio').sleep(0)",
]
CPP_MISTAKES = [
    "undeclared = 3;",
    'printf("%d", missing);',
    'printf("%d", n)',
    "cudaDeviceSynchronise()",
    "launch(n);",
    "#include <missing.h>",
    "#define N 4\nN + missing",
    "missing",
    "int x = 1\nint y = 2;",
    "k<<<1, 1>>>();",
    "%%cu\nimport os",
]


@pytest.mark.slow
def test_pythons_parser_says_what_is_python(notebook):
    assert sum(TAKEN in notebook.ok(code).notes for code in PYTHON) == 1
    for code in CPP_MISTAKES:
        notebook.fails("CompileError", code)
    notebook.fails("SyntaxError", "import os\nfor name in os.environ\n    print(name)")
    notebook.fails("NameError", "print(missing)")
    # What builds as CUDA stays CUDA.
    assert notebook.ok("7 / 2").result == "3"
    notebook.ok('const int n = 9;\nvoid print(int k) { printf("C++ %d", k); }')
    assert notebook.ok("print(n)").stdout == "C++ 9"


@pytest.mark.slow
def test_what_means_something_else_in_python_gets_a_note(notebook):
    notebook.ok("const int n = 9;")
    py(notebook, "n, size, gamma = 1000, 2, 5")
    for code in ("(1000 + 255) // 256", "7 // (size + 1)", "7//n"):
        assert "nothing was divided" in notebook.ok(code).notes
    for code in ("7 // the answer", "7 // 2 more than five", "7 // days", "%%cu\nn // 2"):
        assert not notebook.ok(code).notes
    cell = notebook.ok("n + 1")
    assert cell.result == "10" and "both sides have the name n," in cell.notes
    assert not notebook.ok('printf("%d", n);').notes
    assert notebook.ok("gamma + 1").result == "6"
    assert "%whos" in notebook.ok("%who").notes
    py(notebook, "WIDTH = 2")
    notebook.ok("%env JUPYTER_CUDA_FLAGS=-DWIDTH=7")
    cell = notebook.ok("WIDTH")
    assert cell.result == "7" and "both sides have the name WIDTH," in cell.notes


@pytest.mark.slow
def test_a_name_of_the_other_side_is_explained(notebook):
    notebook.ok("#define TILE 4\n__global__ void k(int *) {}\nint twice(int x) { return 2 * x; }")
    notebook.fails("CompileError", "twice(len)")
    for code, advice in [
        ("cu.k[1, 1](None)", "from jupyter_cuda import cu"),
        ("from jupyter_cuda import cu\nx = 1\nTILE", "%flags -DTILE=$TILE"),
        ("cu.k[1, TILE](None)", "TILE is C++'s"),
        ("print(TILE)", "TILE is C++'s"),
        ("k[1, 1](x)", "cu.k[blocks, threads](...)"),
        ("twice(x)", "cu.twice(...)"),
    ]:
        assert advice in notebook.fails("NameError", code).traceback
    assert "x is Python's" in notebook.fails("CompileError", "int y = x;").traceback
    assert "cu.name[blocks" in notebook.fails("CompileError", "cu.k<<<1, 1>>>(0)").traceback
    py(notebook, "WIDTH = 6")
    assert notebook.ok("%flags -DWIDTH=$WIDTH\ntwice(WIDTH)").result == "12"


def test_cuda_cells_start_no_python(notebook):
    notebook.ok("%matplotlib inline\n!echo $HOME {1,2}")
    notebook.fails("CompileError", "missing(1);")
    assert "Did you mean %flags" in notebook.fails("UsageError", "%flasg").traceback
    assert notebook.ask("complete_request", code="cudaMall", cursor_pos=8)["matches"]
    assert not [pid for pid in descendants(notebook.process.pid) if "python" in name_of(pid)]


def test_the_folder_and_the_environment_are_shared(notebook):
    (notebook.folder / "a/b").mkdir(parents=True)
    py(notebook, "import os")
    notebook.ok("%cd a\n%env FROM_CUDA=1")
    code = "import os\nprint(os.getcwd()[-2:], os.environ['FROM_CUDA'])\nos.chdir('b')\n"
    code += "os.environ['FLAVOUR'] = 'mint'\n!echo $FLAVOUR\ndel os.environ['FROM_CUDA']"
    assert notebook.ok(code).stdout == "/a 1\nmint\n"
    seen = notebook.ok("!echo $FLAVOUR:$FROM_CUDA:$MPLBACKEND:$JUPYTER_CUDA_EVENT_FILE ${PWD##*/}")
    assert seen.stdout == "mint::: b\n"
    notebook.ok("%env FROM_CUDA=1")
    assert py(notebook, "os.environ['FROM_CUDA']") == "'1'"


def test_a_magics_line_sees_pythons_variables(notebook):
    notebook.ok('EXTRA, width = "-DWIDTH=6", 3')
    printing = program('printf("%d", WIDTH);')
    assert notebook.ok(f'%%cuda --compiler-args "$EXTRA"\n{printing}').stdout == "6"
    assert notebook.ok(f"%%cu -DWIDTH={{width+1}}\n{printing}").stdout == "4"
    shell = notebook.ok("!for k in 1; do echo $width $k '$width' ${k} {1,2} | awk '{print}'; done")
    assert shell.stdout == "3 1 $width 1 1 2\n"


@pytest.mark.slow
def test_the_shell_is_the_kernels(notebook):
    mixed = "def f(k):\n    !v=7; echo $k {k * 2} $v {1,2}\nf(3)"
    assert notebook.ok(mixed).stdout == "3 6 7 1 2\n"
    (notebook.folder / "a.cu").write_text(
        program(
            'int n; scanf("%d", &n); k<<<1, n>>>(); printf("%d", SIZE);', "__global__ void k() {}"
        )
    )
    loop = "for size in (1, 2):\n    !nvcc a.cu -DSIZE={size} -o a && ./a"
    assert notebook.ok(loop, answers=["1", "1"]).stdout == "12"
    assert "2048 threads" in notebook.fails("CudaError", "%%py\n!echo 2048 | ./a").traceback
    assert (
        py(notebook, "found = !which nvcc\n!exit 3\n'jupyter-cuda' in found[0], _exit_code")
        == "(True, 3)"
    )
    assert "not run" in notebook.ok("pass\n!apt-get purge cuda").notes


def test_ipythons_own_magics(notebook):
    notebook.ok("size = 5")
    assert "size" in notebook.ok("%whos").stdout
    assert (
        notebook.ok("%%html\n<b>x</b>").contents("display_data")[0]["data"]["text/html"]
        == "<b>x</b>\n"
    )
    assert "per loop" in notebook.ok("%timeit -n 1 -r 1 divmod(size, 2)").stdout
    assert "per loop" in notebook.ok("%%timeit -n1 -r1\nsum(range(size))").stdout
    timed = notebook.ok("%%time\nsize * 2")
    assert timed.result == "10" and timed.shown.count("Wall time") == 1
    assert notebook.ok("%%capture kept\nprint(size)").stdout == ""
    assert py(notebook, "kept.stdout") == "'5\\n'"
    assert "int" in plain(notebook.ok("size?").displays)
    assert notebook.ok("%load_ext autoreload\n%autoreload 2").shown.strip() == ""
    assert "was not loaded" in notebook.ok("%load_ext missing").notes


def test_input_and_interrupt(notebook):
    assert notebook.ok("print(input('Name? ') * 2)", answers=["ab"]).stdout == "abab\n"
    notebook.fails("StdinNotImplementedError", "%%py\ninput()")
    for waiting in (
        "time.sleep(100)",
        "input()",
        "!sleep 100",
        "os.system('sleep 100'); raise KeyboardInterrupt",
    ):
        code = f"import os, time; kept = 1\nprint('waiting', flush=True)\n{waiting}"
        cell = notebook.send(code, allow_stdin=True)
        notebook.wait(lambda cell=cell: cell.stdout)
        notebook.manager.interrupt_kernel()
        assert notebook.finish(cell).ename == "KeyboardInterrupt"
        assert py(notebook, "kept") == "1"


def test_a_python_that_will_not_stop_is_ended_by_a_second_interrupt(notebook):
    deaf = """import signal, time
signal.signal(2, signal.SIG_IGN)
print(1, flush=True)
time.sleep(200)"""
    cell = notebook.send(deaf)
    notebook.wait(lambda: cell.stdout)
    notebook.manager.interrupt_kernel()
    notebook.wait(lambda: "Interrupt again" in cell.notes)
    notebook.manager.interrupt_kernel()
    assert "Its variables are gone" in notebook.finish(cell).traceback
    assert py(notebook, "1") == "1"


def test_the_end_of_python_costs_cuda_nothing(notebook):
    notebook.ok("const int kept = 3;")
    assert "Segmentation fault" in raised(notebook, "Crash", "import ctypes; ctypes.string_at(0)")
    assert "has ended" in notebook.ok("%%py\nf = open('late', 'w'); f.write('x'); exit()").notes
    assert (notebook.folder / "late").read_text() == "x"
    assert "'f' is not defined" in raised(notebook, "NameError", "f")
    assert notebook.ok("kept").result == "3"


def test_a_flood_is_stopped(with_python, start_kernel):
    kernel = start_kernel(CPU | {"JUPYTER_CUDA_OUTPUT_LIMIT_MB": "4"})
    kernel.fails("OutputLimit", "kept = 1\nwhile True: print('x' * 10000)")
    assert kernel.ok("%%py\nkept").stdout == ""


@pytest.mark.parametrize("ending", ["shutdown", "kill"])
def test_python_dies_with_the_kernel(notebook, ending):
    code = "import os, subprocess\nos.getpid(), subprocess.Popen(['sleep', '100']).pid"
    processes = [int(pid) for pid in py(notebook, code).strip("()").split(",")]
    if ending == "kill":
        os.kill(notebook.process.pid, signal.SIGKILL)
    else:
        notebook.client.shutdown()
    wait_until(lambda: not any(map(is_alive, processes)) and not notebook.manager.is_alive())


def test_tab_and_shift_tab(notebook):
    def completed(code):
        reply = notebook.ask("complete_request", code=code, cursor_pos=len(code))
        return [code[: reply["cursor_start"]] + match for match in reply["matches"]]

    assert "%%py\n'é'; import itertools" in completed("%%py\n'é'; import iterto")
    notebook.ok("import math; cuda_things = 1")
    assert completed("math.fact") == ["math.factorial"]
    assert {"cuda_things", "cudaMalloc"} <= set(completed("cuda"))
    assert "int x; cuda_things" not in completed("int x; cuda")
    answer = notebook.ask("inspect_request", code="math.sqrt(", cursor_pos=10, detail_level=0)
    assert "square root" in answer["data"]["text/plain"]


def test_what_is_missing_is_named(with_python, start_kernel, tmp_path):
    bare = tmp_path / "bare"
    bare.write_text(f'#!/bin/sh\nPYTHONPATH= exec "{sys.executable}" -S "$@"\n')
    bare.chmod(0o755)
    kernel = start_kernel(CPU | {"JUPYTER_CUDA_PYTHON": str(bare)})
    assert "%pip install ipykernel" in kernel.fails("UsageError", "x = [1]").traceback
    assert "was not loaded" in kernel.ok("%matplotlib inline\n%load_ext autoreload").notes
    kernel.ok("%env JUPYTER_CUDA_PYTHON=/missing")
    assert "Python cells need Python" in kernel.fails("UsageError", "import os").traceback
    kernel.ok(f"%env JUPYTER_CUDA_PYTHON={sys.executable}")
    colab = kernel.fails("ModuleNotFoundError", "from google.colab import drive")
    assert "JupyterLab's file browser" in colab.traceback
