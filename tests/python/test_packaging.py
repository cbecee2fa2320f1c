"""Each way of installing gives a kernel that works, in a clean place outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from client import CPU, PREFIX, TESTS, cli, program
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from servers import need_modules

ROOT = TESTS.parent.resolve()
CLEAN = {
    name: value for name, value in os.environ.items() if not name.startswith(("JUPYTER", "MAKE"))
} | {"CFLAGS": "-O0"}
SQUARES = program(
    "float *y; cudaMallocManaged(&y, 16); k<<<1, 4>>>(y); cudaDeviceSynchronize();\n"
    'printf("%g", y[3]); nb_image(y, 2, 2);',
    "#include <notebook.h>\n"
    "__global__ void k(float *y) { y[threadIdx.x] = threadIdx.x * threadIdx.x; }",
)


def run(*command, env=None, **options):
    done = subprocess.run(
        command, env=CLEAN | (env or {}), capture_output=True, text=True, check=False, **options
    )
    assert done.returncode == 0, (done.stdout + done.stderr)[-5000:]
    return done.stdout


def pip(*words, **options):
    return run(sys.executable, "-m", "pip", *words, **options)


@pytest.fixture
def heavy():
    """These fetch from the package index and build from scratch, so a plain run leaves them out."""
    need_modules("auditwheel")


@pytest.fixture
def environment(tmp_path, heavy):
    folder = tmp_path / "an environment"
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    return folder


def install(environment, *what):
    pip("--python", environment / "bin/python", "install", "--no-compile", *what, cwd=environment)


def check_kernel(prefix, start_kernel):
    specs = KernelSpecManager(kernel_dirs=[str(prefix / "share/jupyter/kernels")])
    assert specs.get_kernel_spec("cuda-c-live").env == {"JUPYTER_CUDA_LIVE": "on"}
    manager = KernelManager(kernel_name="cuda-c", kernel_spec_manager=specs)
    kernel = start_kernel(CPU, manager=manager)
    assert os.path.samefile(f"/proc/{kernel.process.pid}/exe", prefix / "bin/jupyter-cuda")
    cell = kernel.ok(SQUARES)
    assert cell.stdout == "9" and "image/png" in cell.contents("display_data")[-1]["data"]
    assert (prefix / "share/man/man1/jupyter-cuda.1").is_file()
    return kernel


@pytest.mark.slow
def test_pip_installs_the_folder(environment, start_kernel):
    install(environment, ROOT)
    listed = run(environment / "bin/jupyter", "kernelspec", "list", cwd=environment)
    assert {"cuda-c", "cuda-c-live"} <= set(listed.split())
    find = "import jupyter_cuda.kernel as k; print(k.find_program())"
    found = run(environment / "bin/python", "-c", find, cwd=environment)
    assert found.strip() == str(environment / "bin/jupyter-cuda")
    check_kernel(environment, start_kernel)
    need_modules("papermill")
    translate = "import papermill.translators as t; print(t.translate_parameters('cuda-c', '', %r))"
    (packages,) = environment.glob("lib/python*/site-packages")
    cell = run(sys.executable, "-c", translate % {"N": 8}, env={"PYTHONPATH": str(packages)})
    assert "constexpr int N = {8};" in cell

    pip("--python", environment / "bin/python", "uninstall", "--yes", "jupyter-cuda")
    left = [file for file in environment.rglob("*") if "cuda" in str(file.relative_to(environment))]
    assert not [file for file in left if file.is_file()]


@pytest.mark.slow
def test_a_wheel_built_from_git_carries_its_libraries(environment, tmp_path, start_kernel):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    pip("wheel", "--no-deps", "--no-cache-dir", f"git+file://{ROOT}", cwd=tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    version = cli("--version").stdout.split()[1]
    assert wheel.name.startswith(f"jupyter_cuda-{version}-py3-none-manylinux_")
    install(environment, "--no-deps", wheel)

    kernel = check_kernel(environment, start_kernel)
    loaded = Path(f"/proc/{kernel.process.pid}/maps").read_text()
    loaded += run("ldd", environment / "lib/jupyter-cuda/draw")
    for library in ("libzmq", "libjansson", "libcrypto", "libpng"):
        lines = [line for line in loaded.splitlines() if library in line]
        assert lines and all(str(environment) in line for line in lines), library


@pytest.mark.slow
def test_the_tarball_installs_without_python_or_autotools(heavy, tmp_path, start_kernel):
    build = Path(os.environ.get("JUPYTER_CUDA_TEST_BUILD") or pytest.skip("needs make check"))
    run("make", "dist", f"distdir={tmp_path.name}", cwd=build)
    shutil.move(build / f"{tmp_path.name}.tar.gz", tmp_path / "source.tar.gz")
    run("tar", "xf", "source.tar.gz", "--strip-components=1", cwd=tmp_path)

    tools = tmp_path / "tools"
    tools.mkdir()
    for tool in {
        tool.name: tool for bin in ("/bin", "/usr/bin") for tool in Path(bin).iterdir()
    }.values():
        if not tool.name.startswith(("python", "pip", "auto", "aclocal")):
            (tools / tool.name).symlink_to(tool)
    options = {"cwd": tmp_path, "env": {"PATH": str(tools)}}
    run("./configure", f"--prefix={tmp_path}/prefix", **options)
    run("make", f"-j{os.cpu_count()}", "install", **options)
    check_kernel(tmp_path / "prefix", start_kernel)


@pytest.mark.slow
def test_pip_names_the_missing_system_packages(environment):
    done = subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT],
        env=CLEAN | {"PKG_CONFIG_LIBDIR": "/nowhere", "PKG_CONFIG_PATH": ""},
        cwd=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert "missing: libzmq, jansson, libcrypto, libpng" in done.stderr
    assert "apt-get install" in done.stderr and "Traceback" not in done.stderr


def test_the_man_page_has_every_command_and_option(cpu_kernel):
    page = (PREFIX / "share/man/man1/jupyter-cuda.1").read_text().replace("\\-", "-")
    commands = re.findall(r"^  jupyter-cuda (\w+)", cli("--help").stdout, re.M)
    options = re.findall(r"^  (-[\w-]+)", cpu_kernel.ok("%help %%cu").displays, re.M)
    assert len(commands) >= 5 and len(options) >= 10
    assert [name for name in commands if f"\n.B {name}\n" not in page] == []
    assert [name for name in options if name not in page] == []
