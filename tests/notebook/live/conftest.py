import pytest
from client import WAYS

LIVE = {"JUPYTER_CUDA_LIVE": "on"}


@pytest.fixture(params=["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def live(request, start_kernel):
    """A live notebook on each device."""
    return start_kernel(WAYS[request.param] | LIVE)


@pytest.fixture
def live_cpu(start_kernel):
    return start_kernel(WAYS["cpu"] | LIVE)


@pytest.fixture
def live_gpu(start_kernel):
    return start_kernel(WAYS["gpu"] | LIVE)


@pytest.fixture(
    params=[
        "cpu",
        pytest.param("nvcc", marks=[pytest.mark.nvcc, pytest.mark.slow]),
        pytest.param("plain", marks=pytest.mark.gpu),
    ]
)
def live_host(request, start_kernel):
    """With each compiler, for cells that need no device."""
    return start_kernel(WAYS[request.param] | LIVE)
