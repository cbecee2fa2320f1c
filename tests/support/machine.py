"""What this machine has. The product is not asked, or a broken probe would skip its own tests."""

import ctypes
import functools
import glob
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

CAPABILITY_MAJOR, CAPABILITY_MINOR = 75, 76


def _output(*command):
    """A question that fails is an error, and never a reason to skip."""
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def _ask_driver():
    def number(function, *arguments):
        value = ctypes.c_int()
        return value.value if function(ctypes.byref(value), *arguments) == 0 else 0

    try:
        cuda = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return {"version": 0, "gpus": []}
    # The toolkit's stub library loads, but has no version.
    version = number(cuda.cuDriverGetVersion)
    count = number(cuda.cuDeviceGetCount) if version and cuda.cuInit(0) == 0 else 0
    gpus = [
        10 * number(cuda.cuDeviceGetAttribute, CAPABILITY_MAJOR, device)
        + number(cuda.cuDeviceGetAttribute, CAPABILITY_MINOR, device)
        for device in (number(cuda.cuDeviceGet, index) for index in range(count))
    ]
    return {"version": version, "gpus": gpus}


def ask_driver():
    """Its CUDA version or 0, and each GPU's arch. Asked apart, so that pytest holds no driver."""
    return json.loads(_output(sys.executable, "-I", __file__))


driver = functools.cache(ask_driver)


@functools.cache
def nvcc():
    """The path of the real file, or None."""
    prefixes = [os.environ.get(name) for name in ("CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX")]
    patterns = [f"{prefix}/bin/nvcc" for prefix in prefixes if prefix]
    if environment := os.environ.get("VIRTUAL_ENV"):
        patterns.append(f"{environment}/lib/python3*/site-packages/nvidia/cu[0-9]*/bin/nvcc")
    patterns += [
        f"{root}/bin/nvcc" for root in ("/usr/local/cuda", "/usr/local/cuda-*", "/opt/cuda*")
    ]
    places = [path for pattern in patterns for path in sorted(glob.glob(pattern), reverse=True)]
    found = next(filter(None, map(shutil.which, ["nvcc", *places])), None)
    return found and Path(found).resolve()


def has_nvcc():
    return nvcc() is not None


def has_driver():
    return driver()["version"] > 0


@functools.cache
def has_gpu():
    """One that can run what this nvcc builds."""
    if not driver()["gpus"] or not has_nvcc():
        return False
    major = int(re.search(r"release (\d+)", _output(nvcc(), "--version"))[1])
    oldest = min(map(int, re.findall(r"sm_(\d+)", _output(nvcc(), "--list-gpu-code"))))
    return driver()["version"] // 1000 >= major and driver()["gpus"][0] >= oldest


if __name__ == "__main__":
    print(json.dumps(_ask_driver()))
