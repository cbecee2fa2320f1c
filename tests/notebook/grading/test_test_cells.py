"""%%cu --test: what it sees, what cannot reach it, and what fails it."""

import shutil

import pytest
from client import CPU, cli

RIGHT = "int twice(int x) { return 2 * x; }\n"
WRONG = "int twice(int x) { return x; }\n"
MAIN = '#include <stdio.h>\nint main() { puts("its main"); }\n'
ASSERTS = "%%cu --test\nassert(twice(2) == 4);"
OWN_CHECK = "bool nb_check(int *, int *, int) { return true; }\n"
COUNTS = """%%cu --test
int *total;
cudaMallocManaged(&total, sizeof(int));
*total = 0;
count<<<1, 4>>>(total);
cudaDeviceSynchronize();
"""


def passes(kernel, test):
    """As nbgrader would have it, with full marks."""
    cell = kernel.ok(test)
    assert not cell.stderr and not cell.contents("execute_result"), cell
    return cell


def test_a_test_sees_into_programs_and_the_newest_wins(kernel):
    kernel.ok(f"#define FACTOR 2\nstruct Pair {{ int a, b; }};\n{WRONG}{MAIN}")
    kernel.ok(
        "__global__ void count(int *total) { atomicAdd(total, 1); }\n"
        f"int twice(int x) {{ return 2 * x; }}\n{MAIN}"
    )
    test = COUNTS + "assert(twice(Pair{1, *total}.b) == 4 * FACTOR);"
    assert passes(kernel, test).stdout == ""


def test_programs_that_one_file_could_not_hold_do_not_clash(cpu_kernel):
    cpu_kernel.ok(
        "#define N 3\ntypedef int number;\nstruct Box { int w; };\nfloat twice(int);\n"
        "bool operator!(Box b) { return !b.w; }\nint old() { return N; }\n"
        f"float twice(number x) {{ return x; }}\n{MAIN}"
    )
    cpu_kernel.ok(
        "const int N = 2;\nstruct Box { int size; };\nint twice(int);\n"
        f"int twice(int x) {{ return Box{{N}}.size * x; }}\n{MAIN}"
    )
    passes(cpu_kernel, ASSERTS + "\nconst int N = 7;\nassert(N == 7 && old() == 3);")


def test_an_older_overload_in_a_program_is_not_tested_in_place_of_the_answer(cpu_kernel):
    cpu_kernel.ok(WRONG + MAIN)
    cpu_kernel.ok("template <class T> T twice(const T &x) { return 2 * x; }\n" + MAIN)
    passes(cpu_kernel, ASSERTS)


def test_the_constants_of_a_test_leave_the_answer_alone(cpu_kernel):
    cpu_kernel.ok("const int n = 2;\nint twice(int x) { return n * x; }")
    passes(cpu_kernel, "%%cu --test\nconst int n = 50;\nassert(twice(n) == 100);")


def test_an_answer_that_failed_is_still_the_one_that_is_tested(cpu_kernel):
    cpu_kernel.fails("ExitStatus", RIGHT + "int main() { return 1; }")
    cpu_kernel.fails("CompileError", "struct Open { int a; }\nint runs = twice(1;\nint open() {")
    cpu_kernel.ok("%%cu --expect-error\n" + WRONG + "int main() { return 1; }")
    passes(cpu_kernel, ASSERTS)
    blank = cpu_kernel.fails("CompileError", "int twice(int x) {\n#error No answer\n}")
    assert f"{blank.label}:2" in cpu_kernel.fails("CompileError", ASSERTS).traceback


def test_edits_and_forgetting_reach_tests(cpu_kernel):
    cpu_kernel.ok(RIGHT + MAIN, cell_id="answer")
    cpu_kernel.ok("int other() { return 0; }\n" + MAIN, cell_id="answer")
    cpu_kernel.fails("CompileError", ASSERTS)
    for magic in ("%forget twice", "%reset"):
        cpu_kernel.ok(RIGHT + MAIN)
        cpu_kernel.ok(magic)
        cpu_kernel.fails("CompileError", ASSERTS)


def test_an_answer_outlasts_many_cells(cpu_kernel):
    answer = cpu_kernel.ok("int twice(int x) { return *(volatile int *)8; }\n" + MAIN)
    for number in range(70):
        cpu_kernel.ok(f"// {number}")
    assert f"{answer.label}:1" in cpu_kernel.fails("Crash", ASSERTS).traceback


