#!/usr/bin/env python3
"""Times what a launcher adds to a cell, beside the same launcher running `true`.

Needs the CUDA C kernel registered with Jupyter. For srun, run it inside an allocation.
"""

import shlex
import statistics
import subprocess
import time

from comparison import bench_for, cell_text, parser_for

TARGET = 1.2


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--launcher", default="srun --ntasks=1")
    options = parser.parse_args()
    code = cell_text("hello", 0)
    times: dict[str, list[float]] = {"local": [], "launched": [], "bare": []}
    with bench_for(options) as bench, bench.kernel() as kernel:
        for _ in range(bench.runs + 1):
            times["local"].append(kernel.run(f"%%cu --launcher off\n{code}"))
            times["launched"].append(
                kernel.run(f"%%cu --launcher {shlex.quote(options.launcher)}\n{code}")
            )
            start = time.perf_counter()
            subprocess.run([*shlex.split(options.launcher), "true"], check=True)
            times["bare"].append(time.perf_counter() - start)
    # The first round builds.
    local, launched, bare = (1000 * statistics.median(each[1:]) for each in times.values())
    print(
        f"here {local:.1f} ms, through the launcher {launched:.1f} ms, bare {bare:.1f} ms:", end=" "
    )
    print(f"it adds {(launched - local) / bare:.2f}x the bare launcher (target {TARGET})")


if __name__ == "__main__":
    main()
