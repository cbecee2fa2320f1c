"""`%load_ext jupyter_cuda` in a real Python kernel."""

import json
import os
import re
import signal
import sys
from pathlib import Path

import pytest
from client import CPU, NVCC, PREFIX, Kernel, is_alive, program, wait_until
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from python_cells import ADD

pytestmark = pytest.mark.slow

pytest.importorskip("ipykernel", reason="needs ipykernel")

HELLO = program(
    "k<<<1, 2>>>(); cudaDeviceSynchronize();", '__global__ void k() { printf("hi\\n"); }'
)
BAD_LAUNCH = program("k<<<1, 2048>>>();", "__global__ void k() {}")
KERNEL_PID = "jupyter_cuda.session.current()._channel._process.pid"


class PythonKernel(Kernel):
    def send(self, code, **options):
        """ipykernel 6 drops a request that does not say whether it is silent."""
        return super().send(code, silent=False, **options)


def start_python(folder, env):
    spec = folder / ".kernels" / "python" / "kernel.json"
    spec.parent.mkdir(parents=True)
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec.write_text(json.dumps({"argv": argv, "display_name": "Python", "language": "python"}))
    specs = KernelSpecManager(kernel_dirs=[str(spec.parent.parent)])
    path = [str(PREFIX / "lib/jupyter-cuda/python"), os.environ.get("PYTHONPATH")]
    env = env | {"PYTHONPATH": ":".join(filter(None, path)), "IPYTHONDIR": str(folder / ".ipython")}
    manager = KernelManager(kernel_name="python", kernel_spec_manager=specs)
    kernel = PythonKernel(folder, env, manager)
    kernel.ok("%load_ext jupyter_cuda\nimport os, jupyter_cuda")
    return kernel


@pytest.fixture(scope="module")
def shared_python(tmp_path_factory):
    kernel = start_python(tmp_path_factory.mktemp("python"), CPU)
    yield kernel
    kernel.close()


@pytest.fixture
def python(shared_python, tmp_path):
    shared_python.ok(f"os.chdir({str(tmp_path)!r})")
    return shared_python


def test_cells_run_and_failures_name_the_python_cell(python):
    assert python.ok("%%cuda\n" + HELLO).stdout == "hi\nhi\n"
    cell = python.fails("CudaError", "%%cu\n" + BAD_LAUNCH)
    assert cell.traceback.startswith(f"CudaError: {cell.label}:5: the launch of k failed")
    assert ".py" not in cell.traceback
    assert "Did you mean" in python.fails("UsageError", "%%cu --profil\n1").traceback
    catch = "try:\n  %arch sm_1\nexcept jupyter_cuda.CellError as e:\n  print(type(e).__name__)"
    assert python.ok(catch).stdout == "UsageError\n"


def test_a_long_launch_shows_its_progress(python):
    top = "#include <unistd.h>\n__global__ void nap() { usleep(4000000); }"
    cell = python.ok("%%cu\n" + program("nap<<<1, 1>>>();", top))
    assert cell.progress[0].startswith("nap has run for") and cell.progress[-1] == ""


def test_variables_expand_in_the_line_and_not_in_the_code(python):
    python.ok("n, target = 6, 'sm_80'")
    body = 'printf("%d %s $n {n}", N, argv[1]);'
    assert python.ok("%%cu -DN=$n -- {n + 1}\n" + program(body)).stdout == "6 7 $n {n}"
    assert "sm_80" in python.ok("%arch $target\n%arch").displays


def test_folder_and_environment_follow_python(python, tmp_path):
    (tmp_path / "here.h").write_text("#include <stdlib.h>\n")
    body = 'puts(getenv("A") ? getenv("A") : "unset");'
    cell = "%%cu\n" + program(body, '#include "here.h"')
    python.ok("os.environ['A'] = ' $two\\n\"lines'; os.environb[b'RAW'] = b'\\xff'")
    assert python.ok(cell).stdout == ' $two\n"lines\n'
    python.ok("del os.environ['A']")
    assert python.ok(cell).stdout == "unset\n"


