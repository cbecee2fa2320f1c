#!/usr/bin/env python3
"""Compares the kernel's own costs with ipykernel's, and times a flood of output and help.

Needs both kernels registered with Jupyter.
"""

import os
import statistics
import tempfile
import time
from pathlib import Path

from driver import PATIENCE, Session, median, session

RUNS = 9
FLOOD_MEGABYTES = 200
FLOOD = f"""#include <string.h>
#include <unistd.h>
int main() {{
    static char block[65536];
    memset(block, 'x', sizeof block);
    for (int i = 63; i < (int)sizeof block; i += 64) block[i] = '\\n';
    for (int i = 0; i < {FLOOD_MEGABYTES} * 16; i++)
        if (write(1, block, sizeof block) != sizeof block) return 1;
}}"""


def costs(name: str, folder: Path) -> list[float]:
    """Milliseconds to ready, idle megabytes, and milliseconds for an empty cell."""
    rows = []
    for _ in range(RUNS):
        with session(name, folder, os.environ) as kernel:
            empty = median(50, lambda: kernel.run(""))
            time.sleep(0.2)
            rows.append((kernel.seconds_to_ready * 1000, kernel.resident_megabytes(), empty * 1000))
    return [statistics.median(column) for column in zip(*rows, strict=True)]


def help_milliseconds(kernel: Session, is_completion: bool) -> float:
    code = "".join(f"__global__ void k{i}(float *p) {{ p[{i}] = 1; }}\n" for i in range(50))
    start = time.perf_counter()
    if is_completion:
        kernel.client.complete(code + "cudaM")
    else:
        kernel.client.inspect(code + "cudaMemcpy(a, ")
    content = kernel.client.get_shell_msg(timeout=PATIENCE)["content"]
    if not content.get("matches") and not content.get("found"):
        raise RuntimeError(f"no help came: {content}")
    return (time.perf_counter() - start) * 1000


def main() -> None:
    with tempfile.TemporaryDirectory() as top:
        ours, theirs = costs("cuda-c", Path(top)), costs("python3", Path(top))
        labels = ["ready, ms", "idle memory, MB", "empty cell, ms"]
        for label, own, other in zip(labels, ours, theirs, strict=True):
            print(f"{label:16} {own:7.1f}  ipykernel {other:7.1f}  ratio {own / other:.3f}")
        with session("cuda-c", Path(top), os.environ) as kernel:
            kernel.run(FLOOD)
            seconds = median(RUNS, lambda: kernel.run(FLOOD))
            print(f"output: {FLOOD_MEGABYTES / seconds:.0f} MB/s, for the whole cell")
            print(f"Tab: {median(50, lambda: help_milliseconds(kernel, True)):.1f} ms")
            print(f"Shift-Tab: {median(50, lambda: help_milliseconds(kernel, False)):.1f} ms")


if __name__ == "__main__":
    main()
