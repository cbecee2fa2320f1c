#!/usr/bin/env python3
"""Times a live notebook's cells from request to idle, beside `nvcc whole.cu && ./a.out`.

Needs the CUDA C kernel registered with Jupyter, and nvcc on PATH. Uses a cache of its own.
"""

import time
from collections.abc import Sequence
from functools import partial

from comparison import Bench, bench_for, cell_text, numbers, parser_for, seconds_to_print
from driver import Session, median

PAUSE = 2


def cell(name: str, number: int = 1000) -> str:
    return cell_text(f"live/{name}", number)


def whole_program(setup: str) -> str:
    includes, _, statements = cell(setup).partition("\n\n")
    main = f"int main() {{\n{statements}{cell('launch')}}}\n"
    return "\n".join([includes, cell("sizes"), cell("kernel", next(numbers)), main])


def timed(kernel: Session, cells: Sequence[str], expected: str) -> float:
    time.sleep(PAUSE)
    return seconds_to_print(kernel, cells, expected)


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


def measure(bench: Bench, setup: str) -> None:
    plain = median(bench.runs, lambda: bench.plain_seconds(whole_program(setup)))
    print(f"{setup}: nvcc {plain * 1000:.0f} ms")
    with bench.kernel("cuda-c-live") as kernel:
        kernel.run_all([cell(name) for name in ("sizes", setup, "kernel", "launch")])
        for title, step in MEASURES[setup].items():
            seconds = median(bench.runs, partial(step, kernel))
            print(f"  {title:16} {seconds * 1000:6.1f} ms {plain / seconds:6.1f}x", flush=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--setups", nargs="+", choices=MEASURES, default=list(MEASURES))
    options = parser.parse_args()

    with bench_for(options) as bench:
        for setup in options.setups:
            measure(bench, setup)


if __name__ == "__main__":
    main()
