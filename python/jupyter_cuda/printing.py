"""Brings what C and the GPU print into sys.stdout and sys.stderr, and so under the right cell."""

from __future__ import annotations

import contextlib
import ctypes
import os
import sys
import threading
from collections.abc import Iterator

from jupyter_cuda.memory_file import open_memory_file

_libc = ctypes.CDLL(None)
_one_at_a_time = threading.RLock()


@contextlib.contextmanager
def _diverted(descriptor: int, name: str) -> Iterator[None]:
    stream = getattr(sys, name)
    if stream is getattr(sys, f"__{name}__"):
        stream.flush()
        yield
        return
    saved, file = os.dup(descriptor), open_memory_file("printed")
    try:
        os.dup2(file, descriptor)
        yield
    finally:
        os.dup2(saved, descriptor)
        printed = os.pread(file, os.fstat(file).st_size, 0)
        os.close(saved)
        os.close(file)
        if printed:
            stream.write(printed.decode(errors="replace"))


@contextlib.contextmanager
def collected() -> Iterator[None]:
    with _one_at_a_time, _diverted(2, "stderr"), _diverted(1, "stdout"):
        try:
            yield
        finally:
            _libc.fflush(None)
