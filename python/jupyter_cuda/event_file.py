"""Where a library that our nvcc built leaves its reports when it runs inside Python.

Python is busy in that very call, so it could not answer a socket. The file has no name, so that not
even a SIGKILL leaves it behind. The library's side is described in runtime/common/event_kinds.h.
"""

from __future__ import annotations

import contextlib
import os
import shutil
import tempfile
import time
from collections.abc import Iterator

VARIABLE = "JUPYTER_CUDA_EVENT_FILE"
FIRST_LINE = b"jupyter-cuda cell %020d\n"


class EventFile:
    def __init__(self) -> None:
        # Its position is that of the first event not yet taken.
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._file.seek(self._begin_cell())
        self._appender = os.open(f"/proc/self/fd/{self._file.fileno()}", os.O_RDWR | os.O_APPEND)
        os.environ[VARIABLE] = str(self._appender)

    def _begin_cell(self) -> int:
        """A new number tells a library that is still loaded to report its failures anew."""
        return os.pwrite(self._file.fileno(), FIRST_LINE % time.monotonic_ns(), 0)

    def has_events(self) -> bool:
        return os.fstat(self._appender).st_size > self._file.tell()

    @contextlib.contextmanager
    def take(self) -> Iterator[str]:
        """Yields the path of a file with the events since the last time."""
        with tempfile.TemporaryFile(buffering=0) as taken:
            self._begin_cell()
            shutil.copyfileobj(self._file, taken)
            yield f"/proc/{os.getpid()}/fd/{taken.fileno()}"

    def close(self) -> None:
        os.environ.pop(VARIABLE, None)
        # Without its first line, forked children stop using it too.
        self._file.truncate(0)
        self._file.close()
        os.close(self._appender)
