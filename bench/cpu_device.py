#!/usr/bin/env python3
"""Measures the CPU device against scalar C and PoCL, and fails if it misses a target.

Every figure is a best time from this one run, or a ratio of two. Targets are in brackets.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from pathlib import Path

SOURCES = Path(__file__).parent / "cpu_device"
CORES = sorted(os.sched_getaffinity(0))
POCL_FILES = ("/etc/OpenCL/vendors/pocl.icd", "/usr/include/CL/cl.h")
# PoCL's ways to loop over a block. The first is its default, but its gathers are slow on some CPUs.
POCL_METHODS = ("loopvec", "loops")
MODES = {"`--no-check`": ["--no-check"], "checked": []}

WORKLOADS = (
    "small_launches",
    "managed",
    "streams",
    "allocations",
    "histogram",
    "reduction",
    "local_arrays",
)


@dataclass
class Kernel:
    """With its targets."""

    title: str
    against_c: float = inf
    against_pocl: float = inf
    against_unchecked: float = 10
    second_core: float = 1.7


KERNELS = {
    "add": Kernel("Vector add", against_c=3, against_unchecked=6, second_core=0),
    "naive": Kernel("Naive matmul", against_c=1.5),
    "tiled": Kernel("Tiled matmul", against_c=12, against_pocl=1.3),
    "tree": Kernel("Tree reduction"),
    "shuffle": Kernel("Shuffle reduction"),
}


@dataclass
class Run:
    """A file that prints lines of a name and figures. `best` has the least of each so far."""

    program: str
    words: Sequence[str]
    cores: int = 1
    env: Mapping[str, str] = field(default_factory=dict)
    best: dict[str, list[float]] = field(default_factory=dict)

    def output(self) -> str:
        cores = ",".join(map(str, CORES[: self.cores]))
        done = subprocess.run(
            ["taskset", "-c", cores, self.program, "run", "--device", "cpu", *self.words],
            cwd=SOURCES,
            env={**os.environ, "JUPYTER_CUDA_NVCC": "none", **self.env},
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode:
            sys.exit(done.stderr)
        return done.stdout

    def repeat(self) -> None:
        for name, *words in map(str.split, self.output().splitlines()):
            figures = [float.fromhex(word) if "0x" in word else float(word) for word in words]
            self.best[name] = list(map(min, figures, self.best.get(name, figures)))


def take_turns(runs: Sequence[Run], rounds: int) -> None:
    """So that a busy spell hits them all."""
    for _ in range(rounds):
        for run in runs:
            run.repeat()


def figure(value: float, unit: str = "ms") -> str:
    return f"{value:,.{0 if value >= 100 else 1}f} {unit}"


def ratio(value: float, at_most: float = inf, at_least: float = 0) -> str:
    target = at_least or at_most
    verdict = "" if at_least <= value <= at_most else ", MISSED"
    return f"{value:.2f}×" + (f" ({target}{verdict})" if target < inf else "")


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    heading, *body = (f"| {' | '.join(cells)} |" for cells in (headings, *rows))
    return "\n".join([heading, "|---|" + "--:|" * (len(headings) - 1), *body])


def kernels(program: str, *options: str, cores: int = 1, **env: str) -> Run:
    return Run(program, ["kernels.cu", "scalar.c", "-O2", *options, "--", "3"], cores, env)


def pocl_runs(program: str) -> list[Run]:
    if not all(map(os.path.exists, POCL_FILES)):
        print("To compare with PoCL, install pocl-opencl-icd and ocl-icd-opencl-dev.\n")
        return []
    options = "--no-check", "-DWITH_POCL", "pocl.c", "-lOpenCL"
    return [
        kernels(program, *options, POCL_DEVICES="basic", POCL_WORK_GROUP_METHOD=method)
        for method in POCL_METHODS
    ]


def measure_kernels(program: str, rounds: int) -> str:
    plain, checked = kernels(program, "--no-check"), kernels(program)
    pair, peers = kernels(program, "--no-check", cores=2), pocl_runs(program)
    take_turns([plain, checked, pair, *peers], rounds)
    pocl = {name: min((run.best[name][2] for run in peers), default=inf) for name in KERNELS}
    rows = []
    for name, kernel in KERNELS.items():
        (ours, scalar, _), with_checks = plain.best[name], checked.best[name][0]
        # PoCL 3 has no shuffle.
        peer, remark = (pocl[name], "") if pocl[name] < inf else (pocl["tree"], ", its tree")
        gain = ratio(ours / pair.best[name][0], at_least=kernel.second_core)
        rows.append(
            [
                kernel.title,
                figure(scalar),
                figure(peer) + remark if peers else "",
                figure(ours),
                ratio(ours / scalar, kernel.against_c),
                ratio(ours / peer, kernel.against_pocl) if peers else "",
                figure(with_checks),
                ratio(with_checks / ours, kernel.against_unchecked),
                gain if len(CORES) > 1 else "",
            ]
        )
    headings = ["Kernel", "Scalar C", "PoCL", "`--no-check`", "Against C", "Against PoCL"]
    return table([*headings, "Checked", "Against unchecked", "Gain from a second core"], rows)


def measure_footprint(program: str) -> str:
    small, large = map(int, Run(program, ["--no-check", "footprint.cu"]).output().split())
    return (
        f"A launch of 2³⁰ threads peaks at {figure(large / 1024, 'MiB')} of memory, "
        f"{ratio(large / small, 1.05)} that of one of 2¹⁶."
    )


def compare_launches(programs: Sequence[str], rounds: int) -> str:
    rows = []
    for mode, options in MODES.items():
        runs = [Run(each, [*options, "-arch=sm_90", "cooperative.cu"]) for each in programs]
        take_turns(runs, 3 * rounds)
        for name, title, target in (
            ("ten_launches", "Ten", 4),
            ("later_launches", "The last nine", 0),
        ):
            ours, theirs = (run.best[name][0] for run in runs)
            gain = ratio(theirs / ours, at_least=target)
            rows.append([f"{title}, {mode}", figure(theirs), figure(ours), gain])
    return table(["Cooperative launches, each", "The other build", "This one", "Gain"], rows)


def compare_textures(programs: Sequence[str], rounds: int) -> str:
    rows: dict[str, list[str]] = {}
    # The checks sample the first four launches of a loop, so a best of six is one that is not.
    for options, launches in [(["--no-check"], "3"), ([], "6"), ([], "3")]:
        ours, theirs = (Run(each, [*options, "textures.cu", "--", launches]) for each in programs)
        take_turns([ours, theirs], rounds)
        for name, (time, total) in ours.best.items():
            other_time, other_total = theirs.best[name]
            if total != other_total:
                sys.exit(f"The two builds sample different values in {name}.")
            is_sampled = not options and launches == "3"
            gain = ratio(other_time / time) if is_sampled else ratio(other_time / time, at_least=4)
            rows.setdefault(name, [f"`{name}`"]).extend([figure(time, "ns"), gain])
    columns = ["`--no-check`", "Gain", "Checked", "Gain", "In the sample", "Gain"]
    return table(["Texture fetch", *columns], rows.values())


def compare_checks(programs: Sequence[str], rounds: int) -> str:
    rows = []
    for name in WORKLOADS:
        runs = [Run(each, ["checks.cu", "--", name]) for each in programs]
        take_turns(runs, 3 * rounds)
        pairs = zip(*(run.best[name] for run in runs), strict=True)
        rows.append([f"`{name}`", *(ratio(ours / theirs, 1.3) for ours, theirs in pairs)])
    runs = [kernels(each) for each in programs]
    take_turns(runs, rounds)
    for name, kernel in KERNELS.items():
        ours, theirs = (run.best[name][0] for run in runs)
        rows.append([kernel.title, ratio(ours / theirs, 1.3), ""])
    return table(["Default checks, against the other build's", "Time", "Memory"], rows)


def located(program: str) -> str:
    if os.path.isdir(program):
        program = os.path.join(program, "bin", "jupyter-cuda")
    return os.path.abspath(program) if "/" in program else program


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "program", nargs="?", default="jupyter-cuda", type=located, help="or its prefix"
    )
    parser.add_argument("--rounds", type=int, default=4, help="each times every kernel 3 times")
    parser.add_argument(
        "--against",
        metavar="PREFIX",
        type=located,
        help="another build, or its program; the targets are for commit 72e8689",
    )
    arguments = parser.parse_args()
    parts = [measure_kernels(arguments.program, arguments.rounds)]
    parts.append(measure_footprint(arguments.program))
    if arguments.against:
        for compare in (compare_launches, compare_textures, compare_checks):
            parts.append(compare([arguments.program, arguments.against], arguments.rounds))
    print(*parts, sep="\n\n")
    return int(any("MISSED" in part for part in parts))


if __name__ == "__main__":
    sys.exit(main())
