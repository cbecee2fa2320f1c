"""Where code that our nvcc built leaves its reports when it runs inside Python, or below it.

Python is busy in that very call, so it could not answer a socket. The file has no name, so that
not even a SIGKILL leaves it behind.
"""

from __future__ import annotations

import contextlib
import os
import tempfile
import time
from collections.abc import Iterator

VARIABLE = "JUPYTER_CUDA_EVENT_FILE"


def path_of(descriptor: int) -> str:
    return f"/proc/{os.getpid()}/fd/{descriptor}"


class EventFile:
    def __init__(self) -> None:
        self._descriptor = self._new_round()
        os.environ[VARIABLE] = path_of(self._descriptor)

    def _new_round(self) -> int:
        """The number tells a library that is still loaded to report its failures anew."""
        with tempfile.TemporaryFile(buffering=0) as file:
            self._empty_size = file.write(b"jupyter-cuda round %d\n" % time.monotonic_ns())
            return os.dup(file.fileno())

    def has_events(self) -> bool:
        return os.fstat(self._descriptor).st_size > self._empty_size

    @contextlib.contextmanager
    def take(self) -> Iterator[str]:
        """Yields the path of the events so far. Later ones go to a new file, at the old path."""
        taken, fresh = os.dup(self._descriptor), self._new_round()
        os.dup2(fresh, self._descriptor, inheritable=False)
        os.close(fresh)
        try:
            yield path_of(taken)
        finally:
            os.close(taken)

    def close(self) -> None:
        os.environ.pop(VARIABLE, None)
        os.close(self._descriptor)
