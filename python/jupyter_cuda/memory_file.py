"""Files that have no name in any folder."""

from __future__ import annotations

import ctypes
import os

LIBC = ctypes.CDLL(None, use_errno=True)
CLOSE_ON_EXEC = 1


def open_memory_file(label: str) -> int:
    """As os.memfd_create, which conda's Python lacks because it is built for an old glibc."""
    file: int = LIBC.memfd_create(label.encode(), CLOSE_ON_EXEC)
    if file < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return file
