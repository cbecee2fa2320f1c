"""Every way in which a cell can end, on both back ends."""

import pytest
from client import CPU, line_of, program

HELLO = program('puts("hello");')


def assert_no_temporary_path(cell):
    for sign in ("/tmp/", "jupyter-cuda-", "tmpxft", "cell-"):
        assert sign not in cell.shown


@pytest.mark.slow
def test_success_shows_only_output_and_warnings(any_kernel):
    cell = any_kernel.ok("%%cu\n" + HELLO)
    assert (cell.stdout, cell.remarks) == ("hello\n", "")
    cell = any_kernel.ok("%%cu\n#warning mind the gap\n" + HELLO)
    assert cell.stderr.count("warning: ") == 1
    assert "In[2]:2:" in cell.stderr and "mind the gap" in cell.stderr
    assert cell.displays == ""


def test_compile_error_is_at_the_gutters_line(any_kernel):
    code = "\n// first\n%%cu\n" + program("return missing_name;")
    cell = any_kernel.fails("CompileError", code)
    assert cell.reply["evalue"].startswith(f"In[1]:{line_of(code, 'missing_name')}:")
    assert "missing_name" in cell.reply["evalue"]
    assert "return missing_name;" in cell.traceback
    assert_no_temporary_path(cell)


def test_link_error_has_a_line(any_kernel):
    cell = any_kernel.fails("CompileError", program("absent();", "void absent();"))
    assert cell.reply["evalue"].startswith("In[1]:4: ")
    assert "undefined reference" in cell.reply["evalue"] and "absent()" in cell.reply["evalue"]
    assert_no_temporary_path(cell)


@pytest.mark.slow
def test_crash_has_words_and_a_backtrace(any_kernel):
    code = program('printf("before"); store(0);', "void store(volatile int *p) { *p = 1; }")
    cell = any_kernel.fails("Crash", code)
    assert cell.stdout == "before"
    assert "segmentation fault" in cell.reply["evalue"] and "null pointer" in cell.reply["evalue"]
    assert "at In[1]:2 in store" in cell.traceback
    assert "called from In[1]:4 in main" in cell.traceback
    assert_no_temporary_path(cell)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("top", "body", "words"),
    [
        ("#include <assert.h>", "assert(argc == 5);", "aborted"),
        ("", "throw 1;", "aborted"),
        ("", "return 7 / (argc - 1);", "division by zero"),
        ("#include <string.h>", "return strlen((char *)(long)argc);", "null pointer"),
        ("", "void (*volatile call)() = 0; call();", "null pointer"),
    ],
)
def test_kinds_of_crash(cpu_kernel, top, body, words):
    cell = cpu_kernel.fails("Crash", program(body, top))
    assert cell.reply["evalue"].startswith("In[1]:4: ")
    assert words in cell.reply["evalue"]
    assert_no_temporary_path(cell)


@pytest.mark.slow
def test_large_local_array(any_kernel):
    code = program("volatile char big[1 << 28]; big[0] = 1; return big[argc];")
    assert "stack overflow" in any_kernel.fails("Crash", code).reply["evalue"]


def test_endless_recursion_is_one_frame(cpu_kernel):
    code = program("return down(1);", "int down(int n) { return n ? down(n + 1) + 1 : 0; }")
    cell = cpu_kernel.fails("Crash", code)
    assert "stack overflow" in cell.traceback and "times or more" in cell.traceback


@pytest.mark.slow
def test_death_without_a_handler_is_still_a_crash(cpu_kernel):
    cell = cpu_kernel.fails("Crash", program("raise(SIGKILL);", "#include <signal.h>"))
    assert "SIGKILL" in cell.traceback


@pytest.mark.slow
def test_exit_status(any_kernel):
    cell = any_kernel.fails("ExitStatus", program('printf("out"); return 3;'))
    assert "status 3" in cell.reply["evalue"]
    assert cell.stdout == "out"


USAGE_ERRORS = [
    ("%%cuu", "Did you mean %%cu?"),
    ("%arhc sm_80", "Did you mean %arch?"),
    ("%cu", "Did you mean %%cu?"),
    ("%%cu --timout 3", "Did you mean --timeout?"),
    ("%%cu --use_fast_maht", "Did you mean --use_fast_math?"),
    ("%%cu -Wall", "-Xcompiler -Wall"),
    ("%%cu --device gpy", "Did you mean gpu?"),
    ("%%cu --timeout soon", "number of seconds"),
    ("%%cu --timeout", "needs a value"),
    ("%%cu --check=racechek", "Did you mean racecheck?"),
    ("%%cu --compile-only=yes", "takes no value"),
    ("%%cu sm_80", "neither an option nor a file"),
    ("%%cu –arch=sm_80", "en dash"),
    ("%%cu -o x", "does not apply to a cell"),
    ('%%cu -DX="open', "never closed"),
    ("%%cu '-DX=$(touch hit)'", "shell"),
    ("%flags -O9x --nonsense", "Unknown option --nonsense"),
    ("%errors contnue", "Did you mean continue?"),
    ("%%cu --expect-error --nonsense", "Unknown option"),
    ("%%cu #include <math.h>", "Start the code on the next line"),
    ("%%timit", "Did you mean %%timeit?"),
    ("%%script", "Name the program"),
    ("%%script absent", "no program absent"),
]


