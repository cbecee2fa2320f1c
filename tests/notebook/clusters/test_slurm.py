"""Cells that run on the nodes of a real Slurm, which lack the kernel's temporary folder."""

import os
import signal
import subprocess
import time

import pytest
from client import CPU, PATIENCE, program, wait_until

HELLO = program(
    """if (argc > 1 && !strcmp(argv[1], "wait")) { puts("go"); pause(); }
if (argc > 1 && !strcmp(argv[1], "read")) {
    int n, sum = 0;
    for (printf("n? "); scanf("%d", &n) == 1 && n; printf("n? ")) sum += n;
    printf("%d\\n", sum);
}
if (argc > 1 && !strcmp(argv[1], "fail")) cudaFree(argv);
FILE *file = fopen(getenv("SLURMD_NODENAME"), "w");
fprintf(stderr, "%s\\n", argv[argc - 1]);
printf("%s %d\\n", getenv("SLURMD_NODENAME"), !access(getenv("JUPYTER_CUDA_EVENTS"), F_OK));""",
    "#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>",
)


def hello(options):
    return f"%%cu {options}\n{HELLO}"


def start_waiting(kernel, options=""):
    cell = kernel.send(hello(f"{options} -- wait"))
    kernel.wait(lambda: "go" in cell.stdout or cell.reply)
    assert not cell.reply, cell
    return cell


def is_clean(kernel, slurm):
    return not (slurm.jobs() or slurm.files_on_nodes() or list(kernel.folder.glob(".*")))


@pytest.fixture
def full_cluster(slurm):
    """Ending the process that it yields frees the nodes."""
    command = ["srun", "--nodes=2", "--exclusive", "sleep", "1000"]
    with subprocess.Popen(command, env=os.environ | slurm.env) as hog:
        wait_until(lambda: slurm.jobs() == ["RUNNING"], PATIENCE)
        yield hog
        hog.terminate()


def test_streams_input_and_reports_come_back_from_both_nodes(login_kernel, slurm):
    kernel = login_kernel
    kernel.ok("%launcher srun --nodes=2 --label")
    text = "a b $HOME `x` \x01 größe"
    cell = kernel.ok(hello(f"-- '{text}'"))
    assert sorted(cell.stdout.splitlines()) == ["carded 1", "plain 1"]
    assert (cell.stderr, cell.notes) == (f"{text}\n" * 2, "")
    assert sorted(path.name for path in kernel.folder.iterdir()) == ["carded", "plain"]

    cell = kernel.ok(hello("--launcher srun -- read"), answers=["20", "22", "0"])
    assert cell.stdout.startswith("n? n? n? 42\n")
    cell = kernel.fails("CudaError", hello("-- fail"))
    assert f"all 2 ranks: {cell.label}:13: cudaFree failed" in cell.traceback
    wait_until(lambda: is_clean(kernel, slurm))


def test_srun_starts_the_ranks_of_mpi(mpi, login_kernel):
    code = """%%cu --launcher "srun --mpi=pmix --nodes=1 --ntasks=3"
#include <mpi.h>
int rank, total; MPI_Init(0, 0); MPI_Comm_rank(MPI_COMM_WORLD, &rank);
MPI_Allreduce(&rank, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); MPI_Finalize();
total + rank"""
    assert login_kernel.ok(code).result == "rank 0: 3\nrank 1: 4\nrank 2: 5"