@pytest.mark.parametrize(
    "metadata", [{"cellId": "same"}, {"colab": {"cell_id": "same"}}], ids=["jupyter", "colab"]
)
def test_a_cell_that_is_run_again_replaces_its_definitions(python, metadata):
    python.ok("%%cu\nint first() { return 1; }", metadata=metadata)
    python.ok("%%cu\nint second() { return 2; }", metadata=metadata)
    listed = python.ok("%cuda_who").displays
    assert "second" in listed and "first" not in listed
    assert "second" not in python.ok("%cuda_reset\n%cuda_who").displays


def test_output_streams_input_is_asked_for_and_interrupt_stops(python):
    body = """int n; printf("n? "); if (scanf("%d", &n) < 1) return 0;
    printf("%d", 2 * n); for (;;) pause();"""
    code = "%%cu\n" + program(body, "#include <unistd.h>")
    cell = python.send(code, allow_stdin=True)
    python.wait(lambda: cell.prompts and cell.stdout == "n? ")
    python.client.input("21")
    python.wait(lambda: cell.stdout == "n? 42")
    python.manager.interrupt_kernel()
    assert python.finish(cell).ename == "KeyboardInterrupt"

    at_prompt = python.send(code, allow_stdin=True)
    python.wait(lambda: at_prompt.prompts)
    python.manager.interrupt_kernel()
    assert python.finish(at_prompt).ename == "KeyboardInterrupt"
    assert python.ok(code).stdout == "n? ", "a client without stdin gives end of file"


def test_pictures_come_in_order_and_are_updated(python):
    body = """float y[] = {1, 2, 4}; puts("before"); nb_plot(y, 3, {.id = "p"}); puts("after");
    usleep(300000); y[0] = 9; nb_plot(y, 3, {.id = "p"});"""
    cell = python.ok("%%cu\n" + program(body, "#include <notebook.h>\n#include <unistd.h>"))
    kinds = [m["msg_type"] for m in cell.messages if m["msg_type"] in ("stream", "display_data")]
    assert kinds[-3:] == ["stream", "display_data", "stream"]
    first, last = cell.contents("display_data")[-1], cell.contents("update_display_data")[-1]
    assert first["transient"] == last["transient"] and first["data"] != last["data"]
    assert "<svg" in last["data"]["image/svg+xml"]


def test_nvcc_in_the_shell_gets_the_kernels_help(python):
    python.ok("%%writefile bad.cu\n" + BAD_LAUNCH)
    built = python.ok("name = 'bad'\n!mkdir out && nvcc -arch=sm_37 {name}.cu -o out/$name")
    assert "building for the CPU device" in built.notes
    for command in ("!out/bad", "!cd out; ./bad", "%%bash\n./out/bad"):
        assert "bad.cu:4: the launch of k failed" in python.fails("CudaError", command).traceback
    assert "absent.cu" in python.fails("CompileError", "!nvcc absent.cu; true").traceback
    assert python.ok("!nvcc --version; exit 3\n_exit_code").result == "3"


def test_other_commands_stay_with_ipython(python):
    local = "def f(word):\n  !echo $word make; printenv JUPYTER_CUDA_EVENTS # nvcc\nf('{1+1}')"
    assert python.ok(local).stdout.strip() == "{1+1} make", "expanded once, in the user's frame"
    python.ok("%%bash --out said\necho nvcc")
    assert python.ok("said").result == repr("nvcc\n")