def test_usage_errors(cpu_kernel):
    for line, words in USAGE_ERRORS:
        assert words in cpu_kernel.fails("UsageError", f"{line}\n{HELLO}").traceback


def test_nothing_far_fetched_is_suggested(cpu_kernel):
    for line in ("%spreadsheet open", "%flags --bogus", "%device quantum", "%errors whatever"):
        assert "Did you mean" not in cpu_kernel.fails("UsageError", line).traceback


def test_a_magic_line_with_nothing_below_it(cpu_kernel):
    (cpu_kernel.folder / "whole.cu").write_text(program('printf("ran");'))
    (cpu_kernel.folder / "part.cu").write_text("int part;")
    assert cpu_kernel.ok("%%cu whole.cu").stdout == "ran"
    for line, words in [
        ("%%cu int main(){}", "Start the code on the next line"),
        ("%%cuda -O2 int main() { return 0; }", "Start the code on the next line"),
        ("%%cu absent.cu", "neither an option nor a file"),
        ("%%cu --bogus", "Unknown option"),
        ("%%cu part.cu", "nothing to run"),
    ]:
        assert words in cpu_kernel.fails("UsageError", line).traceback


def test_magics_and_commands_among_code_are_explained(cpu_kernel):
    for code, line, words in [
        ("int x = 1;\n%arch sm_80", 2, "%arch is not C++"),
        ("#include <math.h>\n%%cu\nint main() {}", 2, "%%cu is a cell magic"),
        ("int main() {}\n\n!./a.out", 3, "!./a.out is not C++"),
        ("nvcc --version", 1, "Write it as !nvcc --version"),
        ("nvidia-smi", 1, "Write it as !nvidia-smi"),
    ]:
        cell = cpu_kernel.fails("CompileError", code)
        assert cell.reply["evalue"].startswith(f"{cell.label}:{line}: ") and words in cell.traceback
        assert "error:" not in cell.traceback
    assert "'absent'" in cpu_kernel.fails("CompileError", "int x = 7\n% absent;").traceback


@pytest.mark.parametrize("path", ["", "plain"])
def test_value_that_nvcc_refuses_is_a_usage_error(nvcc_kernel, path):
    nvcc_kernel.ok(f"%env JUPYTER_CUDA_BUILD={path}")
    assert "c++99" in nvcc_kernel.fails("UsageError", "%%cu -std=c++99\n" + HELLO).traceback


def test_expect_error(cpu_kernel):
    cell = cpu_kernel.ok("%%cu --expect-error\n" + program("return 4;"))
    assert "ExitStatus" in cell.stderr and "status 4" in cell.stderr
    assert "nothing failed" in cpu_kernel.fails("UsageError", "%%cu --expect-error\n" + HELLO).shown


def test_errors_continue_and_its_one_mention(cpu_kernel):
    first, second = (cpu_kernel.fails("UsageError", "%nonsense") for _ in range(2))
    assert "%errors continue" in first.traceback and "--expect-error" in first.traceback
    assert "%errors continue" not in second.traceback
    cpu_kernel.ok("%errors continue")
    assert "CompileError" in cpu_kernel.ok(program("nonsense;")).stderr
    cpu_kernel.ok("%errors stop")
    cpu_kernel.fails("UsageError", "%nonsense")


@pytest.mark.slow
@pytest.mark.parametrize("lenience", ["%errors continue", "%%cu --expect-error"])
def test_an_interrupt_is_never_forgiven(cpu_kernel, lenience):
    cell = cpu_kernel.send(f"{lenience}\n" + program('puts("go"); for (volatile int i = 1; i;) {}'))
    cpu_kernel.wait(lambda: cell.stdout)
    cpu_kernel.manager.interrupt_kernel()
    assert cpu_kernel.finish(cell).ename == "KeyboardInterrupt"


def test_bad_setting_in_the_environment_is_named(start_kernel):
    kernel = start_kernel(CPU | {"JUPYTER_CUDA_FLAGS": "-D"})
    assert "JUPYTER_CUDA_FLAGS" in kernel.fails("UsageError", HELLO).traceback


@pytest.mark.parametrize(
    "code", ["import numpy as np\nx = np.zeros(3)", 'print("hello")', "def f(x):\n    return x"]
)
def test_python_below_a_cuda_magic_is_told_so(cpu_kernel, code):
    assert "looks like Python" in cpu_kernel.fails("CompileError", "%%cu\n" + code).traceback


@pytest.mark.parametrize(
    "code",
    [
        '// Hello #include <stdio.h> int main() { puts("hi"); return 0; }',
        '%%cu\n#include <stdio.h> int main() { puts("hi"); }',
        '%%cu // Hello #include <stdio.h> int main() { puts("hi"); return 0; }',
        "int main() { int x = 0; // a counter return x; }",
    ],
)
def test_lost_line_breaks(cpu_kernel, code):
    assert "line breaks were lost" in cpu_kernel.fails("CompileError", code).traceback


@pytest.mark.slow
def test_commented_out_program_beside_a_real_one_is_fine(cpu_kernel):
    assert cpu_kernel.ok("// int main() { f(); return 1; }\n" + HELLO).stdout == "hello\n"
