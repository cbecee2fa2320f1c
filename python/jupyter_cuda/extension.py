"""Gives an IPython shell the kernel's magics, and takes them away again."""

from __future__ import annotations

import contextlib
import io
import subprocess
from typing import Any, Callable

from jupyter_cuda import faults, session
from jupyter_cuda.commands import concerns_cuda
from jupyter_cuda.errors import CellError, without_frames
from jupyter_cuda.event_file import EventFile
from jupyter_cuda.kernel import Message
from jupyter_cuda.session import Session

# From the name here to the kernel's. They differ where IPython has a magic of that name.
MAGICS = {
    name: name
    for name in (
        *("%%cu", "%%cpp", "%arch", "%device", "%flags", "%errors", "%forget", "%export", "%help"),
        *("%live", "%replay", "%launcher"),
        *("%%cuda", "%%cuda_run", "%%cuda_group_save", "%%cuda_group_run", "%%cuda_group_delete"),
        *("%cuda_group_run", "%cuda_group_delete"),
    )
} | {"%cuda_who": "%who", "%cuda_reset": "%reset"}
SCRIPT_MAGICS = ("bash", "sh", "shell")


def colab_cell_id(shell: Any) -> str | None:
    """Colab names the cell in a part of the request that ipykernel does not pass on."""
    found = getattr(shell, "parent_header", None)
    for key in ("metadata", "colab", "cell_id"):
        found = found.get(key) if isinstance(found, dict) else None
    return found if isinstance(found, str) else None


class Extension:
    def __init__(self, shell: Any, kernel: Session, is_guest: bool) -> None:
        self._shell = shell
        self._session = kernel
        self.is_guest = is_guest
        self._magic_cell_id: str | None = None
        self._undo = contextlib.ExitStack()

        for name, kernel_name in MAGICS.items():
            kind = "cell" if name.startswith("%%") else "line"
            self._register(kind, name.lstrip("%"), self._forwarder(kernel_name))
        for name in SCRIPT_MAGICS:
            if usual := shell.find_cell_magic(name):
                self._register("cell", name, self._script_magic(name, usual))
        self._usual_system = shell.system
        shell.system = self._system
        self._undo.callback(setattr, shell, "system", self._usual_system)
        shell.events.register("pre_run_cell", self._note_cell)
        self._undo.callback(shell.events.unregister, "pre_run_cell", self._note_cell)
        self._events = EventFile()
        self._undo.callback(self._events.close)
        shell.events.register("post_run_cell", self._judge_cell)
        self._undo.callback(shell.events.unregister, "post_run_cell", self._judge_cell)
        session.use(kernel)
        self._undo.callback(session.use, None)
        if is_guest:
            shell.getoutput = self._output_of
            # The descriptor that it names means nothing to the kernel.
            kernel.changes()

    def unload(self) -> None:
        self._judge_cell(None)
        self._undo.close()

    def _register(self, kind: str, name: str, function: Callable[..., Any]) -> None:
        table = self._shell.magics_manager.magics[kind]
        if name in table:
            self._undo.callback(table.__setitem__, name, table[name])
        else:
            self._undo.callback(table.pop, name, None)
        self._shell.register_magic_function(function, kind, name)

    def _forwarder(self, name: str) -> Callable[..., None]:
        # IPython has expanded $var in the line by now, and leaves the body alone.
        def magic(line: str, cell: str = "") -> None:
            self._run(f"{name} {line}\n{cell}")

        magic.__doc__ = f"The CUDA C kernel's {name}. `%help {name}` explains it."
        return magic

    def _script_magic(self, name: str, usual: Callable[..., Any]) -> Callable[..., Any]:
        def magic(line: str, cell: str) -> Any:
            # Options such as --bg and --out are IPython's own.
            if line.strip() or not concerns_cuda(cell):
                return usual(line, cell)
            self._run(f"%%{name}\n{cell}")
            return None

        magic.__doc__ = usual.__doc__
        return magic

    def _run_command(self, command: str) -> int:
        self._shell.user_ns["_exit_code"] = 1
        # An expanded variable may have brought line breaks, at which a ! line would end.
        reply = self._run(f"%%bash\n{command}" if "\n" in command else f"!{command}")
        self._shell.user_ns["_exit_code"] = reply.get("exit_status", 0)
        return int(self._shell.user_ns["_exit_code"])

    def _output_of(self, command: str, split: bool = True, depth: int = 0) -> Any:
        """For `lines = !command`."""
        from IPython.utils.text import LSString, SList  # noqa: PLC0415

        command, output = self._shell.var_expand(command, depth=depth + 1), io.StringIO()
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            self._run_command(command)
        return SList(output.getvalue().splitlines()) if split else LSString(output.getvalue())

    def _system(self, command: str) -> Any:
        command = self._shell.var_expand(command, depth=1)
        if self.is_guest or concerns_cuda(command):
            status = self._run_command(command)
            if status and getattr(self._shell, "system_raise_on_error", False):
                raise subprocess.CalledProcessError(status, command)
            return None
        # From here IPython would look for variables in this frame, and not in the user's.
        self._shell.var_expand = lambda text, *_arguments, **_options: text
        try:
            return self._usual_system(command)
        finally:
            del self._shell.var_expand

    def _note_cell(self, info: Any) -> None:
        """A cell that is run again replaces its definitions, but Python code may run many."""
        is_magic = info.raw_cell.lstrip().startswith("%%")
        cell_id = getattr(info, "cell_id", None) or colab_cell_id(self._shell)
        self._magic_cell_id = cell_id if is_magic else None
        session.announce(session.Change.FILES)
        self._session.follow_environment()

    def _judge_cell(self, result: Any) -> None:
        """Fails a Python cell for what went wrong in the CUDA code that it called."""
        try:
            if self._events.has_events():
                with self._events.take() as path:
                    self._session.run(
                        "", request={"task": "judge", "events": path, "is_cell": True}
                    )
            faults.settle()
        except (CellError, KeyboardInterrupt) as error:
            if not hasattr(error, "_render_traceback_"):
                without_frames(error, f"{type(error).__name__}: {error}".split("\n"))
            self._shell.showtraceback()
            if result is not None and result.success:
                result.error_in_exec = error

    def _run(self, code: str) -> Message:
        return self._session.run(code, self._magic_cell_id)


_loaded: dict[Any, Extension] = {}


def load(shell: Any, host: Session | None = None) -> None:
    """`host` is the CUDA C kernel whose Python cells this shell runs, if there is one."""
    unload(shell)
    if shell not in _loaded:
        _loaded[shell] = Extension(shell, host or Session(shell), is_guest=host is not None)


def unload(shell: Any) -> None:
    if shell in _loaded and not _loaded[shell].is_guest:
        _loaded.pop(shell).unload()
