"""The subcommands, and how the toolkit, driver and compiler are found and judged."""

import json
import os
import shutil

import pytest
from client import CPU, PREFIX, PROGRAM, cli, program
from fake_driver import fake_driver
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def fake_nvcc(path, release="13.1"):
    return script(path, f"echo 'Cuda compilation tools, release {release}, V{release}.7'")


def test_help_version_and_mistakes():
    assert cli("--version").stdout.startswith("jupyter-cuda 0.")
    assert all(name in cli("--help").stdout for name in ("kernel", "install", "doctor", "run"))
    assert "FILE.cu" in cli("run", "--help").stdout
    for words, message in [
        (["docter"], "Did you mean doctor?"),
        (["kernel"], "-f CONNECTION_FILE"),
        (["run"], "Name the file"),
        (["run", "absent.cu"], "Cannot read absent.cu"),
        (["run", "/dev/null"], "/dev/null is empty"),
        (["install", "--prefix"], "--prefix FOLDER"),
    ]:
        done = cli(*words)
        assert done.returncode == 2 and message in done.stderr


@pytest.mark.parametrize(
    ("words", "variable", "below"),
    [
        (["--user"], "JUPYTER_DATA_DIR", "."),
        (["--sys-prefix"], "VIRTUAL_ENV", "share/jupyter"),
        (["--prefix", "."], "UNUSED", "share/jupyter"),
    ],
)
def test_install_and_uninstall(tmp_path, start_kernel, words, variable, below):
    options = {"env": {variable: str(tmp_path)}, "cwd": tmp_path}
    assert cli("install", *words, **options).returncode == 0
    folder = tmp_path / below / "kernels" / "cuda-c"
    spec = json.loads((folder / "kernel.json").read_text())
    assert spec["display_name"] == "CUDA C"
    assert os.path.samefile(spec["argv"][0], PROGRAM)
    assert (folder / "logo-64x64.png").read_bytes().startswith(b"\x89PNG")
    specs = KernelSpecManager(kernel_dirs=[str(folder.parent)])
    kernel = start_kernel(
        CPU, manager=KernelManager(kernel_name="cuda-c", kernel_spec_manager=specs)
    )
    assert kernel.ok("%errors").displays == "stop"
    assert cli("uninstall", *words, **options).returncode == 0
    assert not list(folder.parent.iterdir())
    assert "not installed" in cli("uninstall", *words, **options).stderr


def test_the_live_kernelspec_differs_only_in_name_and_environment(tmp_path, start_kernel):
    assert cli("install", "--prefix", tmp_path).returncode == 0
    for prefix in (PREFIX, tmp_path):
        kernels = prefix / "share/jupyter/kernels"
        plain, live = (
            {file.name: file.read_bytes() for file in (kernels / name).iterdir()}
            for name in ("cuda-c", "cuda-c-live")
        )
        changes = {"display_name": "CUDA C (live)", "env": {"JUPYTER_CUDA_LIVE": "on"}}
        assert json.loads(live.pop("kernel.json")) == json.loads(plain.pop("kernel.json")) | changes
        assert live == plain
        specs = KernelSpecManager(kernel_dirs=[str(kernels)])
        kernel = start_kernel(
            CPU, manager=KernelManager(kernel_name="cuda-c-live", kernel_spec_manager=specs)
        )
        assert kernel.ok("%env JUPYTER_CUDA_LIVE").displays == "on"


