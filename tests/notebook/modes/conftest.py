"""A machine that seems to have a GPU, for what modes do before anything runs on it."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from client import NVCC

STAND_IN_DRIVER = """
#include <string.h>
int cuGetErrorName(int code, const char **name) { *name = "none"; return 0; }
int cuInit(unsigned flags) { return 0; }
int cuDriverGetVersion(int *version) { *version = 99000; return 0; }
int cuDeviceGetCount(int *count) { *count = 1; return 0; }
int cuDeviceGet(int *device, int index) { *device = 0; return 0; }
int cuDeviceGetName(char *name, int size, int device) { strcpy(name, "Stand-in"); return 0; }
int cuDeviceGetAttribute(int *value, int key, int device) { *value = key == 76 ? 0 : 9; return 0; }
int cuDeviceTotalMem_v2(size_t *bytes, int device) { *bytes = 1 << 30; return 0; }
"""


@pytest.fixture
def stand_in_gpu(start_kernel, tmp_path):
    """A kernel that believes in a GPU, and takes NVIDIA's tools from its own folder."""
    nvcc = shutil.which("nvcc")
    if not nvcc or any(
        shutil.which(tool, path=f"{Path(nvcc).resolve().parent}:{os.environ['PATH']}")
        for tool in ("compute-sanitizer", "ncu", "nsys")
    ):
        pytest.skip("needs nvcc without the real tools")
    command = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "libcuda.so.1"]
    subprocess.run(command, input=STAND_IN_DRIVER, text=True, check=True)
    path = f"{tmp_path}:{os.environ['PATH']}"
    return start_kernel(NVCC | {"LD_LIBRARY_PATH": str(tmp_path), "PATH": path})
