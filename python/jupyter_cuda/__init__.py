"""CUDA beside Python: `%load_ext jupyter_cuda` for `%%cu` cells, `cu` and `load()` to call them.

Everything is built by the CUDA C kernel, of which this is a client.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from jupyter_cuda import extension
from jupyter_cuda.errors import (
    CellError,
    CheckError,
    CompileError,
    Crash,
    CudaError,
    ExitStatus,
    OutputLimit,
    Timeout,
    UsageError,
)
from jupyter_cuda.functions import cu, load
from jupyter_cuda.measuring import bench

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__all__ = [
    "CellError",
    "CheckError",
    "CompileError",
    "Crash",
    "CudaError",
    "ExitStatus",
    "OutputLimit",
    "Timeout",
    "UsageError",
    "bench",
    "cu",
    "load",
    "load_ipython_extension",
    "unload_ipython_extension",
]


def load_ipython_extension(shell: InteractiveShell) -> None:
    extension.load(shell)


def unload_ipython_extension(shell: InteractiveShell) -> None:
    extension.unload(shell)
