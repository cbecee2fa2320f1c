#!/usr/bin/env python3
"""Times a live notebook's cells from request to idle, beside `nvcc whole.cu && ./a.out`.

Needs the CUDA C kernel registered with Jupyter, and nvcc on PATH. Uses a cache of its own.
"""

import argparse
import itertools
import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from driver import Session, median, session
from latency import CELLS, DEVICES

PAUSE = 2
numbers = itertools.count(1001)


def cell(name: str, number: int = 1000) -> str:
    return (CELLS / "live" / f"{name}.cu").read_text().replace("1000", str(number))


def baseline(folder: Path, arch: str, setup: str) -> float:
    includes, _, statements = cell(setup).partition("\n\n")
    main = f"int main() {{\n{statements}{cell('launch')}}}\n"
    whole = "\n".join([includes, cell("sizes"), cell("kernel", next(numbers)), main])
    (folder / "whole.cu").write_text(whole)
    start = time.perf_counter()
    subprocess.run(["nvcc", f"-arch={arch}", "whole.cu"], cwd=folder, check=True)
    subprocess.run(["./a.out"], cwd=folder, capture_output=True, check=False)
    return time.perf_counter() - start


def timed(kernel: Session, cells: Sequence[str], expected: str) -> float:
    time.sleep(PAUSE)
    seconds, printed = kernel.run_all(cells)
    if expected not in printed:
        raise RuntimeError(f"expected {expected!r}, but the cells printed {printed!r}")
    return seconds


def run_again(kernel: Session) -> float:
    return timed(kernel, [cell("launch")], "host 1000\n")


def edit_kernel(kernel: Session) -> float:
    number = next(numbers)
    return timed(kernel, [cell("kernel", number), cell("launch")], f"device {number}:")


def edit_launch(kernel: Session) -> float:
    number = next(numbers)
    return timed(kernel, [cell("launch", number)], f"host {number}\n")


MEASURES = {
    "setup": {
        "run again": run_again,
        "edit the kernel": edit_kernel,
        "edit the launch": edit_launch,
    },
    "setup_with_thrust": {"edit the kernel": edit_kernel},
}


def measure(folder: Path, env: dict[str, str], setup: str, runs: int) -> None:
    plain = median(runs, lambda: baseline(folder, env["JUPYTER_CUDA_ARCH"], setup))
    print(f"{setup}: nvcc {plain * 1000:.0f} ms")
    with session("cuda-c-live", folder, env) as kernel:
        kernel.run_all([cell(name) for name in ("sizes", setup, "kernel", "launch")])
        for title, step in MEASURES[setup].items():
            seconds = median(runs, lambda step=step: step(kernel))  # type: ignore[misc]
            print(f"  {title:16} {seconds * 1000:6.1f} ms {plain / seconds:6.1f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=DEVICES, default="gpu")
    parser.add_argument("--arch", default="sm_75", help="for both; name the GPU's own")
    parser.add_argument("--setups", nargs="+", choices=MEASURES, default=list(MEASURES))
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as top:
        folder = Path(top, "notebook")
        folder.mkdir()
        own = {"XDG_CACHE_HOME": top, "JUPYTER_CUDA_ARCH": options.arch}
        for setup in options.setups:
            measure(folder, os.environ | DEVICES[options.device] | own, setup, options.runs)


if __name__ == "__main__":
    main()
