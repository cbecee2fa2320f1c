"""Many users, many kernels and many cells on one machine."""

import json
import os
import stat
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from client import CPU, NVCC, PATIENCE, program, wait_until
from jupyter_client import KernelManager
from processes import MB, descendants, descriptors, is_sanitized, memory

STRANGER = 54321
NAMES = ["$(touch hit)", "`touch hit`", "a;touch hit;", "a'\";touch hit;'\"", "a\\\ntouch hit"]


def test_folders_are_private_whatever_the_umask(start_kernel, tmp_path_factory):
    home = tmp_path_factory.mktemp("h")
    (home / "cache" / "jupyter-cuda").mkdir(0o755, parents=True)
    before = os.umask(0)
    try:
        kernels = [
            start_kernel(CPU | {"TMPDIR": str(home), "XDG_CACHE_HOME": str(home / cache)})
            for cache in ("cache", "new")
        ]
    finally:
        os.umask(before)
    kernels[0].ok("!seq 700000")
    folders = [*home.glob("jupyter-cuda-*"), *home.glob("*/jupyter-cuda")]
    assert [stat.S_IMODE(folder.stat().st_mode) for folder in folders] == [0o700] * 5


@pytest.mark.slow
@pytest.mark.parametrize("flaw", ["theirs", "in their folder", "their link", "open to all"])
def test_cache_that_a_stranger_controls_is_not_used(start_kernel, tmp_path_factory, flaw):
    home = tmp_path_factory.mktemp("h")
    cache = home / "jupyter-cuda"
    if flaw != "open to all" and os.geteuid() != 0:
        pytest.skip("only root can give a folder away")
    if flaw == "their link":
        cache.symlink_to(tmp_path_factory.mktemp("own"))
    else:
        cache.mkdir(0o700)
    if flaw == "open to all":
        cache.chmod(0o777)
    else:
        os.lchown(home if flaw == "in their folder" else cache, STRANGER, STRANGER)
    temporary = tmp_path_factory.mktemp("t")
    kernel = start_kernel(CPU | {"XDG_CACHE_HOME": str(home), "TMPDIR": str(temporary)})
    assert list(temporary.glob("*/cache"))
    # Each cache that starts empty has the runtime built into it, so one case shows that.
    if flaw == "open to all":
        assert kernel.ok(program('puts("safe");')).stdout == "safe\n"
        assert list(temporary.glob("*/cache/*"))
    assert list(cache.iterdir()) == []


def quoted(name):
    return "'" + name.replace("'", "'\\''") + "'"


@pytest.mark.slow
@pytest.mark.parametrize(
    "env", [CPU, pytest.param(NVCC, marks=pytest.mark.nvcc)], ids=["cpu", "nvcc"]
)
def test_no_text_or_file_name_reaches_a_shell(start_kernel, tmp_path, env):
    folder = tmp_path / " ".join(NAMES)
    folder.mkdir()
    kernel = start_kernel(env | {"TMPDIR": str(folder)}, folder=folder)
    (folder / "own.h").write_text("#define N 7\n")
    words = [name for name in NAMES if "\n" not in name]
    code = program(
        'printf("%d", N); while (*++argv) printf("|%s", *argv);', '#include "own.h" // $(touch hit)'
    )
    cell = kernel.ok(f"%%cu -- {' '.join(map(quoted, words))}\n{code}")
    assert cell.stdout == "|".join(["7", *words])
    for name in words[:2]:
        kernel.ok(f"%%writefile {quoted(name + '.cu')}\nint other;")
        for line in ("%%cu {}.cu", "%%cu -I{}", "%%cu -DX={}", "%%cu -Xcompiler -DX={}"):
            cell = kernel.run(f"{line.format(quoted(name))}\n{code}")
            assert cell.stdout == "7" or "shell" in cell.traceback, cell
        kernel.run(f"%%cuda_group_save -n {quoted(name + '.cu')} -g g\n{code}")
        kernel.run("%cuda_group_run -g g")
    kernel.ok("%%writefile other.cu\nint other;")
    kernel.ok("%%cuda --name plain.cu\nint main() {}")
    assert "Rename that file or folder" in kernel.fails("UsageError", "%%cuda_run\n").traceback
    for word in ("other.cu", "-e=k;touch hit;", r"-DX=$\(touch hit)", r'-DX=\\";touch hit;\\"'):
        assert "shell" in kernel.fails("UsageError", f"%%cu {quoted(word)}\n{code}").traceback
    assert kernel.ok("%%cu '-DX=f(\"a;b\")'\n" + code).stdout == "7"
    assert kernel.ok(code).stdout == "7"
    assert list(tmp_path.rglob("hit")) == []