@pytest.mark.parametrize(
    ("command", "ours"),
    [
        ("/usr/local/cuda/bin/nvcc a.cu", True),
        ("cd src && CC=gcc time make -j", True),
        ("(nvprof ./a)", True),
        ("CUDACXX=/usr/local/cuda/bin/nvcc cmake ..", False),
        ("nvcc -V && python -m pip install flash-attn", False),
        ("apt-get install make; cat nvcc.log; make-ssl-cert", False),
        ("/bin/ls /dev/stdin /", False),
    ],
)
def test_which_commands_go_to_the_kernel(shared_python, command, ours):
    assert shared_python.ok(f"jupyter_cuda.commands.concerns_cuda({command!r})").result == str(ours)


def test_every_magic_of_the_kernel_is_forwarded_or_is_ipythons(python, cpu_kernel):
    table = set(re.findall(r"%+\w+", cpu_kernel.ok("%lsmagic").displays))
    forwarded = python.ok("print(*jupyter_cuda.extension.MAGICS.values())").stdout.split()
    here = set(
        re.findall(r"%+\w+", python.ok("print(get_ipython().run_line_magic('lsmagic', ''))").stdout)
    )
    assert set(forwarded) <= table
    assert table - here <= {"%%shell", "%pip3", "%%py"}


def test_a_dead_kernel_is_reported_and_replaced(python):
    python.ok("%errors")
    os.kill(int(python.ok(KERNEL_PID).result), signal.SIGKILL)
    assert "next cell starts a new one" in python.fails("KernelError", "%errors").reply["evalue"]
    assert python.ok("%errors").displays == "stop"


def test_unloading_and_the_death_of_python_leave_nothing(tmp_path):
    python = start_python(tmp_path, CPU)
    try:
        first = int(python.ok(f"%errors\n{KERNEL_PID}").result)
        python.ok("%unload_ext jupyter_cuda")
        assert not is_alive(first)
        assert python.run("%errors").ename == "UsageError"
        second = int(python.ok(f"%load_ext jupyter_cuda\n%errors\n{KERNEL_PID}").result)
        connection = Path(f"/proc/{second}/cmdline").read_text().split("\0")[3]
        python.process.kill()
        wait_until(lambda: not is_alive(second))
        assert not Path(connection).parent.exists()
    finally:
        python.close()


@pytest.mark.gpu
def test_on_a_gpu(tmp_path):
    python = start_python(tmp_path, NVCC)
    try:
        assert python.ok("%%cu\n" + HELLO).stdout == "hi\nhi\n"
        assert "Occupancy" in python.ok("%%cu --profile\n" + HELLO).displays
        python.ok("%%writefile bad.cu\n" + BAD_LAUNCH)
        python.ok("!nvcc bad.cu -o bad")
        assert "2048 threads per block" in python.fails("CudaError", "!./bad").traceback
        spin = "__global__ void k(volatile int *p) { while (!*p) {} }"
        body = """int *p; cudaMalloc(&p, 4); cudaMemset(p, 0, 4);
        k<<<1, 1>>>(p); puts("on"); cudaDeviceSynchronize();"""
        cell = python.send("%%cu\n" + program(body, spin))
        python.wait(lambda: cell.stdout or cell.reply)
        python.manager.interrupt_kernel()
        assert python.finish(cell).ename == "KeyboardInterrupt"
        assert python.ok("%%cu\n" + HELLO).stdout == "hi\nhi\n"
    finally:
        python.close()


def test_cu_calls_the_kernels_of_cu_cells(python):
    python.ok("%%cu\n" + ADD)
    python.ok("import numpy as np\nfrom jupyter_cuda import cu\nx = np.ones(4, 'f4')")
    assert python.ok("cu.add[1, 4](x + 1, x, 3); x.tolist()").result == "[3.0, 3.0, 3.0, 1.0]"
    edited = python.ok("%%cu\n" + ADD.replace("+=", "*=").replace("i < n", "i <= n"))
    assert python.ok("cu.add[1, 4](x + 1, x, 4); x.tolist()").result == "[12.0, 12.0, 12.0, 2.0]"
    overrun = python.fails("CheckError", "cu.add[1, 8](x + 1, x, 4)")
    assert f"{edited.label}:5: out-of-bounds" in overrun.reply["evalue"]


