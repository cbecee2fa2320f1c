"""Where notes and warnings go, and what else the kernel does to a cell's output."""

import re

import pytest
from client import DAWDLE, program

DIVIDES = """__global__ void k(int *p, int zero) { *p = 7 / zero; }
int *p; cudaMalloc(&p, 4); k<<<1, 1>>>(p, 0); cudaDeviceSynchronize();"""
SPELLS = "for (const char *c = __FILE__; *c; c++) { fputc(*c, %s); usleep(%d); }"


@pytest.mark.slow
def test_a_correct_answer_with_notes_has_no_stderr(kernel):
    body = "cudaDeviceProp p; cudaGetDeviceProperties(&p, 77); k<<<1, 1>>>();"
    code = program(body, f'__global__ void k() {{ {DAWDLE} printf("hi"); }}')
    cell = kernel.ok(f"%%cu -arch=sm_37\n{code}")
    assert (cell.stdout, cell.stderr) == ("hi", "")
    for text in ("retired", "cudaErrorInvalidDevice", "ended before"):
        assert text in cell.notes


@pytest.mark.slow
def test_the_shells_nvcc_gives_each_note_once_and_in_order(cpu_kernel):
    cpu_kernel.ok("%%writefile x.cu\n" + program(""))
    cell = cpu_kernel.ok("!echo first; nvcc -c x.cu; nvcc -c x.cu; echo last")
    kinds = [m["msg_type"] for m in cell.messages if m["msg_type"] in ("stream", "display_data")]
    assert kinds == ["stream", "display_data", "stream"]
    assert cell.stderr == "" and cell.notes.startswith("Note: building for the CPU device")


def test_a_warning_has_its_line_on_stderr_and_fails_only_a_check(cpu_kernel):
    cell = cpu_kernel.ok(DIVIDES)
    assert cell.stderr.startswith("Warning: In[1]:1: A kernel divided") and cell.notes == ""
    cell = cpu_kernel.fails("CheckError", "%%cu --check\n" + DIVIDES)
    assert cell.reply["evalue"].startswith("In[2]:2: A kernel divided") and cell.stderr == ""


def test_a_crash_in_a_shell_line_is_a_warning(cpu_kernel):
    cpu_kernel.ok("%%writefile x.cu\n" + program("*(volatile int *)0 = 1;") + "\n")
    assert "Warning: a program crashed. x.cu:4" in cpu_kernel.ok("!nvcc x.cu && ./a.out").stderr


def test_capture_hides_pictures_that_replace_each_other(cpu_kernel):
    code = "#include <notebook.h>\nfloat y[] = {1, 2};\n" + 2 * 'nb_plot(y, 2, {.id = "a"});'
    shown = cpu_kernel.ok("%%capture --no-display\n" + code)
    assert any("image/svg+xml" in c["data"] for c in shown.contents("display_data"))
    for magics in ("%%capture\n", "%%capture\n%%capture --no-display\n"):
        hidden = cpu_kernel.ok(magics + code)
        assert hidden.contents("display_data") == hidden.contents("update_display_data") == []


def test_the_cells_name_is_its_label_however_it_is_printed(cpu_kernel):
    top = "#include <unistd.h>"
    body = SPELLS % ("stdout", 5000) + SPELLS % ("stderr", 0) + 'printf(" abc");'
    cell = cpu_kernel.ok(program(body, top))
    assert (cell.stdout, cell.stderr) == ("In[1] abc", "In[1]")
    assert re.fullmatch(r'"?In\[2\]"?', cpu_kernel.ok("__FILE__").result)
    script = '%%bash\nfor ((i = 0; i < ${#0}; i++)); do printf %s "${0:i:1}"; sleep 0.001; done'
    assert cpu_kernel.ok(script).stdout == "In[3]"


def test_output_that_only_looks_like_a_name_is_not_kept_waiting(cpu_kernel):
    cell = cpu_kernel.send(program('printf("5 sec"); pause();', "#include <unistd.h>"))
    cpu_kernel.wait(lambda: cell.stdout == "5 sec")
    cpu_kernel.manager.interrupt_kernel()
    assert cpu_kernel.finish(cell).ename == "KeyboardInterrupt"
    asks = program('char c; printf("a, b or c"); scanf("%c", &c); printf("ell-%c", c);')
    assert cpu_kernel.ok(asks, answers=["x"]).stdout == "a, b or cell-x"
