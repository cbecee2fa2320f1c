"""Notebooks that have imported `cu`."""

import pytest
from client import WAYS
from python_cells import IMPORTS


@pytest.fixture
def start_mixed(with_python, start_kernel):
    def start(env):
        kernel = start_kernel(env)
        kernel.ok(IMPORTS)
        return kernel

    return start


@pytest.fixture(
    params=["cpu", *(pytest.param(way, marks=pytest.mark.gpu) for way in ("gpu", "plain"))]
)
def mixed(request, start_mixed):
    kernel = start_mixed(WAYS[request.param])
    kernel.is_on_gpu = request.param != "cpu"
    return kernel
