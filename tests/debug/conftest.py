import shutil

import pytest
from client import WAYS
from debugging import Debugger
from servers import lacks


@pytest.fixture
def start_debugger(start_kernel):
    def start(way="cpu", env=None):
        if way == "cpu" and not shutil.which("gdb"):
            lacks("gdb")
        return Debugger(start_kernel(WAYS[way] | (env or {})))

    return start


@pytest.fixture(params=["cpu", pytest.param("gpu", marks=pytest.mark.gpu(alone=True))])
def way(request):
    """Several cuda-gdbs on one GPU stall one another."""
    return request.param


@pytest.fixture
def debugger(start_debugger, way):
    return start_debugger(way)


@pytest.fixture
def cpu_debugger(start_debugger):
    return start_debugger()