@pytest.mark.nvcc
def test_a_login_node_builds_for_the_gpu_of_the_node(start_kernel, slurm):
    kernel = start_kernel(slurm.env | {"JUPYTER_CUDA_LAUNCHER": "srun --gres=gpu:2 -J finding"})
    shown = kernel.ok("%device").displays
    assert "Pretend GPU, sm_86" in shown and "cells run on GPU 0" in shown
    assert "Arch:      sm_86" in shown and "Launcher:  srun --gres=gpu:2" in shown
    code = program('printf("%d %s", __CUDA_ARCH_LIST__, getenv("CUDA_VISIBLE_DEVICES"));')
    assert kernel.ok(code).stdout == "860 0,1"
    assert kernel.ok("%%cu --device gpu:1\n" + code).stdout == "860 1"
    assert slurm.ask("squeue", "-h", "-t", "all", "-n", "finding", "-o", "%j").count("finding") == 3

    assert (
        "CPU device"
        in kernel.ok("%%cu --device cpu\n" + code.replace("__CUDA_ARCH_LIST__", "0")).displays
    )
    kernel.ok("%launcher srun")
    assert "Running on the CPU device, because" in kernel.ok("6 * 7").displays
    assert "the CPU device, because there is no GPU driver" in kernel.ok("%device").displays


def test_the_queue_shows_and_does_not_count(login_kernel, slurm, full_cluster):
    cell = login_kernel.send(hello("--launcher srun --timeout 3"))
    login_kernel.wait(lambda: any("queued and waiting" in line for line in cell.status))
    time.sleep(3)
    full_cluster.terminate()
    assert (login_kernel.finish(cell).reply["status"], cell.notes) == ("ok", "")
    assert cell.status[-1] in ("", "clear_output")

    cell = login_kernel.fails("Timeout", hello("--launcher srun --timeout 1 -- wait"))
    assert cell.stdout == "go\n"
    wait_until(lambda: is_clean(login_kernel, slurm))


def test_a_refusal_and_a_cancelled_job_are_told_in_slurms_words(login_kernel, slurm):
    cell = login_kernel.fails("UsageError", hello('--launcher "srun --partition=none"'))
    assert "srun did not start the program" in cell.traceback
    assert "Invalid partition name specified" in cell.traceback

    login_kernel.ok(f"%cd {slurm.env['TMPDIR']}")
    cell = login_kernel.fails("UsageError", hello("--launcher srun"))
    assert "must share the notebook's folder" in cell.traceback
    login_kernel.ok("%cd -")

    cell = start_waiting(login_kernel, "--launcher srun")
    slurm.ask("scancel", "--me")
    assert login_kernel.finish(cell).ename and "CANCELLED" in cell.traceback
    wait_until(lambda: is_clean(login_kernel, slurm))


def end(kernel, cell, ending):
    if ending == "interrupt":
        kernel.manager.interrupt_kernel()
        assert kernel.finish(cell).ename == "KeyboardInterrupt"
        assert not list(kernel.folder.glob(".*"))
    elif ending == "restart":
        assert kernel.ask("shutdown_request", "control", restart=True)["status"] == "ok"
        assert kernel.process.wait(PATIENCE) == 0
    else:
        os.killpg(kernel.process.pid, signal.SIGKILL)
        kernel.process.wait(PATIENCE)


@pytest.mark.parametrize("ending", ["interrupt", "restart", "kill"])
def test_a_running_job_ends_with_its_cell(login_kernel, slurm, ending):
    cell = start_waiting(login_kernel, '--launcher "srun --nodes=2"')
    assert slurm.files_on_nodes() and list(login_kernel.folder.glob(".*"))
    end(login_kernel, cell, ending)
    wait_until(lambda: is_clean(login_kernel, slurm))


@pytest.mark.parametrize("ending", ["interrupt", "kill"])
def test_a_waiting_job_ends_with_its_cell(start_kernel, slurm, full_cluster, ending):
    # With no device chosen, the job is the one that looks for GPUs.
    kernel = start_kernel(slurm.env | {"JUPYTER_CUDA_NVCC": CPU["JUPYTER_CUDA_NVCC"]})
    cell = kernel.send(hello("--launcher srun"))
    wait_until(lambda: "PENDING" in slurm.jobs(), PATIENCE)
    end(kernel, cell, ending)
    wait_until(lambda: slurm.jobs() == ["RUNNING"] and not list(kernel.folder.iterdir()))