@pytest.mark.parametrize("absent", ["cuda-c", "cuda-c-live"])
def test_uninstall_removes_whichever_kernelspec_is_there(tmp_path, absent):
    kernels = tmp_path / "share/jupyter/kernels"
    assert cli("install", "--prefix", tmp_path).returncode == 0
    shutil.rmtree(kernels / absent)
    done = cli("uninstall", "--prefix", tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert not list(kernels.iterdir())


def test_installed_tree_can_move(tmp_path, start_kernel):
    moved = tmp_path / "moved tree"
    for part in ("bin", "lib/jupyter-cuda", "share/jupyter/kernels/cuda-c"):
        shutil.copytree(PREFIX / part, moved / part)
    specs = KernelSpecManager(kernel_dirs=[str(moved / "share/jupyter/kernels")])
    kernel = start_kernel(
        CPU, manager=KernelManager(kernel_name="cuda-c", kernel_spec_manager=specs)
    )
    assert os.path.samefile(f"/proc/{kernel.process.pid}/exe", moved / "bin/jupyter-cuda")
    assert kernel.ok(program('puts("moved");')).stdout == "moved\n"


def test_run_passes_stdin_arguments_headers_and_status(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "beside.h").write_text("#define STATUS 7\n")
    body = 'printf("%c %s %d", getchar(), argv[1], X); return STATUS;'
    (tmp_path / "sub" / "a.cu").write_text(program(body, '#include "beside.h"'))
    done = cli("run", "-DX=3", "sub/a.cu", "--", "arg", env=CPU, cwd=tmp_path, input="q")
    assert (done.stdout, done.returncode) == ("q arg 3", 7)
    assert "ExitStatus" in done.stderr


def test_run_names_the_file_in_errors(tmp_path):
    (tmp_path / "a.cu").write_text(program("oops;"))
    done = cli("run", "a.cu", env=CPU, cwd=tmp_path)
    assert done.returncode == 1 and "a.cu:4:" in done.stderr


def test_without_nvcc_the_kernel_starts_and_says_why(start_kernel):
    kernel = start_kernel({"JUPYTER_CUDA_NVCC": "/nowhere/nvcc"})
    assert "/nowhere/nvcc" in kernel.ok("%device").displays
    cell = kernel.fails("CompileError", "%%cu --device gpu\n" + program(""))
    assert "needs nvcc" in cell.traceback and "/nowhere/nvcc" in cell.traceback


@pytest.mark.parametrize(
    ("variable", "value", "location"),
    [
        ("JUPYTER_CUDA_NVCC", "kit/bin/nvcc", "kit/bin/nvcc"),
        ("JUPYTER_CUDA_NVCC", "kit", "kit/bin/nvcc"),
        ("PATH", "kit/bin", "kit/bin/nvcc"),
        ("CUDA_HOME", "kit", "kit/bin/nvcc"),
        ("CONDA_PREFIX", "env", "env/bin/nvcc"),
        ("VIRTUAL_ENV", "env", "env/lib/python3.12/site-packages/nvidia/cu13/bin/nvcc"),
    ],
)
def test_nvcc_is_found(tmp_path, variable, value, location):
    nvcc = fake_nvcc(tmp_path / location)
    nothing = dict.fromkeys(["PATH", "CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV"], "")
    done = cli("doctor", env=nothing | {variable: str(tmp_path / value)})
    assert f"CUDA 13.1.7, {nvcc}" in done.stdout


@pytest.mark.parametrize(
    ("driver", "problem", "device"),
    [
        ({"version": 13010}, None, "GPU 0"),
        ({"version": 12040}, "newer than the driver (CUDA 12.4), so nothing", "driver is too old"),
        ({"version": 13000}, "only code built for the GPU's own arch", "GPU 0"),
        ({"version": 13010, "arch": 61}, "Install a CUDA 12", "too old for CUDA 13.1"),
        ({"version": 13010, "count": 0}, "CUDA_ERROR_NO_DEVICE", "finds no GPU"),
    ],
)
def test_doctor_names_each_mismatch(tmp_path, driver, problem, device):
    env = fake_driver(tmp_path, **driver) | {"JUPYTER_CUDA_NVCC": str(fake_nvcc(tmp_path / "nvcc"))}
    done = cli("doctor", env=env)
    # The trial fails on the pretend GPU, and only there.
    assert done.returncode == 1
    assert done.stdout.count("Problem:") == bool(problem) + (device == "GPU 0")
    assert problem in done.stdout if problem else "Pretend GPU, sm_86" in done.stdout
    assert device in done.stdout.split("Device:")[1]


def test_gcc_too_new_is_named_and_an_older_one_is_taken(tmp_path):
    fake_nvcc(tmp_path / "bin" / "nvcc")
    (tmp_path / "include" / "crt").mkdir(parents=True)
    (tmp_path / "include" / "crt" / "host_config.h").write_text("#if __GNUC__ > 30\n")
    script(tmp_path / "bin" / "g++", "echo 31")
    env = {"PATH": str(tmp_path / "bin"), "CXX": ""}
    assert "gcc 31 is too new for this nvcc" in cli("doctor", env=env).stdout
    older = script(tmp_path / "bin" / "g++-29", "echo 29")
    report = cli("doctor", env=env).stdout
    assert f"which uses {older}" in report and "gcc 31 is too new" not in report
