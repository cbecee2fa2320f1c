"""What the benchmarks that time cells beside plain nvcc have in common."""

import argparse
import itertools
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from driver import Session, session

CELLS = Path(__file__).parent / "cells"
DEVICES = {
    "gpu": {"JUPYTER_CUDA_DEVICE": "gpu"},
    "cpu": {"JUPYTER_CUDA_DEVICE": "cpu"},
    "cpu-only": {"JUPYTER_CUDA_DEVICE": "cpu", "JUPYTER_CUDA_NVCC": "none"},
}
numbers = itertools.count(1001)


@dataclass
class Bench:
    folder: Path
    env: Mapping[str, str]
    arch: str
    runs: int

    def kernel(self, name: str = "cuda-c") -> AbstractContextManager[Session]:
        return session(name, self.folder, self.env)

    def plain_seconds(self, source: str) -> float:
        """For nvcc to build it, and for it to run."""
        (self.folder / "cell.cu").write_text(source)
        start = time.perf_counter()
        subprocess.run(
            ["nvcc", f"-arch={self.arch}", "cell.cu", "-o", "a"], cwd=self.folder, check=True
        )
        subprocess.run(["./a"], cwd=self.folder, capture_output=True, check=False)
        return time.perf_counter() - start


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--device", choices=DEVICES, default="gpu")
    parser.add_argument("--arch", default="sm_75", help="for both; name the GPU's own")
    parser.add_argument("--runs", type=int, default=7)
    return parser


@contextmanager
def bench_for(options: argparse.Namespace) -> Iterator[Bench]:
    """In an empty folder, with an empty cache."""
    with tempfile.TemporaryDirectory() as top:
        folder = Path(top, "notebook")
        folder.mkdir()
        own = {"XDG_CACHE_HOME": top, "JUPYTER_CUDA_ARCH": options.arch}
        yield Bench(folder, os.environ | DEVICES[options.device] | own, options.arch, options.runs)


def cell_text(name: str, number: int = 1000) -> str:
    """With that number in place of the 1000 that it computes with or prints."""
    return (CELLS / f"{name}.cu").read_text().replace("1000", str(number))


def seconds_to_print(kernel: Session, cells: Sequence[str], expected: str) -> float:
    seconds, printed = kernel.run_all(cells)
    if expected not in printed:
        raise RuntimeError(f"expected {expected!r}, but the cells printed {printed!r}")
    return seconds
