#!/usr/bin/env python3
"""Holds nb_bench, --sweep and --hotspots against CUPTI, Triton's do_bench, nvcc and ncu.

Needs a GPU whose counters may be read, PyTorch with Triton, ncu, the jupyter_cuda package, and the
CUDA C kernel registered with Jupyter.
"""

import csv
import importlib
import io
import itertools
import re
import statistics
import subprocess
import time
from typing import Any

import jupyter_cuda
from comparison import CELLS, Bench, bench_for, cell_text, numbers, parser_for

# Blocks and turns, for kernels from 5 µs to 10 ms.
SHAPES = [(6144, 1), (16384, 1), (65536, 1), (65536, 400), (65536, 2000), (262144, 4100)]
TILES, ROWS = (4, 8, 16, 32), (1, 2, 4, 8)
METRICS = {
    "copy": "dram__throughput.avg.pct_of_peak_sustained_elapsed",
    "sgemm": "sm__pipe_fma_cycles_active.avg.pct_of_peak_sustained_elapsed",
}
NCU = ("ncu", "--clock-control", "none")


def quartile_spread(times: list[float]) -> float:
    low, middle, high = statistics.quantiles(times, n=4)
    return (high - low) / middle


def accuracy(bench: Bench) -> None:
    torch: Any = importlib.import_module("torch")
    testing: Any = importlib.import_module("triton.testing")
    code = jupyter_cuda.load(CELLS / "measuring" / "accuracy.cu")
    data = torch.zeros(256 * SHAPES[-1][0], device="cuda")
    print(
        "In µs: CUPTI and nb_bench on the same launches, and their difference; "
        "then nb_bench and do_bench alone, with their spreads"
    )
    for shape in SHAPES:

        def launch(shape: tuple[int, int] = shape) -> None:
            code.scale[shape[0], 256](data, shape[1])

        ours = statistics.median(1e6 * code.timed(data, *shape) for _ in range(bench.runs))
        rows = [jupyter_cuda.bench(launch)[0] for _ in range(bench.runs)]
        theirs = [testing.do_bench(launch, return_mode="all") for _ in range(bench.runs)]
        # CUPTI watches launches that nb_bench makes, so that they too find L2 flushed.
        with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
            watched = 1e6 * code.timed(data, *shape)
        cupti = statistics.median(e.device_time for e in profile.events() if "scale" in e.name)
        print(
            f"{cupti:9.2f} {watched:9.2f} {watched - cupti:+7.2f} {watched / cupti - 1:+.1%}",
            f"{ours:11.2f}",
            f"{statistics.median(row['spread'] / row['median'] for row in rows):7.2%}",
            f"{1e3 * statistics.median(map(statistics.median, theirs)):11.2f}",
            f"{statistics.median(map(quartile_spread, theirs)):7.2%}",
            flush=True,
        )


def shell(bench: Bench, *command: str) -> str:
    done = subprocess.run(
        command, cwd=bench.folder, env=bench.env, capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed: {done.stdout}{done.stderr}")
    return done.stdout


def build(bench: Bench, source: str, *flags: str) -> None:
    (bench.folder / "plain.cu").write_text(source)
    shell(bench, "nvcc", f"-arch={bench.arch}", "plain.cu", *flags)


def shares(bench: Bench) -> None:
    with bench.kernel() as kernel:
        shown = kernel.run_for_view(cell_text("measuring/shares"))[1]
        options = f"%%cu -l ncu -a {' '.join(NCU[1:])} --metrics {','.join(METRICS.values())}\n"
        printed = kernel.run_all([options + cell_text("measuring/shares")])[1]
    for launch, (name, metric) in enumerate(METRICS.items()):
        ours = re.findall(rf"^{name} .* (\d+)% of", shown, re.MULTILINE)[0]
        theirs = re.findall(rf"{metric} +% +([\d.]+)", printed)[-launch]
        print(f"{name}: {ours}% of the limit; ncu's {metric} is {theirs}%", flush=True)


def sweep(bench: Bench) -> None:
    values = f"TILE={','.join(map(str, TILES))} ROWS={','.join(map(str, ROWS))}"
    start = time.perf_counter()
    for tile, rows in itertools.product(TILES, ROWS):
        build(bench, cell_text("measuring/tiled"), f"-DTILE={tile}", f"-DROWS={rows}")
        shell(bench, "./a.out")
    plain = time.perf_counter() - start
    with bench.kernel() as kernel:
        kernel.run("%%cu --profile\n" + cell_text("measuring/tiled"))
        for title, launch in [
            ("nb_bench", 'nb_bench("it", launch);'),
            ("a plain launch", "launch();"),
        ]:
            runs = []
            for _ in range(bench.runs):
                source = cell_text("measuring/tiled", next(numbers)).replace("launch();", launch)
                source = "#include <notebook.h>\n" * ("nb_" in launch) + source
                seconds, shown = kernel.run_for_view(f"%%cu --sweep {values}\n{source}")
                if "Problem" in shown:
                    raise RuntimeError(shown)
                runs.append(seconds)
            ours = statistics.median(runs)
            print(
                f"sweep with {title}: {ours:.2f} s; nvcc {plain:.2f} s; {plain / ours:.1f}x",
                flush=True,
            )


def ncu_lines(bench: Bench, source: str) -> tuple[float, float, dict[int, float]]:
    """The seconds for the build and for ncu, and each line's share."""
    start = time.perf_counter()
    build(bench, source, "-lineinfo")
    built = time.perf_counter()
    shell(
        bench,
        *NCU,
        "--section",
        "SourceCounters",
        "--import-source",
        "yes",
        "-f",
        "-o",
        str(bench.folder / "r"),
        "./a.out",
    )
    page = shell(
        bench, "ncu", "-i", "r.ncu-rep", "--page=source", "--print-source=cuda,sass", "--csv"
    )
    seconds = time.perf_counter() - built
    table = list(csv.reader(io.StringIO(page)))
    column = next(row for row in table if "# Samples" in row).index("# Samples")
    counts = {
        int(row[0]): float(row[column])
        for row in table
        if row and row[0].isdigit() and row[column].isdigit()
    }
    return (
        built - start,
        seconds,
        {line: 100 * count / sum(counts.values()) for line, count in counts.items()},
    )


def top_three(lines: dict[int, float]) -> str:
    return ", ".join(
        f"{line} ({lines[line]:.0f}%)" for line in sorted(lines, key=lambda line: -lines[line])[:3]
    )


def hotspots(bench: Bench) -> None:
    with bench.kernel() as kernel:
        kernel.run("%%cu --hotspots\n" + cell_text("measuring/tiled"))
        for _ in range(bench.runs):
            source = cell_text("measuring/tiled", next(numbers))
            edited, shown = kernel.run_for_view("%%cu --hotspots\n" + source)
            unchanged = kernel.run("%%cu --hotspots\n" + source)
            found = re.findall(r"^In\[\d+\]:(\d+) +([\d.]+)%", shown, re.MULTILINE)
            building, profiling, theirs = ncu_lines(bench, "\n" + source)
            print(
                f"--hotspots: {top_three({int(line): float(share) for line, share in found})}",
                f"in {edited:.2f} s, or {unchanged:.2f} s without a build;",
                f"ncu: {top_three(theirs)} in {building + profiling:.2f} s, or {profiling:.2f} s",
                flush=True,
            )


def main() -> None:
    parts = {part.__name__: part for part in (shares, sweep, hotspots, accuracy)}
    parser = parser_for(__doc__)
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    with bench_for(options) as bench:
        for name in [options.only] if options.only else parts:
            parts[name](bench)


if __name__ == "__main__":
    main()
