"""A machine that seems to have a GPU, for what modes do before anything runs on it."""

import os
import shutil
from pathlib import Path

import pytest
from client import NVCC
from fake_driver import fake_driver


@pytest.fixture
def stand_in_gpu(start_kernel, tmp_path):
    """A kernel that believes in a GPU, and takes NVIDIA's tools from its own folder."""
    nvcc = shutil.which("nvcc")
    if not nvcc or any(
        shutil.which(tool, path=f"{Path(nvcc).resolve().parent}:{os.environ['PATH']}")
        for tool in ("compute-sanitizer", "ncu", "nsys")
    ):
        pytest.skip("needs nvcc without the real tools")
    driver = fake_driver(tmp_path, 99000, arch=90)
    path = f"{tmp_path}:{os.environ['PATH']}"
    # With the older Thrust, there is something that the CPU device cannot check.
    return start_kernel(NVCC | driver | {"PATH": path, "JUPYTER_CUDA_CCCL": "none"})
