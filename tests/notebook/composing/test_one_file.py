"""A cell means what one file would. These are the rules that cutting a program does not reach."""

import re

import pytest
from client import DATA


def read_notebooks():
    text = re.sub(r"^;.*\n", "", (DATA / "notebooks.txt").read_text(), flags=re.MULTILINE)
    for paragraph in text.strip().split("\n\n"):
        body, printed = paragraph.split("\n>>>> ")
        title, *cells = body.split("\n----\n")
        yield pytest.param(cells, printed, id=title)


on_each_device = pytest.mark.parametrize(
    "kernel", ["cpu", pytest.param("gpu", marks=pytest.mark.gpu)], indirect=True
)


@on_each_device
@pytest.mark.parametrize(("cells", "printed"), list(read_notebooks()))
def test_prints(kernel, cells, printed):
    (kernel.folder / "thrust").mkdir()
    ran = [kernel.ok(code) for code in cells]
    assert ran[-1].stdout == printed
    assert "".join(cell.remarks for cell in ran) == ""


def test_broken_definition_that_could_act_is_left_out_with_a_note(host_kernel):
    host_kernel.ok("struct P { int x; };\nint operator-(P p) { return -p.x; }")
    host_kernel.ok("struct P { int y; };")
    cell = host_kernel.ok("P{4}.y")
    assert cell.result == "4" and "operator-(P) at In[1]:2 no longer builds" in cell.notes
    host_kernel.ok("int operator-(P p) { return -p.y; }")
    cell = host_kernel.ok("-P{4}")
    assert (cell.result, cell.remarks) == ("-4", "")


def test_macro_that_comes_too_late_for_a_cell_says_so(cpu_kernel):
    asks = "int level() {\n#ifdef DEBUG\nreturn 2;\n#endif\nreturn 1; }"
    cpu_kernel.ok(asks, cell_id="asks")
    assert "run that cell again" in cpu_kernel.ok("#define DEBUG", cell_id="defines").notes
    assert cpu_kernel.ok("level()").result == "1"
    cpu_kernel.ok(asks, cell_id="asks")
    assert cpu_kernel.ok("level()").result == "2"


def test_undef_leaves_earlier_code_its_value_and_says_so(cpu_kernel):
    cpu_kernel.ok("#define N 1\nint old() { return N; }")
    cell = cpu_kernel.ok("#undef N\n#define N 2\n10 * old() + N")
    assert cell.result == "12" and "In[1]:2 keeps the N that it was written under" in cell.notes


def test_flag_that_definitions_will_lose_says_so(cpu_kernel):
    cell = cpu_kernel.ok("%%cu -DSIDE=3 -DOTHER\nint side() { return SIDE; }")
    assert cell.notes.count("Note: ") == 1 and "-DSIDE=3 holds for this cell alone" in cell.notes


def test_names_that_mean_two_things_are_noted(cpu_kernel):
    cpu_kernel.ok(
        """#define TILE 16
        int n = 4;
        int read(float *) { return n; }
        enum Colour { RED, GREEN };"""
    )
    cell = cpu_kernel.ok(
        """%%cu -DTILE=32
        int read(const float *) { return 0; }
        enum Mode { RED };
        int n = 8;
        TILE + read((float *)0) + n"""
    )
    assert cell.result == "28"
    for words in (
        "-DTILE=32 loses to the #define at In[1]:1",
        "read uses the n of In[1]:2",
        "read(float*) of In[1]:3 differs only in const",
        "the type Colour of In[1]:4 has, so that is forgotten",
    ):
        assert words in cell.notes


def test_cell_that_is_commented_out_keeps_its_place(cpu_kernel):
    cpu_kernel.ok("// #define DEBUG", cell_id="switch")
    cpu_kernel.ok("#ifdef DEBUG\n#define LEVEL 2\n#else\n#define LEVEL 1\n#endif", cell_id="asks")
    assert cpu_kernel.ok("#define DEBUG", cell_id="switch").remarks == ""
    assert cpu_kernel.ok("LEVEL").result == "2"


def test_result_outlasts_the_search_for_a_broken_header(cpu_kernel):
    header = cpu_kernel.folder / "mine.h"
    header.write_text("inline int same(int x) { return x; }")
    cpu_kernel.ok('#include "mine.h"')
    header.write_text("inline int same(int x) { return x }")
    cell = cpu_kernel.ok("40 + 2")
    assert cell.result == "42" and "mine.h at In[1]:1 no longer builds" in cell.notes


def test_variable_that_is_made_early_says_so(cpu_kernel):
    loud = 'struct Loud { Loud() { puts("made"); } };'
    cell = cpu_kernel.ok(f'{loud}\nputs("first");\nLoud loud;\nvoid *at() {{ return &loud; }}')
    assert cell.stdout == "made\nfirst\n" and "loud is made before the statements" in cell.notes


def test_each_lost_value_is_noted_and_nothing_else(cpu_kernel):
    cpu_kernel.ok("int total = 0, N = 32;")
    for value in (5, 7):
        assert cpu_kernel.ok(f"assert(N == 32);\ntotal = {value};").remarks == ""
        cell = cpu_kernel.ok("total + N")
        assert cell.result == "32"
        assert re.findall(r"(\w+) starts from its initial value", cell.notes) == ["total"]


MISTAKES = {
    "foo": 1,
    "foo(1);": 1,
    'int n = 1;\nmissing b; puts("x");': 2,
    "int n = 1;\nn +": 2,
    "\nstruct Box { int w; }": 2,
    "std::forward_list<int> list;": 1,
    'if (true) {\n    puts("x");': 1,
}


def test_errors_quote_only_what_was_typed(host_kernel):
    for code, line in MISTAKES.items():
        cell = host_kernel.fails("CompileError", code)
        assert cell.reply["evalue"].startswith(f"{cell.label}:{line}:"), cell
        assert set(re.findall(r"In\[\d+\]:(\d+)", cell.traceback)) == {str(line)}, cell
        assert not re.search("jc_|added by|main", cell.traceback), cell
        quotes = re.findall(r"^ +([^ ^].*)", re.sub("\x1b.*?m", "", cell.traceback), re.MULTILINE)
        assert set(quotes) == {code.split("\n")[line - 1]}, cell
