"""A failure reaches the cell however much else is reported, and whatever the program does."""

import pytest
from client import line_of, program

TOP = "#include <stdlib.h>\n#include <fcntl.h>\n#include <unistd.h>\n#include <sys/resource.h>"
BAD_COPY = "int x; cudaMemcpy(&x, 0, 4, cudaMemcpyDeviceToHost);"
HANDLED = "puts(cudaGetErrorName(cudaSetDevice(77)));"
PROBE = "cudaDeviceProp p; cudaGetDeviceProperties(&p, 77);"


def build(kernel, name, body, flags=""):
    kernel.ok(f"%%writefile {name}.cu\n{program(body)}")
    kernel.ok(f"!nvcc {flags} {name}.cu -o {name}")


@pytest.mark.slow
@pytest.mark.parametrize("harmless", [PROBE, HANDLED], ids=["probe", "handled"])
def test_thousands_of_harmless_runs_hide_no_failure(cpu_kernel, harmless):
    build(cpu_kernel, "many", harmless)
    build(cpu_kernel, "bad", BAD_COPY)
    cell = cpu_kernel.fails("CudaError", "!for i in $(seq 4200); do ./many; done; ./bad")
    assert cell.reply["evalue"].startswith("bad.cu:4: cudaMemcpy failed")
    assert "many.cu" not in cell.traceback and "failed 4200 times" in cell.notes


@pytest.mark.parametrize("depth", [9, 13])
def test_harmless_failures_at_many_places_hide_none(kernel, depth):
    """Each path through the recursion is a place of its own: more than the runtime has room for."""
    top = f"void ask(int n) {{ if (n) {{ ask(n - 1); ask(n - 1); }} else {{ {PROBE} }} }}"
    cell = kernel.fails("CudaError", program(f"ask({depth}); {BAD_COPY}", top))
    assert cell.reply["evalue"].startswith("In[1]:4: cudaMemcpy failed")


CUT_OFF = {
    "no variable": 'unsetenv("JUPYTER_CUDA_EVENTS");',
    "no environment": "clearenv();",
    "wrong socket": 'setenv("JUPYTER_CUDA_EVENTS", "/absent", 1);',
    "no descriptors": "rlimit few = {99, 99}; setrlimit(RLIMIT_NOFILE, &few);"
    'while (open("/dev/null", O_RDONLY) >= 0) {}',
}


@pytest.mark.slow
@pytest.mark.parametrize("how", CUT_OFF)
def test_a_program_cannot_lose_the_notebook(kernel, how):
    code = program(f"cudaFree(0); {CUT_OFF[how]}\n{HANDLED}\n{BAD_COPY}", TOP)
    cell = kernel.fails("CudaError", code)
    assert cell.reply["evalue"].startswith(f"In[1]:{line_of(code, 'cudaMemcpy')}: cudaMemcpy")
    assert "cudaSetDevice" in cell.notes and "cudaSetDevice" not in cell.traceback
    assert cell.stderr == ""


@pytest.mark.slow
def test_nor_can_its_shell(cpu_kernel):
    build(cpu_kernel, "bad", BAD_COPY)
    build(cpu_kernel, "good", HANDLED)
    for way in (
        "env -i",
        "env -i setsid -w",
        "env -u JUPYTER_CUDA_EVENTS",
        "JUPYTER_CUDA_EVENTS=/absent",
    ):
        cell = cpu_kernel.fails("CudaError", f"!{way} ./bad 2>/dev/null")
        assert cell.reply["evalue"].startswith("bad.cu:4: cudaMemcpy failed")
        assert cpu_kernel.ok(f"!{way} ./good").stderr == ""


@pytest.mark.slow
def test_a_failure_with_no_way_left_still_fails_the_cell(kernel):
    remove = 'unlink(getenv("JUPYTER_CUDA_EVENTS"));'
    cell = kernel.fails("CudaError", program(remove + BAD_COPY, TOP))
    assert "cudaMemcpy failed with cudaErrorInvalidValue" in cell.stderr
    assert "could not reach the notebook" in cell.traceback
    kernel.ok(program(remove + PROBE, TOP))


def test_also_where_stderr_goes_to_stdout(cpu_kernel):
    build(cpu_kernel, "bad", BAD_COPY)
    cpu_kernel.fails("CudaError", '!rm "$JUPYTER_CUDA_EVENTS"; ./bad 2>&1')


@pytest.mark.slow
def test_a_forked_child_reports_what_its_parent_has_handled(cpu_kernel):
    body = f"""for (int i = 0; i < 2; i++) {{
        {BAD_COPY}
        if (i) return 0;
        cudaGetLastError();
        if (fork()) return wait(0) < 0;
    }}"""
    cpu_kernel.fails("CudaError", program(body, TOP + "\n#include <sys/wait.h>"))


@pytest.mark.slow
def test_a_program_without_lines_may_handle_its_errors(kernel):
    build(kernel, "good", HANDLED)
    build(kernel, "bad", BAD_COPY)
    for command in ("strip good && ./good", "./good && rm good"):
        assert "cudaSetDevice failed with cudaErrorInvalidDevice" in kernel.ok(f"!{command}").notes
    assert "cudaMemcpy failed" in kernel.fails("CudaError", "!strip bad && ./bad").traceback
