"""CUDA cells in a Python notebook: `%load_ext jupyter_cuda`, then `%%cu`.

Everything is built and run by the CUDA C kernel, of which this is only a client.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from jupyter_cuda.extension import Extension
from jupyter_cuda.relay import CellError

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__all__ = ["CellError", "load_ipython_extension", "unload_ipython_extension"]

_loaded: dict[InteractiveShell, Extension] = {}


def load_ipython_extension(shell: InteractiveShell) -> None:
    unload_ipython_extension(shell)
    _loaded[shell] = Extension(shell)


def unload_ipython_extension(shell: InteractiveShell) -> None:
    if shell in _loaded:
        _loaded.pop(shell).unload()
