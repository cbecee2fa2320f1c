#!/usr/bin/env python3
"""Times cells on a GPU with guard bytes and without, and a kernel within one.

Needs the CUDA C kernel registered with Jupyter. The cells are unchanged, so that they come from the
cache: with no build to hide behind, the guards' share is at its largest.
"""

import statistics
from dataclasses import replace

from comparison import Bench, bench_for, cell_text, parser_for

CELLS = {"matmul": "cuda-c", "allocations": "cuda-c", "live/launch": "cuda-c-live"}
LIVE_RUNS_EACH = 20
LIVE_SETUP = ("live/sizes", "live/setup", "live/kernel")


def measure(with_guards: Bench, name: str) -> None:
    without = replace(with_guards, env={**with_guards.env, "JUPYTER_CUDA_NO_GUARDS": "1"})
    setup = [cell_text(each) for each in LIVE_SETUP if name.startswith("live/")]
    cell = cell_text(name)

    with with_guards.kernel(CELLS[name]) as first, without.kernel(CELLS[name]) as second:
        for kernel in (first, second):
            kernel.run_all([*setup, cell])
        # They take turns, so that a busy spell hits both.
        count = with_guards.runs * (LIVE_RUNS_EACH if setup else 1)
        runs = [(first.run_all([cell]), second.run_all([cell])) for _ in range(count)]
    report(f"{name}: the cell", [(on[0] * 1000, off[0] * 1000) for on, off in runs])
    if name == "allocations":
        report(f"{name}: its kernel", [(float(on[1]), float(off[1])) for on, off in runs])


def report(title: str, pairs: list[tuple[float, float]]) -> None:
    on, off = (statistics.median(side) for side in zip(*pairs, strict=True))
    print(f"{title:26} {on:9.3f} / {off:9.3f} ms {on / off:6.3f}x", flush=True)


def main() -> None:
    with bench_for(parser_for(__doc__).parse_args()) as bench:
        for name in CELLS:
            measure(bench, name)


if __name__ == "__main__":
    main()
