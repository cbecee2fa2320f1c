#!/usr/bin/env python3
"""Measures the CPU device against scalar C, and fails if it misses a target.

Every figure is a ratio of best times from this one run.
"""

import argparse
import os
import subprocess
import sys
from dataclasses import dataclass
from math import inf
from pathlib import Path

SOURCES = Path(__file__).parent / "cpu_device"
NAMES = {"add": "vector add", "naive": "naive matmul", "tiled": "tiled matmul"}

WORKLOADS = (
    "small_launches",
    "managed",
    "streams",
    "allocations",
    "histogram",
    "reduction",
    "local_arrays",
)

# The cores to run on, and the options to run with.
Setup = tuple[list[int], list[str]]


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
        return not (self.at_least or 0) <= self.value <= (self.at_most or inf)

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


def time_kernels(program: str, setups: list[Setup], rounds: int) -> list[dict[str, Timing]]:
    """The best times in each setup. Setups take turns, so that a busy spell hits them all."""
    best = [{name: Timing(inf, inf) for name in NAMES} for _ in setups]
    for _ in range(rounds):
        for (cores, options), timings in zip(setups, best, strict=True):
            output = run(program, cores, *options, "-O2", "kernels.cu", "scalar.c", "--", "3")
            for name, kernel, scalar in map(str.split, output.splitlines()):
                timings[name].kernel_ms = min(timings[name].kernel_ms, float(kernel))
                timings[name].scalar_ms = min(timings[name].scalar_ms, float(scalar))
    return best


def measure(program: str, rounds: int) -> list[Ratio]:
    cores = sorted(os.sched_getaffinity(0))
    setups = [(cores[:1], ["--no-check"]), (cores[:1], []), (cores[:2], ["--no-check"])]
    plain, checked, pair = time_kernels(program, setups, rounds)
    ratios = [
        Ratio(f"{NAMES[name]}: unchecked / scalar C", t.kernel_ms, t.scalar_ms, at_most=limit)
        for (name, t), limit in zip(plain.items(), (3, 1.5, 12), strict=True)
    ]
    for name, limit in (("add", 6), ("naive", 10), ("tiled", 10)):
        times = checked[name].kernel_ms, plain[name].kernel_ms
        ratios.append(Ratio(f"{NAMES[name]}: checked / unchecked", *times, at_most=limit))
    if len(cores) > 1:
        for name in ("naive", "tiled"):
            times = plain[name].kernel_ms, pair[name].kernel_ms
            ratios.append(Ratio(f"{NAMES[name]}: one core / two cores", *times, at_least=1.7))
    small, large = map(int, run(program, cores[:1], "--no-check", "footprint.cu").split())
    ratios.append(Ratio("peak memory: 2^30 threads / 2^16", large, small, "KiB", at_most=1.05))
    return ratios


def compare_checks(program: str, other: str, rounds: int) -> list[Ratio]:
    """What the default checks cost in time and memory, against those of another build."""
    core = sorted(os.sched_getaffinity(0))[:1]
    ratios = []
    for name in WORKLOADS:
        best = {program: [inf, inf], other: [inf, inf]}
        for _ in range(3 * rounds):
            for each, figures in best.items():
                words = run(each, core, "checks.cu", "--", name).split()
                figures[:] = map(min, figures, map(float, words))
        for index, (what, unit) in enumerate((("time", "ms"), ("memory", "KiB"))):
            pair = best[program][index], best[other][index]
            ratios.append(Ratio(f"{name}: {what} / the other's", *pair, unit, at_most=1.3))
    ours, theirs = (time_kernels(each, [(core, [])], rounds)[0] for each in (program, other))
    for name, title in NAMES.items():
        pair = ours[name].kernel_ms, theirs[name].kernel_ms
        ratios.append(Ratio(f"{title}: time / the other's", *pair, at_most=1.3))
    return ratios


def located(program: str) -> str:
    return os.path.abspath(program) if "/" in program else program


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", default="jupyter-cuda", help="the installed program")
    parser.add_argument("--rounds", type=int, default=4, help="each times every kernel 3 times")
    parser.add_argument("--against", help="another build, to compare the default checks with")
    arguments = parser.parse_args()
    program = located(arguments.program)
    ratios = measure(program, arguments.rounds)
    if arguments.against:
        ratios += compare_checks(program, located(arguments.against), arguments.rounds)
    print(*ratios, sep="\n")
    return int(any(ratio.is_missed for ratio in ratios))


if __name__ == "__main__":
    sys.exit(main())
