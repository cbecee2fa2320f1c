"""Cells that run as several ranks of a real Open MPI."""

import re
import shutil

import pytest
from client import CPU, cli, line_of

RANKS = """#include <mpi.h>
#include <cstdio>
#include <cstring>
__global__ void fill(int *d, int shift) {
    d[threadIdx.x + shift] = threadIdx.x;
}
int main(int argc, char **argv) {
    int rank, total, *d;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    auto is = [&](const char *what) { return argc > 1 && !strcmp(argv[1], what); };
    cudaMalloc(&d, 16);
    if (is("launch")) fill<<<1, 2000>>>(d, 0);
    if (is("launch") && rank) cudaFree(d + 1);
    if (is("crash") && rank == 1) *(volatile int *)nullptr = 1;
    if (is("wild")) *(volatile int *)((char *)&rank + (1L << 44)) = 1;
    if (is("abort") && rank == 2) MPI_Abort(MPI_COMM_WORLD, 3);
    for (int i = 0; i <= (rank == 2); i++) fill<<<1, 4>>>(d, is("overrun") && rank == 1);
    cudaDeviceSynchronize();
    MPI_Allreduce(&rank, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    printf("rank %d", rank);
    fflush(stdout);
    printf(" has %d\\n", total);
    MPI_Finalize();
}"""


def ranks(options=""):
    return f"%%cu {options}\n{RANKS}"


def at(cell, text):
    return f"{cell.label}:{line_of(ranks(), text)}"


def test_ranks_work_together_and_each_report_names_its_own(mpi_kernel):
    cell = mpi_kernel.ok(ranks())
    assert sorted(cell.stdout.splitlines()) == [f"rank {rank} has 3" for rank in range(3)]
    assert cell.remarks == ""

    cell = mpi_kernel.fails("CudaError", ranks("-- launch"))
    assert f"all 3 ranks: {at(cell, '2000')}: the launch of fill failed" in cell.traceback
    assert f"ranks 1, 2: {at(cell, 'cudaFree')}: cudaFree failed" in cell.traceback
    assert cell.traceback.count("failed with") == 2

    cell = mpi_kernel.fails("Crash", ranks("-- crash"))
    assert cell.reply["evalue"].startswith(f"rank 1: {at(cell, 'nullptr')}: segmentation fault")
    assert "stopped: ranks 0, 2." in cell.traceback and cell.stderr == ""

    cell = mpi_kernel.fails("Crash", ranks("-- wild"))
    assert cell.traceback.count("segmentation fault") == 1 and "all 3 ranks" in cell.traceback

    cell = mpi_kernel.fails("ExitStatus", ranks("-- abort"))
    assert "rank 2: The program exited with status 3" in cell.traceback
    assert list(mpi_kernel.folder.iterdir()) == []


def test_a_check_names_the_rank_that_overruns(mpi_kernel):
    cell = mpi_kernel.fails("CheckError", ranks("--check -- overrun"))
    assert f"rank 1: {at(cell, 'threadIdx.x + shift')}: out-of-bounds write" in cell.traceback
    assert cell.traceback.count("out-of-bounds") == 1
    assert mpi_kernel.ok(ranks("--check")).stderr == ""


def test_each_rank_has_its_profile(mpi_kernel, way):
    shown = mpi_kernel.ok(ranks("--profile")).displays
    tables = re.findall(r"The profile of (.*):\n(?s:.*?)^fill +(\d)", shown, re.MULTILINE)
    alike = [("ranks 0, 1", "1")] if way == "cpu" else [("rank 0", "1"), ("rank 1", "1")]
    assert tables in ([*alike, ("rank 2", "2")], [("ranks 0, 1", "1"), ("rank 2", "2")]), shown


@pytest.mark.slow
@pytest.mark.parametrize("way", ["cpu", pytest.param("gpu", marks=pytest.mark.gpu(alone=True))])
def test_measurements_say_whose_they_are(mpi_kernel):
    cell = mpi_kernel.ok("%%timeit -r 1\n" + ranks())
    assert "fill" in cell.displays and "those of rank 0" in cell.notes
    code = """__global__ void work(float *x) {
    for (int i = 0; i < TURNS; i++) x[threadIdx.x] = sinf(x[threadIdx.x]);
}
float *x; cudaMalloc(&x, 128); cudaMemset(x, 0, 128);
work<<<1, 32>>>(x);"""
    cell = mpi_kernel.ok("%%cu --sweep TURNS=10,20\n" + code)
    table = cell.contents("update_display_data")[-1]["data"]["text/plain"]
    assert len(re.findall(r"^ *[12]0 +[\d.]+ .?s", table, re.MULTILINE)) == 2, table
    cell = mpi_kernel.ok('%%cu --hotspots -DTURNS=50000 --launcher "mpirun -np 1"\n' + code)
    assert "sinf" in cell.displays


