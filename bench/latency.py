#!/usr/bin/env python3
"""Times a cell from its request to idle, beside `nvcc cell.cu -o a && ./a` in the same run.

Needs the CUDA C kernel registered with Jupyter, and nvcc on PATH. Uses a cache of its own.
"""

import itertools
import statistics
import time

from comparison import Bench, bench_for, cell_text, numbers, parser_for, seconds_to_print
from driver import Session, median

PAUSES = {"hello": 2, "matmul": 2, "thrust": 5}
MEASURES = ["edited", "unchanged", "profiled", "restarted", "unseen"]


def edit(name: str) -> tuple[str, str]:
    """The cell with a new number in its kernel and in its host code, and what it then prints."""
    number = next(numbers)
    return cell_text(name, number), f"host {number}\n"


def timed(kernel: Session, cell: tuple[str, str]) -> float:
    return seconds_to_print(kernel, [cell[0]], cell[1])


def in_new_kernel(bench: Bench, cell: tuple[str, str]) -> float:
    with bench.kernel() as kernel:
        return timed(kernel, cell)


def after_pause(kernel: Session, pause: float, cell: tuple[str, str]) -> float:
    time.sleep(pause)
    return timed(kernel, cell)


def measure_cell(bench: Bench, name: str, wanted: list[str]) -> None:
    plain = median(bench.runs, lambda: bench.plain_seconds(edit(name)[0]))
    first = edit(name)
    times = {}
    with bench.kernel() as kernel:
        timed(kernel, first)
        if "edited" in wanted:
            times["edited"] = median(
                bench.runs, lambda: after_pause(kernel, PAUSES[name], edit(name))
            )
        if "unchanged" in wanted:
            times["unchanged"] = median(bench.runs, lambda: after_pause(kernel, 1, first))
        if "profiled" in wanted and name == "hello":
            profiled = ("%%cu --profile\n" + first[0], first[1])
            timed(kernel, profiled)
            times["profiled"] = median(bench.runs, lambda: after_pause(kernel, 1, profiled))
    if "restarted" in wanted:
        times["restarted"] = median(bench.runs, lambda: in_new_kernel(bench, first))
    if "unseen" in wanted:
        times["unseen"] = median(bench.runs, lambda: in_new_kernel(bench, edit(name)))
    print(f"{name}: nvcc {plain * 1000:.0f} ms")
    for measure, seconds in times.items():
        print(f"  {measure:10} {seconds * 1000:6.0f} ms {plain / seconds:6.1f}x", flush=True)


def eight_programs() -> list[str]:
    """Each has another first header, as programs that have nothing to do with each other do."""
    headers = ["math", "stdlib", "string", "stdint", "time", "float", "limits", "assert"]
    return [
        f"#include <{header}.h>\n{edit(name)[0]}"
        for header, name in zip(headers, itertools.cycle(["hello", "matmul"]))
    ]


def measure_run_all(bench: Bench) -> None:
    together, singly = [], []
    for _ in range(bench.runs):
        with bench.kernel() as kernel:
            together.append(kernel.run_all(eight_programs())[0])
        with bench.kernel() as kernel:
            singly.append(sum(kernel.run(cell) for cell in eight_programs()))
    queued, one_by_one = statistics.median(together), statistics.median(singly)
    print(f"eight programs: {queued:.2f} s queued, {one_by_one:.2f} s one by one", end="")
    print(f", {queued / one_by_one:.2f} of the time", flush=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--cells", nargs="*", choices=PAUSES, default=list(PAUSES))
    parser.add_argument("--measures", nargs="+", choices=MEASURES, default=MEASURES)
    parser.add_argument("--run-all", action="store_true", help="also time eight queued programs")
    options = parser.parse_args()

    with bench_for(options) as bench:
        print(f"first cell on an empty cache: {in_new_kernel(bench, edit('hello')):.2f} s")
        for name in options.cells:
            measure_cell(bench, name, options.measures)
        if options.run_all:
            measure_run_all(bench)


if __name__ == "__main__":
    main()
