"""bench(), for callables of any library."""

import ast

import pytest
from client import NVCC
from python_cells import ADD, py, raised
from views import html, row


def test_sizes_make_rows_and_a_plot(mixed):
    mixed.ok(ADD)
    cell = mixed.ok("""%%py
import time
from jupyter_cuda import bench
def ours(a, b): cu.add[1, 64](a, b, len(a))
naps = {"<nap>": lambda a, b: time.sleep(len(a) / 2000), "ours": ours}
rows = bench(naps, sizes=np.array([4, 64]), setup=lambda n: tuple(np.ones((2, n), "f4")),
             bytes=lambda n: 12 * n)
rows""")
    assert cell.result == "" and cell.displays.count("Bench") == 1
    rows = ast.literal_eval(py(mixed, "[r | {'size': int(r['size'])} for r in rows]"))
    assert [(each["name"], each["size"]) for each in rows] == [
        (name, size) for size in (4, 64) for name in ("<nap>", "ours")
    ]
    nap, ours = rows[2:]
    assert nap["median"] >= 0.032 and nap["speedup"] == 1 and nap["share"] is None
    assert ours["speedup"] == pytest.approx(nap["median"] / ours["median"])
    assert ours["gb_per_s"] == pytest.approx(12 * 64 / ours["median"] / 1e9)
    assert "&lt;nap&gt;" in html(cell) and "A plot of time" in html(cell)
    assert "'median'" in mixed.ok("%%py\nrows").displays

    assert "lambda: f(x)" in raised(mixed, "TypeError", "bench({'early': np.ones(3)})")
    assert "needs sizes" in raised(mixed, "TypeError", "bench(print, flops=abs)")
    stopped = mixed.fails("ZeroDivisionError", "%%py\nbench({'ok': int, 'bad': lambda: 1 / 0})")
    assert row(stopped, "ok")


@pytest.mark.gpu(alone=True)
def test_on_a_gpu_ours_and_each_library_are_timed(start_mixed):
    kernel = start_mixed(NVCC | {"XLA_PYTHON_CLIENT_PREALLOCATE": "false"})
    kernel.ok(ADD)
    code = """import cupy, jax.numpy as jnp, torch
from jupyter_cuda import bench
n = 1 << 26
a, b = torch.ones(2, n, device="cuda")
c, j = cupy.ones((2, n), "f4"), [jnp.ones(n), jnp.ones(n)]
works = {"torch": lambda: b.add_(a), "ours": lambda: cu.add[n // 256, 256](a, b, n),
         "cupy": lambda: cupy.add(c[0], c[1], out=c[1]), "jax": lambda: j[0] + j[1]}
rows = bench(works, bytes=12 * n)
with torch.cuda.stream(torch.cuda.Stream()):
    rows += bench({"aside": works["torch"]}, bytes=12 * n)
[(row["median"], row["share"]) for row in rows]"""
    times, shares = zip(*ast.literal_eval(py(kernel, code)), strict=True)
    assert max(times) < 5 * min(times), times
    assert [share is None for share in shares] == [False, False, False, True, False]
