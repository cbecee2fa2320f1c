import shutil

import pytest
from client import CPU, WAYS
from servers import lacks
from slurm import running_slurm


@pytest.fixture(scope="session")
def slurm(tmp_path_factory):
    with running_slurm(tmp_path_factory.mktemp("slurm")) as cluster:
        yield cluster


@pytest.fixture
def login_kernel(start_kernel, slurm):
    """On the CPU device, and with a temporary folder that the nodes do not have."""
    return start_kernel(CPU | slurm.env)


@pytest.fixture
def mpi():
    if not shutil.which("mpirun"):
        lacks("mpirun")


@pytest.fixture
def start_mpi_kernel(mpi, start_kernel):
    def start(way):
        kernel = start_kernel(WAYS[way])
        kernel.ok("%launcher mpirun --oversubscribe -np 3")
        return kernel

    return start


@pytest.fixture(params=["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def way(request):
    return request.param


@pytest.fixture
def mpi_kernel(start_mpi_kernel, way):
    return start_mpi_kernel(way)