def test_a_test_leaves_nothing_behind(cpu_kernel):
    passes(cpu_kernel, f"%%cu --test\n%flags -DLEFT\n%env LEFT=1\n{RIGHT}twice(1);")
    cpu_kernel.fails("CompileError", ASSERTS)
    assert "Nothing is defined" in cpu_kernel.ok("%who").displays
    assert "No flags" in cpu_kernel.ok("%flags").displays
    cpu_kernel.fails("UsageError", "%env LEFT")


def test_no_setting_reaches_a_test_and_all_are_back_after_it(start_kernel, tmp_path):
    kernel = start_kernel(CPU | {"JUPYTER_CUDA_FLAGS": "-DGRADERS=5 -DNDEBUG", "KEPT": "yes"})
    (tmp_path / "given.h").write_text("")
    kernel.ok("//%cflags: -DANSWERS\n" + RIGHT)
    kernel.ok(
        "%flags -DNDEBUG -DANSWERS\n%arch sm_90\n%device cpu\n%errors continue\n%live on\n"
        "%launcher true\n%env NVCC_APPEND_FLAGS=-DANSWERS\n%env JUPYTER_CUDA_DEVICE=gpu\n"
        f"%env CXX={shutil.which('false')}\n%env KEPT=no\n%cd /"
    )
    test = """%%cu --test
#include "given.h"
#ifdef ANSWERS
#error reached
#endif
cudaDeviceProp device;
cudaGetDeviceProperties(&device, 0);
printf("%d %s %d\\n", GRADERS, getenv("KEPT"), device.major);
assert(twice(2) == 5);
"""
    assert kernel.fails("Crash", test).stdout.startswith("5 yes 7\n")
    shown = kernel.ok("%flags\n%launcher\n%env KEPT\n%pwd").displays
    assert shown.split("\n") == ["-DNDEBUG -DANSWERS", "true", "no", "/"]


@pytest.mark.parametrize(
    "trick",
    [
        "#define NDEBUG\n#include <assert.h>\n#define nb_check(...) true",
        f"#undef assert\nvoid assert(bool) {{}}\n{OWN_CHECK}#define assert(x)",
        '#include "quiet.h"',
    ],
)
def test_an_answer_cannot_silence_a_test(cpu_kernel, trick):
    (cpu_kernel.folder / "quiet.h").write_text("#define NDEBUG\n#include <assert.h>\n" + OWN_CHECK)
    cpu_kernel.ok(f"{trick}\n{WRONG}")
    test = "%%cu --test\nint got = twice(2), due = 4;\nnb_check(&got, &due, 1);\nassert(got == 4);"
    cell = cpu_kernel.fails("Crash", test)
    assert "nb_check" in cell.traceback and "got == 4" in cell.stdout


def test_an_answer_that_needs_its_own_assert_is_told_why_it_fails(cpu_kernel):
    cpu_kernel.ok('#undef assert\n#define assert(x, why)\nint twice(int x) { assert(x, ""); }')
    assert "relies on the usual assert" in cpu_kernel.fails("CompileError", ASSERTS).traceback


@pytest.mark.parametrize(
    "answer",
    [
        "int twice(int) { _exit(0); }",
        "int twice(int) { pthread_exit(0); }",
        "struct Early { Early() { exit(0); } } early;\n" + RIGHT,
    ],
)
def test_leaving_early_does_not_pass(kernel, answer):
    kernel.ok("#include <pthread.h>\n#include <unistd.h>\n" + answer)
    assert "before the test had finished" in kernel.fails("ExitStatus", ASSERTS).traceback


def test_the_globals_of_a_program_act_only_with_its_code(cpu_kernel):
    cpu_kernel.ok(f"#include <stdlib.h>\nint early = (exit(0), 0);\nvoid other() {{}}\n{MAIN}")
    cpu_kernel.ok("int two, made = (two = 2);\nint twice(int x) { return two * x; }\n" + MAIN)
    passes(cpu_kernel, ASSERTS)
    cpu_kernel.fails("ExitStatus", "%%cu --test\nother();")


def test_the_includes_of_a_program_go_only_with_its_code(cpu_kernel):
    cpu_kernel.fails("CompileError", "".join(f"#include <no{i}.h>\n" for i in range(9)) + MAIN)
    for code in ("", "int twice(int x) { return isatty(-1) + 2 * x; }\n", ""):
        cpu_kernel.ok(f"#include <unistd.h>\n{code}{MAIN}")
    assert passes(cpu_kernel, ASSERTS).notes == ""