LIBRARY = """__global__ void store(int *p) { p[threadIdx.x] = 1; }
__global__ void race(int *p) { __shared__ int s; s = threadIdx.x; __syncthreads(); *p = s; }
extern "C" void bad() { store<<<1, 2048>>>(0); }
extern "C" void handled() { store<<<1, 4096>>>(0); cudaGetLastError(); }
extern "C" void look() { cudaGetLastError(); }
extern "C" void racy() { int *p; cudaMalloc(&p, 4); race<<<1, 64>>>(p); cudaDeviceSynchronize(); }
"""


CALL = "import ctypes, os; ctypes.CDLL(os.getcwd() + '/libops.so').bad()"
IN_A_CHILD = f'!{sys.executable} -c "{CALL}"'


def load_library(python):
    python.ok("%%writefile ops.cu\n" + LIBRARY)
    python.ok("!nvcc -shared -Xcompiler -fPIC ops.cu -o libops.so")
    python.ok("import ctypes\nops = ctypes.CDLL(os.path.abspath('libops.so'))")


def assert_library_fails_its_cells(python):
    for _ in range(2):
        cell = python.fails("CudaError", "ops.bad()\nprint('went on')")
        assert cell.traceback.startswith("CudaError: ops.cu:3: the launch of store failed")
        assert (cell.stdout, cell.stderr) == ("went on\n", "")
        assert python.ok("1").remarks == ""
        cell = python.ok("for _ in range(1000): ops.handled()")
        assert "ops.cu:4: the launch of store failed 1000 times" in cell.notes and not cell.stderr
    python.fails("CudaError", "for i in range(100):\n  ops.bad()\n  if i < 99: ops.look()")
    python.ok("%cp libops.so other.so\nother = ctypes.CDLL(os.path.abspath('other.so'))")
    python.fails("CudaError", "ops.bad(); other.bad(); other.look()")


def test_a_library_called_from_python_fails_its_cell(python):
    load_library(python)
    assert_library_fails_its_cells(python)
    for _ in range(2):
        assert "ops.cu:2: race" in python.fails("CheckError", "ops.racy()").traceback

    fork = "if not (child := os.fork()):\n  ops.bad(); os._exit(0)\nos.waitpid(child, 0)"
    assert "store" in python.fails("CudaError", "ops.handled()\n" + fork).traceback


@pytest.mark.gpu
def test_a_library_called_from_python_fails_its_cell_on_a_gpu(tmp_path):
    python = start_python(tmp_path, NVCC)
    try:
        load_library(python)
        assert_library_fails_its_cells(python)
    finally:
        python.close()


def test_a_process_that_python_starts_keeps_its_own_errors(python, tmp_path):
    """A teacher's script may run wrong programs on purpose, with any file under our number."""
    load_library(python)
    (tmp_path / "mine").write_text("mine")
    cell = python.ok(IN_A_CHILD)
    assert "a kernel failed" in cell.stdout
    cell = python.ok(IN_A_CHILD.replace("!", "!JUPYTER_CUDA_EVENT_FILE=9 ") + " 9<>mine")
    assert "a kernel failed" in cell.stdout and (tmp_path / "mine").read_text() == "mine"


def test_a_librarys_failure_outlasts_what_python_does_meanwhile(tmp_path):
    python = start_python(tmp_path, CPU)
    try:
        load_library(python)
        python.ok("%cp libops.so near.so\nnear = ctypes.CDLL('./near.so')\n%mkdir sub\n%cd sub")
        assert "ops.cu:3: " in python.fails("CudaError", "near.bad()").traceback
        (error,) = python.run("ops.bad()\n%reload_ext jupyter_cuda").contents("error")
        assert error["ename"] == "CudaError"
        python.fails("CudaError", "del os.environ['JUPYTER_CUDA_EVENT_FILE']; ops.bad()")
    finally:
        python.close()
