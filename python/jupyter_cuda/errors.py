"""What a failed CUDA cell or call raises. The names are the kernel's, as in docs/results.md."""

from __future__ import annotations

from typing import Any


class CellError(Exception):
    """CUDA code failed to build or to run."""


class CompileError(CellError):
    """It did not build."""


class CudaError(CellError):
    """A CUDA call or a launch failed, or a kernel faulted."""


class CheckError(CellError):
    """A check found a bug, such as an overrun or a race."""


class Crash(CellError):
    """Host code died of a signal."""


class ExitStatus(CellError):
    """Host code called exit()."""


class OutputLimit(CellError):
    """It printed more than a cell may."""


class Timeout(CellError):
    """It ran for longer than --timeout allows."""


class UsageError(CellError):
    """A magic, an option or a setting is wrong."""


KINDS: dict[str, type[BaseException]] = {
    kind.__name__: kind for kind in (*CellError.__subclasses__(), KeyboardInterrupt)
}
for _kind in (CellError, *CellError.__subclasses__()):
    _kind.__module__ = "jupyter_cuda"


def error_of_call(reply: dict[str, Any]) -> BaseException:
    """Python's own traceback shows the call, and its text is the kernel's whole report."""
    report = "\n".join(reply["traceback"])
    return KINDS.get(reply["ename"], CellError)(report.partition(":")[2].lstrip())


def error_of_cell(reply: dict[str, Any]) -> BaseException:
    base = KINDS.get(reply["ename"], CellError)
    return without_frames(base(reply["evalue"]), reply["traceback"])


def without_frames(error: BaseException, lines: list[str]) -> BaseException:
    """Has IPython show those lines in place of a traceback."""
    error._render_traceback_ = lambda: lines  # type: ignore[attr-defined]
    return error


def drop_our_frames(error: BaseException) -> None:
    """They would only bury the caller's. A bare `raise` then adds none."""
    error.__traceback__ = None
    error.__suppress_context__ = True
