"""What stands in for a missing nvidia-smi answers scripts in the form that they ask for."""

import re
import shutil
import uuid

import pytest
from client import CPU, program
from fake_driver import fake_driver

pytestmark = [
    pytest.mark.no_gpu,
    pytest.mark.skipif(shutil.which("nvidia-smi") is not None, reason="the real one answers"),
]

NAME = "jupyter-cuda CPU device"
DESCRIBES_DEVICE = program(
    """cudaDeviceProp p;
    cudaGetDeviceProperties(&p, 0);
    printf("%s, %d.%d, %zu, ", p.name, p.major, p.minor, p.totalGlobalMem >> 20);
    for (char byte : p.uuid.bytes) printf("%02x", byte);"""
)


def ask(kernel, arguments):
    """Its output and its status."""
    text, status = kernel.ok(f"!nvidia-smi {arguments}; echo :$?").stdout.rsplit(":", 1)
    return text, int(status)


def test_it_agrees_with_what_a_program_is_told(cpu_kernel):
    (cpu_kernel.folder / "v.cu").write_text(DESCRIBES_DEVICE)
    arch = "sm_$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader | tr -d .)"
    told = cpu_kernel.ok(f"%arch sm_88\n!nvcc -arch={arch} v.cu -o v && ./v").stdout
    rest, identity = told.rsplit(", ", 1)
    identity = f"GPU-{uuid.UUID(identity)}"
    fields = "gpu_name,compute_cap,memory.total,uuid"
    answer = ask(cpu_kernel, f"-i {identity} --query-gpu={fields} --format=noheader,csv,nounits")
    assert answer == (f"{rest}, {identity}\n", 0) and ", 8.8, " in rest
    assert ask(cpu_kernel, "-L") == (f"GPU 0: {NAME} (UUID: {identity})\n", 0)


def test_formats_and_mistakes(cpu_kernel):
    query = "--query-gpu=index,memory.used,clocks.sm,ecc.mode.current"
    header = "index, memory.used [MiB], clocks.current.sm [MHz], ecc.mode.current\n"
    for arguments, expected in {
        f"{query} --format=csv": header + "0, 0 MiB, [N/A], [N/A]\n",
        f"--format csv,nounits {query} --id=0": header + "0, 0, [N/A], [N/A]\n",
        "--query-compute-apps=pid,used_memory --format=csv": "pid, used_gpu_memory [MiB]\n",
        "--query-gpu=count --format=csv,noheader -f log && cat log": "1\n",
        "--query-gpu=count --format=csv -lms 10 | head -3": "count\n1\n1\n",
    }.items():
        assert ask(cpu_kernel, arguments) == (expected, 0)
    assert re.search(f"Product Name +: {NAME}\n", ask(cpu_kernel, "-q -d MEMORY")[0])
    assert "There is no GPU here" in ask(cpu_kernel, "topo -m")[0]
    for arguments, status, cause in [
        (
            "--query-gpu=name,memory.totl --format=csv",
            2,
            "Did you mean memory.total",
        ),
        ("--query-gpu=name", 2, "--format"),
        ("--query-gpu=name --format=json", 2, "json"),
        ("--query-retired-pages=address --format=csv", 2, "--query-retired-pages"),
        ("-L -i", 2, "-i needs a value"),
        ("-q -x", 3, "XML"),
        ("-L -i 1", 6, "id 1"),
    ]:
        text, got = ask(cpu_kernel, arguments)
        assert got == status and cause in text and NAME not in text


def test_with_a_driver_it_answers_for_the_gpus(start_kernel, tmp_path):
    kernel = start_kernel(CPU | fake_driver(tmp_path, 13000, count=2))
    query = "--query-gpu=index,name,compute_cap,memory.total,memory.used --format=csv,noheader"
    rows = [f"{index}, Pretend GPU, 8.6, 8192 MiB, [N/A]\n" for index in (0, 1)]
    assert ask(kernel, query) == ("".join(rows), 0)
    assert ask(kernel, f"{query} -i 1") == (rows[1], 0)