@pytest.mark.slow
def test_30_kernels_start_and_run_at_once_on_one_cache(start_kernel, tmp_path_factory):
    env = CPU | {"XDG_CACHE_HOME": str(tmp_path_factory.mktemp("c"))}
    sockets = tmp_path_factory.mktemp("s")

    def start(number):
        # With TCP, one kernel's clients could take the ports that were chosen for another.
        manager = KernelManager(kernel_name="cuda-c", transport="ipc", ip=f"{sockets}/{number}")
        return start_kernel(env, manager=manager)

    with ThreadPoolExecutor(30) as pool:
        kernels = list(pool.map(start, range(30)))
    top = '__global__ void k(int n) { printf("%d", n); }'
    # Some build the same program, and all need the same runtime, which the cache lacks.
    cells = [
        kernel.send(program(f"k<<<1, 1>>>({i % 10}); cudaDeviceSynchronize();", top))
        for i, kernel in enumerate(kernels)
    ]
    for i, (kernel, cell) in enumerate(zip(kernels, cells, strict=True)):
        assert kernel.finish(cell).stdout == str(i % 10), cell
        assert cell.reply["status"] == "ok", cell


def run_quickly(kernel, code):
    """Returns the status. jupyter_client takes far longer over a cell than the kernel does."""
    shell, iopub = kernel.client.shell_channel.socket, kernel.client.iopub_channel.socket
    header = {"msg_type": "execute_request", "msg_id": str(uuid.uuid4())}
    parts = [
        json.dumps(p).encode() for p in (header, {}, {}, {"code": code, "stop_on_error": False})
    ]
    shell.send_multipart([b"<IDS|MSG>", kernel.client.session.sign(parts), *parts])
    while iopub.poll(PATIENCE * 1000) and b'"idle"' not in iopub.recv_multipart()[-1]:
        pass
    assert shell.poll(PATIENCE * 1000)
    return json.loads(shell.recv_multipart()[-1])["status"]


@pytest.mark.skipif(is_sanitized(), reason="ASan holds on to freed memory, and finds leaks itself")
def test_10000_cells_leave_memory_and_descriptors_flat(start_kernel, tmp_path_factory):
    temporary = tmp_path_factory.mktemp("t")
    kernel = start_kernel(CPU | {"TMPDIR": str(temporary)})
    pid = kernel.process.pid
    cheap = ["", "%errors", "%who", "%nonsense {}", "%%writefile a\n{}", "%env A=1", "%%cu -x{}"]
    cheap += ["cudaMalloc?", "%%capture\n%pwd", "%flags -DN={}"]
    built = ["int f() {{ return {}; }}", "f() + {}", "mistake {}", "*(volatile int *)0 = {};"]

    def run(first, last):
        for start in range(first, last, 500):
            codes = [cheap[i % len(cheap)].format(i) for i in range(start, start + 489)]
            codes += [f"!echo {start}"] * 10 + [built[start // 500 % 4].format(start)]
            assert sum(run_quickly(kernel, code) == "ok" for code in codes) > 400
        kernel.ok("!true")
        return memory(pid), descriptors(pid), len(list(temporary.rglob("*")))

    size, open_files, files = run(0, 4000)
    children = len(descendants(pid))
    later_size, later_open_files, later_files = run(4000, 10000)
    print(f"\n{size / MB:.1f} MB to {later_size / MB:.1f} MB, {open_files} descriptors")
    assert later_size - size < MB
    assert later_open_files <= open_files
    assert later_files <= files
    wait_until(lambda: len(descendants(pid)) <= children)
