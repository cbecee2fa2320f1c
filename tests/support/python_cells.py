"""What the tests of Python cells, and of calls from Python, have in common."""

import functools
import re
import subprocess
import sys

IMPORTS = "%%py\nimport ctypes, numpy as np, jupyter_cuda\nfrom jupyter_cuda import cu, load\n"
ADD = """// Adds a to b.
__global__ void add(const float *a, float *b, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) b[i] += a[i];
}"""
SOLVE = """extern "C" void solve(const float *a, float *b, int n) {
    add<<<(n + 255) / 256, 256>>>(a, b, n);
    cudaDeviceSynchronize();
}"""


def py(kernel, code):
    """The result of a Python cell that succeeds."""
    return kernel.ok("%%py\n" + code).result


def raised(kernel, ename, code):
    """The text of the exception that a Python cell ends with."""
    return kernel.fails(ename, "%%py\n" + code).reply["evalue"]


def plain(text):
    return re.sub(r"\x1b\[[\d;]*m", "", text)


@functools.cache
def python_with(*modules):
    """This Python, or else the system's, whose PyTorch scripts/test --all installs."""
    check = f"import importlib.util as u; assert all(map(u.find_spec, {modules!r}))"
    for python in (sys.executable, "/usr/bin/python3"):
        if subprocess.run([python, "-c", check], capture_output=True, check=False).returncode == 0:
            return python
    return None
