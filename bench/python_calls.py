#!/usr/bin/env python3
"""Times calls from Python in a CUDA C notebook, beside CuPy's RawKernel and PyTorch's load_inline.

Needs a GPU, the CUDA C kernel registered with Jupyter, and PyTorch, CuPy and ninja in this Python.
Uses caches of its own.
"""

import os
import statistics
import sys
import tempfile
import time

from comparison import bench_for, cell_text, numbers, parser_for, seconds_to_print
from driver import Session

PAUSE = 2
SETUP = """%%py
import time, cupy, torch
from torch.utils.cpp_extension import load_inline
from jupyter_cuda import cu

a, b = torch.zeros(256, device="cuda"), torch.zeros(256, device="cuda")
x, y = cupy.zeros(256, "f4"), cupy.zeros(256, "f4")
"""
LAUNCHES = {
    "CuPy's RawKernel": "raw((1,), (256,), (x, y, 256))",
    "ours, on CuPy's arrays": "cu.add[1, 256](x, y, 256)",
    "ours, on PyTorch's tensors": "cu.add[1, 256](a, b, 256)",
    "ours, through a host function": "cu.solve(a, b, 256)",
}
BINDING = """
void solve(torch::Tensor a, torch::Tensor b) {
    add<<<1, 256>>>(a.data_ptr<float>(), b.data_ptr<float>(), a.numel());
}"""


def kernel_text(number: int = 1000) -> str:
    return cell_text("python/kernel", number)


def seconds_inside(notebook: Session, code: str) -> float:
    """By Python's own clock, so a peer pays nothing for being in a notebook."""
    timed = f"%%py\nstart = time.perf_counter()\n{code}\nprint(time.perf_counter() - start)"
    return float(notebook.run_all([timed])[1].split()[-1])


def time_launches(notebook: Session, runs: int, count: int = 20000) -> None:
    notebook.run(kernel_text() + cell_text("python/host"))
    notebook.run(f"%%py\nraw = cupy.RawKernel({kernel_text()!r}, 'add')")
    times: dict[str, list[float]] = {title: [] for title in LAUNCHES}
    for _ in range(runs):
        for title, launch in LAUNCHES.items():
            notebook.run(f"%%py\n{launch}")
            loop = f"for _ in range({count}): {launch}\ntorch.cuda.synchronize()"
            times[title].append(seconds_inside(notebook, loop) / count)
    peer = statistics.median(times["CuPy's RawKernel"])
    for title, seconds in times.items():
        own = statistics.median(seconds)
        print(f"launch: {title:30} {own * 1e6:7.1f} us {own / peer:5.2f}x", flush=True)


def our_edit(notebook: Session, more_code: str, call: str) -> float:
    """From the request for the edited cell to the end of the Python cell that shows the result."""
    number = next(numbers)
    time.sleep(PAUSE)
    cells = [kernel_text(number) + more_code, f"{call}\nprint(b[0].item())"]
    return seconds_to_print(notebook, cells, str(number))


def cupy_edit(notebook: Session) -> float:
    number = next(numbers)
    time.sleep(PAUSE)
    launch = f"cupy.RawKernel({kernel_text(number)!r}, 'add')((1,), (256,), (x, y, 256))"
    return seconds_inside(notebook, f"{launch}\nassert y[0].item() == {number}")


def load_inline_edit(notebook: Session) -> float:
    number = next(numbers)
    declaration = "void solve(torch::Tensor a, torch::Tensor b);"
    source = kernel_text(number) + BINDING
    build = f"load_inline('m{number}', {declaration!r}, {source!r}, functions=['solve'])"
    return seconds_inside(notebook, f"{build}.solve(a, b)\nassert b[0].item() == {number}")


def time_edits(notebook: Session, runs: int, slow_runs: int) -> None:
    def median_after_first(times: list[float]) -> float:
        return statistics.median(times[1:])

    pairs = [
        (our_edit(notebook, "", "cu.add[1, 256](a, b, 256)"), cupy_edit(notebook))
        for _ in range(runs + 1)
    ]
    ours, peer = (median_after_first(list(times)) for times in zip(*pairs))
    print(f"edit of device code: {ours * 1e3:.0f} ms, CuPy {peer * 1e3:.0f} ms, {ours / peer:.2f}x")
    host = cell_text("python/host")
    ours = median_after_first(
        [our_edit(notebook, host, "cu.solve(a, b, 256)") for _ in range(runs + 1)]
    )
    print(f"edit with a host function: {ours * 1e3:.0f} ms", flush=True)
    if slow_runs:
        peer = statistics.median(load_inline_edit(notebook) for _ in range(slow_runs))
        print(f"  load_inline {peer:.1f} s, {peer / ours:.0f}x as long")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--slow-runs", type=int, default=1, help="of load_inline")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as caches:
        os.environ.update(
            JUPYTER_CUDA_PYTHON=sys.executable,
            CUPY_CACHE_DIR=caches,
            CUDA_CACHE_PATH=caches,
            TORCH_EXTENSIONS_DIR=caches,
        )
        with bench_for(options) as bench, bench.kernel() as notebook:
            notebook.run(SETUP)
            time_launches(notebook, options.runs)
            time_edits(notebook, options.runs, options.slow_runs)


if __name__ == "__main__":
    main()
