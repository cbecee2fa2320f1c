#!/usr/bin/env python3
"""Measures the CPU device against scalar C, and fails if it misses a target.

Every figure is a ratio of best times from this one run.
"""

import argparse
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

SOURCES = Path(__file__).parent / "cpu_device"
NAMES = {"add": "vector add", "naive": "naive matmul", "tiled": "tiled matmul"}


@dataclass
class Timing:
    kernel_ms: float
    scalar_ms: float


@dataclass
class Ratio:
    what: str
    measured: float
    against: float
    unit: str = "ms"
    at_most: float | None = None
    at_least: float | None = None

    @property
    def value(self) -> float:
        return self.measured / self.against

    @property
    def is_missed(self) -> bool:
        return not (self.at_least or 0) <= self.value <= (self.at_most or float("inf"))

    def __str__(self) -> str:
        target = f"at most {self.at_most}x" if self.at_most else ""
        target += f"at least {self.at_least}x" if self.at_least else ""
        figures = f"{self.measured:.1f} / {self.against:.1f} {self.unit}"
        verdict = "MISSED" if self.is_missed else ""
        return f"{self.what:44} {figures:>22} {self.value:6.2f}x  {target} {verdict}".rstrip()


def run(program: str, cores: list[int], *words: str) -> str:
    return subprocess.run(
        ["taskset", "-c", ",".join(map(str, cores)), program, "run", "--device", "cpu", *words],
        cwd=SOURCES,
        env=os.environ | {"JUPYTER_CUDA_NVCC": "none"},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout


def time_kernels(program: str, cores: list[int], runs: int, *options: str) -> dict[str, Timing]:
    output = run(program, cores, *options, "-O2", "kernels.cu", "scalar.c", "--", str(runs))
    rows = (line.split() for line in output.splitlines())
    return {name: Timing(float(kernel), float(scalar)) for name, kernel, scalar in rows}


def measure(program: str, runs: int) -> list[Ratio]:
    cores = sorted(os.sched_getaffinity(0))
    plain = time_kernels(program, cores[:1], runs, "--no-check")
    checked = time_kernels(program, cores[:1], runs)
    ratios = [
        Ratio(f"{NAMES[name]}: unchecked / scalar C", t.kernel_ms, t.scalar_ms, at_most=limit)
        for (name, t), limit in zip(plain.items(), (3, 1.5, 12), strict=True)
    ]
    for name, limit in (("add", None), ("naive", 10), ("tiled", 10)):
        times = checked[name].kernel_ms, plain[name].kernel_ms
        ratios.append(Ratio(f"{NAMES[name]}: checked / unchecked", *times, at_most=limit))
    if len(cores) > 1:
        pair = time_kernels(program, cores[:2], runs, "--no-check")
        for name in ("naive", "tiled"):
            times = plain[name].kernel_ms, pair[name].kernel_ms
            ratios.append(Ratio(f"{NAMES[name]}: one core / two cores", *times, at_least=1.7))
    small, large = map(int, run(program, cores[:1], "--no-check", "footprint.cu").split())
    ratios.append(Ratio("peak memory: 2^30 threads / 2^16", large, small, "KiB", at_most=1.05))
    return ratios


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", default="jupyter-cuda", help="the installed program")
    parser.add_argument("--runs", type=int, default=7, help="how often to time each kernel")
    arguments = parser.parse_args()
    program = arguments.program
    ratios = measure(os.path.abspath(program) if "/" in program else program, arguments.runs)
    print(*ratios, sep="\n")
    return int(any(ratio.is_missed for ratio in ratios))


if __name__ == "__main__":
    sys.exit(main())
