"""Fixtures for the black-box tests. `make check` installs the tree that they run."""

import fcntl
import os
import sys
import sysconfig

import pytest
from client import CPU, NVCC, PREFIX, WAYS, Kernel
from machine import has_driver, has_gpu, has_nvcc
from whole_notebooks import run_once

for name in [name for name in os.environ if name.startswith("JUPYTER_CUDA_")]:
    if not name.startswith("JUPYTER_CUDA_TEST_"):
        del os.environ[name]
# The tests' environment need not be active.
os.environ["JUPYTER_CUDA_CCCL"] = sysconfig.get_path("platlib") + "/cuda/cccl/headers/include"
os.environ["JUPYTER_PATH"] = str(PREFIX / "share" / "jupyter")
os.environ["JUPYTER_PLATFORM_DIRS"] = "1"
os.environ["OMPI_ALLOW_RUN_AS_ROOT"] = os.environ["OMPI_ALLOW_RUN_AS_ROOT_CONFIRM"] = "1"
# A library that is preloaded into a compiler passes through the instrumented reaper on its way.
os.environ["ASAN_OPTIONS"] = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not has_gpu():
        pytest.skip("needs a GPU")
    if item.get_closest_marker("no_gpu") and has_driver():
        pytest.skip("needs a machine without a GPU driver")
    if item.get_closest_marker("nvcc") and not has_nvcc():
        pytest.skip("needs nvcc")


@pytest.fixture(autouse=True)
def turn_on_the_gpu(request):
    """Tests marked `gpu(alone=True)` wait until no other has it: a fault ends ncu's launch too."""
    marker = request.node.get_closest_marker("gpu")
    if not marker:
        yield
        return
    lock = os.open(PREFIX, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX if marker.kwargs.get("alone") else fcntl.LOCK_SH)
    yield
    os.close(lock)


@pytest.fixture
def start_kernel(tmp_path):
    """Starts kernels in an empty folder, with the given environment."""
    started = []

    def start(env=None, folder=tmp_path, **options):
        started.append(Kernel(folder, env, **options))
        return started[-1]

    yield start
    for each in started:
        each.close()


@pytest.fixture
def with_python(monkeypatch, tmp_path_factory):
    """Kernels that start from here on run Python cells in this Python, and not in PATH's."""
    monkeypatch.setenv("JUPYTER_CUDA_PYTHON", sys.executable)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path_factory.getbasetemp() / "ipython"))


@pytest.fixture
def cpu_kernel(start_kernel):
    """On the CPU device, with no toolkit: the quickest to build."""
    return start_kernel(CPU)


@pytest.fixture
def nvcc_kernel(start_kernel):
    """Builds with nvcc and runs the result, whether or not there is a GPU."""
    if not has_nvcc():
        pytest.skip("needs nvcc")
    return start_kernel(NVCC)


@pytest.fixture(
    params=["cpu", *(pytest.param(way, marks=pytest.mark.gpu) for way in ("gpu", "plain"))]
)
def kernel(request, start_kernel):
    """Once on the CPU device, and on the GPU by each build path."""
    return start_kernel(WAYS[request.param])


@pytest.fixture(params=["cpu", pytest.param("nvcc", marks=[pytest.mark.nvcc, pytest.mark.slow])])
def host_kernel(request, start_kernel):
    """Once with each back end, for programs that need no device."""
    return start_kernel(WAYS[request.param])


@pytest.fixture(
    params=[
        "cpu",
        pytest.param("nvcc", marks=pytest.mark.nvcc),
        pytest.param("plain", marks=[pytest.mark.nvcc, pytest.mark.slow]),
    ]
)
def any_kernel(request, start_kernel):
    """As host_kernel, and with plain nvcc too: for each way in which a cell can end."""
    return start_kernel(WAYS[request.param])


@pytest.fixture
def run_notebook(kernel, request, tmp_path_factory):
    """Runs cells that must all succeed. A lesson that is still as released is run only once."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if hasattr(request.config, "workerinput") else own
    way = request.node.callspec.params["kernel"]
    return lambda cells: run_once(kernel, way, [cell.source for cell in cells], shared)
