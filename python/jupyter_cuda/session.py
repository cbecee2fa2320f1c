"""This Python's dealings with a CUDA C kernel, which does all the building."""

from __future__ import annotations

import atexit
import enum
import os
import sys
import threading
from typing import Any, Callable

from jupyter_cuda.errors import UsageError, error_of_call, error_of_cell
from jupyter_cuda.kernel import Kernel, Message, find_program
from jupyter_cuda.relay import Channel, Relay

FORKED = (
    "CUDA cannot be used in a forked process, such as a worker of multiprocessing or of a "
    "DataLoader. Use threads, or num_workers=0, or start the workers with spawn and load() in each."
)


def is_sendable(text: str) -> bool:
    """Python keeps the bytes of a name that is not UTF-8 as surrogates, which JSON cannot hold."""
    return not any("\ud800" <= character <= "\udfff" for character in text)


def current_folder() -> str | None:
    try:
        folder = os.getcwd()
    except FileNotFoundError:
        return None
    return folder if is_sendable(folder) else f"/proc/{os.getpid()}/cwd"


class Terminal:
    """Stands in for IPython's display publisher in a script."""

    def publish(self, data: Message, *_metadata: Any, transient: Any = None, **_more: Any) -> None:
        if not transient:
            print(data.get("text/plain", ""), file=sys.stderr)


class Change(enum.IntEnum):
    """Why built code may be out of date. Each includes those before it."""

    FILES = enum.auto()
    NOTEBOOK = enum.auto()
    KERNEL = enum.auto()


listeners: list[Callable[[Change], None]] = []


def announce(change: Change) -> None:
    for listener in listeners:
        listener(change)


class Session:
    def __init__(self, shell: Any = None, channel: Channel | None = None) -> None:
        """Without a channel, it starts a kernel of its own when that is first needed."""
        self._shell = shell
        self._program = None if channel else find_program()
        self._channel = channel
        self._owner = os.getpid()
        self._one_at_a_time = threading.Lock()
        self.environment = dict(os.environ)  # as the kernel has it
        self.has_notebook = shell is not None

    def close(self) -> None:
        if self._channel and self._program and not self._is_inherited():
            self._channel.close()
            self._channel = None
            announce(Change.KERNEL)

    def _is_inherited(self) -> bool:
        return self._owner != os.getpid()

    def note(self, text: str) -> None:
        self._displays().publish({"text/plain": f"Note: {text}"})

    def follow_environment(self) -> None:
        """A change may bring another device, or other flags."""
        if self.environment != os.environ:
            announce(Change.NOTEBOOK)

    def changes(self) -> Message:
        """The folder, and what has changed in the environment since this was last asked."""
        before, self.environment = self.environment, dict(os.environ)
        changed = {
            name: self.environment.get(name)
            for name, value in before.items() ^ self.environment.items()
            if is_sendable(name + self.environment.get(name, value))
        }
        if changed:
            announce(Change.NOTEBOOK)
        return {"folder": current_folder(), "environment": changed}

    def run(self, code: str, cell_id: str | None = None, request: Message | None = None) -> Message:
        """Runs a cell, and returns the reply. IPython shows a failure as the kernel would."""
        try:
            return self._exchange(code, cell_id, request, error_of_cell)
        finally:
            announce(Change.NOTEBOOK)

    def ask(self, **request: Any) -> Message:
        """Returns the answer to a request of docs/internals/python.md."""
        answer: Message = self._exchange("", None, request, error_of_call).get("answer", {})
        return answer

    def _displays(self) -> Any:
        return self._shell.display_pub if self._shell else Terminal()

    def _exchange(
        self,
        code: str,
        cell_id: str | None,
        request: Message | None,
        error_of: Callable[[Message], BaseException],
    ) -> Message:
        if self._is_inherited():
            raise UsageError(FORKED)
        with self._one_at_a_time:
            if not self._channel:
                assert self._program
                self.environment = dict(os.environ)
                self._channel = Kernel(self._program)
            host = self.changes() | ({"request": request} if request else {})
            if self._shell:
                host["count"] = self._shell.displayhook.prompt_count
            relay = Relay(self._channel, self._displays())
            try:
                reply = relay.execute(code, {"cellId": cell_id, "host": host})
            except BaseException:
                # It has died, or is left in the middle of a cell that nobody listens to.
                self.close()
                raise
        if reply["status"] == "error":
            raise error_of(reply)
        if relay.interrupted:
            raise KeyboardInterrupt
        return reply


_current: Session | None = None


def current() -> Session:
    """The notebook's; or else one for load() alone."""
    if not _current:
        use(Session())
    assert _current
    return _current


def use(session: Session | None) -> None:
    global _current  # noqa: PLW0603
    if _current:
        _current.close()
    _current = session
    announce(Change.KERNEL)


atexit.register(use, None)
# So that a child's first call asks the kernel, and is refused.
os.register_at_fork(after_in_child=lambda: announce(Change.KERNEL))
