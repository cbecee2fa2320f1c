"""The conda environments that `scripts/test --toolchains` has made, each as if it were active."""

import functools
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

FOLDER = os.environ.get("JUPYTER_CUDA_TEST_TOOLCHAINS")
collect_ignore_glob = [] if FOLDER else ["test_*.py"]


@functools.cache
def activated(name):
    """Activation sets more than PATH: CXX, and a -ccbin in NVCC_PREPEND_FLAGS."""
    show = [sys.executable, "-c", "import json, os; print(json.dumps(dict(os.environ)))"]
    command = [os.environ["JUPYTER_CUDA_TEST_CONDA"], "run", "--prefix", Path(FOLDER, name), *show]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return json.loads(output.strip().splitlines()[-1])


@pytest.fixture
def toolchain(request):
    """The environment of the toolchain that the test's parameter names."""
    return activated(request.param)