def test_snippets_give_results_pictures_and_rows_by_rank(mpi_kernel):
    mpi_kernel.ok("#include <mpi.h>\n#include <notebook.h>\n__global__ void idle() {}")
    start = "MPI_Init(0, 0); int rank; MPI_Comm_rank(MPI_COMM_WORLD, &rank); MPI_Finalize();\n"
    cell = mpi_kernel.ok(
        start + 'float y[] = {1, 3, 2};\nif (rank) nb_plot(y, 3, {.id = "same"});\n'
        'nb_bench("idling", [] { idle<<<1, 1>>>(); });\nrank / 2'
    )
    pictures = [c for c in cell.contents("display_data") if "image/svg+xml" in c["data"]]
    assert len({c["transient"]["display_id"] for c in pictures if c.get("transient")}) == 2
    assert "From rank 2." in cell.displays
    assert all(f"idling, rank {rank}" in cell.displays for rank in range(3))
    assert cell.result == "ranks 0, 1: 0\nrank 2: 1"
    assert mpi_kernel.ok("6 * 7").result == "42"


@pytest.mark.nvcc
@pytest.mark.slow
def test_nvcc_links_mpi_and_the_shell_does_too(start_mpi_kernel):
    kernel = start_mpi_kernel("nvcc")
    code = (
        '#include "mpi.h"\n#include <cstdio>\nint main() { int n; MPI_Init(0, 0);\n'
        'MPI_Comm_size(MPI_COMM_WORLD, &n); printf("%d\\n", n); MPI_Finalize(); }'
    )
    assert kernel.ok(code).stdout == "3\n" * 3
    (kernel.folder / "size.cu").write_text(code)
    cell = kernel.ok("!nvcc size.cu -o size && mpirun --oversubscribe -np 2 ./size")
    assert cell.stdout == "2\n2\n"


def test_a_missing_mpi_is_named(start_kernel, tmp_path):
    (tmp_path / "bin").mkdir()
    for name in ("g++", "as", "ld", "addr2line"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    kernel = start_kernel(CPU | {"PATH": str(tmp_path / "bin")})
    assert "There is no MPI here" in kernel.fails("CompileError", RANKS).traceback
    (tmp_path / "bin" / "mpicc").write_text("#!/bin/sh\necho no licence; exit 1\n")
    (tmp_path / "bin" / "mpicc").chmod(0o755)
    assert "no licence" in kernel.fails("CompileError", RANKS).traceback


def test_ranks_keep_their_files_and_open_lines_apart_and_get_signals(mpi, tmp_path):
    (tmp_path / "x.cu").write_text("""#include <csignal>
#include <notebook.h>
#include <unistd.h>
volatile int warned;
int main() {
    float y[] = {1, 2};
    nb_plot(y, 2);
    signal(SIGUSR1, [](int) { warned = 1; });
    // As mpirun would, to the process that it has started: our reaper's parent.
    if (system("kill -USR1 $(cut -d' ' -f4 /proc/$(cut -d' ' -f4 /proc/$PPID/stat)/stat)"))
        return 1;
    while (!warned) usleep(1000);
    printf("open");
}""")
    done = cli("run", "--launcher", "mpirun --oversubscribe -np 2", "x.cu", env=CPU, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "open\nopen")
    assert {path.name for path in tmp_path.glob("*.svg")} == {
        "picture-1.svg",
        "picture-1-rank-1.svg",
    }


def test_mpi_without_a_launcher_leaves_no_files(mpi, tmp_path):
    (tmp_path / "x.cu").write_text("#include <mpi.h>\nMPI_Init(0, 0); MPI_Finalize();")
    assert cli("run", "x.cu", env=CPU | {"TMPDIR": str(tmp_path)}, cwd=tmp_path).returncode == 0
    assert [path.name for path in tmp_path.iterdir()] == ["x.cu"]