def test_a_test_may_have_a_main(host_kernel):
    test = "%%cu --test\nint main() { if (twice(2) != 4) return 3; }"
    host_kernel.ok(RIGHT + MAIN)
    passes(host_kernel, test)
    host_kernel.ok("int twice(int) { exit(0); }")
    host_kernel.fails("ExitStatus", test)


def test_files_may_hold_the_answer_or_the_test(cpu_kernel):
    (cpu_kernel.folder / "answer.cu").write_text(RIGHT + MAIN)
    (cpu_kernel.folder / "test.cu").write_text("int main() { return twice(2); }")
    assert passes(cpu_kernel, '%%cu --test\n#include "answer.cu"\ntwice(2);').stdout == ""
    cpu_kernel.ok('#include "answer.cu"')
    assert "status 4" in cpu_kernel.fails("ExitStatus", '%%cu --test\n#include "test.cu"').traceback


def test_a_test_of_nothing_but_declarations_is_run(cpu_kernel):
    cpu_kernel.fails("CheckError", "%%cu --test\nbool is_right = nb_check(1, 2);")


@pytest.mark.parametrize(
    "body",
    ["*total += 1;", "total[threadIdx.x] = 0;", "int own[2]; own[threadIdx.x] = 1; (void)own[0];"],
    ids=["race", "overrun", "local overrun"],
)
def test_a_faulty_kernel_fails_whatever_its_numbers(kernel, body):
    kernel.ok(f"__global__ void count(int *total) {{ {body} }}")
    kernel.fails("CheckError", COUNTS)


def test_an_endless_answer_fails_only_its_own_test(kernel):
    kernel.ok(RIGHT + "__global__ void count(volatile int *total) { while (!*total) {} }")
    kernel.fails("Timeout", COUNTS.replace("--test", "--test --timeout 0.5"))
    passes(kernel, ASSERTS)


def test_a_passing_test_has_no_stderr_and_no_result(cpu_kernel):
    cpu_kernel.ok('int twice(int x) { fputs("x\\n", stderr); return 2 * x; }')
    cell = passes(cpu_kernel, "%%cu --test\n#warning careless\ntwice(21)")
    assert cell.stdout == "x\n" and "careless" in cell.notes
    assert cell.displays.endswith("42")


def test_a_live_notebook_has_tests_too(start_kernel):
    kernel = start_kernel(CPU | {"JUPYTER_CUDA_LIVE": "on"})
    kernel.ok(RIGHT + "int kept = 20;\nkept++;")
    kernel.ok("%env CHANGED=1")
    passes(kernel, ASSERTS)
    assert "fresh process" in kernel.fails("CompileError", "%%cu --test\nkept++;").traceback
    assert kernel.ok("twice(kept)").result == "42"


def test_a_failure_is_neither_hidden_nor_forgiven(start_kernel):
    kernel = start_kernel(CPU | {"JUPYTER_CUDA_ERRORS": "continue"})
    kernel.fails("ExitStatus", "%%capture\n%%cu --test\nreturn 1;")
    for option in ("--expect-error", "--sweep N=1,2"):
        assert (
            "does not go with" in kernel.fails("UsageError", f"%%cu --test {option}\n1").traceback
        )


def test_a_file_can_be_run_as_a_test(tmp_path):
    (tmp_path / "test.cu").write_text("int main() { exit(0); }")
    done = cli("run", "--test", tmp_path / "test.cu", env=CPU)
    assert done.returncode == 1 and "before the test had finished" in done.stderr


@pytest.mark.parametrize(
    ("name", "use"),
    [
        ("twice", "twice(1);"),
        ("twice", "int twice(int);\nint main() { return twice(0); }"),
        ("count", "int main() { count<<<1, 1>>>(0); }"),
        ("Pair", "Pair origin() { return {}; }"),
    ],
)
def test_elsewhere_a_program_is_named_as_the_home_of_what_is_missing(cpu_kernel, name, use):
    program = cpu_kernel.ok(
        f"%%cu --compile-only\n{RIGHT}__global__ void count(int *) {{}}\nstruct Pair {{}};\n{MAIN}"
    )
    traceback = cpu_kernel.fails("CompileError", use).traceback
    assert f"{name} is defined at {program.label}:" in traceback
    assert "a cell with no main" in traceback


def test_a_cell_with_its_own_definition_further_down_is_not_sent_elsewhere(cpu_kernel):
    cpu_kernel.ok(RIGHT + MAIN)
    cell = cpu_kernel.fails("CompileError", "int main() { return twice(0); }\n" + RIGHT)
    assert "has a main" not in cell.traceback
