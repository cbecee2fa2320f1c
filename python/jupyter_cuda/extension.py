"""Gives an IPython shell the kernel's magics, and takes them away again."""

from __future__ import annotations

import atexit
import contextlib
import os
import subprocess
import threading
from typing import Any, Callable

from jupyter_cuda.commands import concerns_cuda
from jupyter_cuda.event_file import EventFile
from jupyter_cuda.kernel import Kernel, Message, find_program
from jupyter_cuda.relay import CellError, Relay, error_of

# From the name here to the kernel's. They differ where IPython has a magic of that name.
MAGICS = {
    name: name
    for name in (
        *("%%cu", "%%cpp", "%arch", "%device", "%flags", "%errors", "%forget", "%export", "%help"),
        *("%live", "%replay"),
        *("%%cuda", "%%cuda_run", "%%cuda_group_save", "%%cuda_group_run", "%%cuda_group_delete"),
        *("%cuda_group_run", "%cuda_group_delete"),
    )
} | {"%cuda_who": "%who", "%cuda_reset": "%reset"}
SCRIPT_MAGICS = ("bash", "sh", "shell")


def is_sendable(text: str) -> bool:
    """Python keeps the bytes of a name that is not UTF-8 as surrogates, which JSON cannot hold."""
    return not any("\ud800" <= character <= "\udfff" for character in text)


def current_folder() -> str | None:
    try:
        folder = os.getcwd()
    except FileNotFoundError:
        return None
    return folder if is_sendable(folder) else f"/proc/{os.getpid()}/cwd"


def colab_cell_id(shell: Any) -> str | None:
    """Colab names the cell in a part of the request that ipykernel does not pass on."""
    found = getattr(shell, "parent_header", None)
    for key in ("metadata", "colab", "cell_id"):
        found = found.get(key) if isinstance(found, dict) else None
    return found if isinstance(found, str) else None


class Extension:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._program = find_program()
        self._kernel: Kernel | None = None
        self._environment: dict[str, str] = {}
        self._magic_cell_id: str | None = None
        self._one_at_a_time = threading.Lock()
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
        atexit.register(self.close)
        self._undo.callback(atexit.unregister, self.close)

    def unload(self) -> None:
        self._judge_cell(None)
        self.close()

    def close(self) -> None:
        self._undo.close()
        if self._kernel:
            self._kernel.close()
            self._kernel = None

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

    def _system(self, command: str) -> Any:
        command = self._shell.var_expand(command, depth=1)
        if concerns_cuda(command):
            self._shell.user_ns["_exit_code"] = 1
            # An expanded variable may have brought line breaks, at which a ! line would end.
            reply = self._run(f"%%bash\n{command}" if "\n" in command else f"!{command}")
            status = self._shell.user_ns["_exit_code"] = reply.get("exit_status", 0)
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

    def _judge_cell(self, result: Any) -> None:
        """Fails a Python cell for what went wrong in the CUDA code that it called."""
        if not self._events.has_events():
            return
        try:
            with self._events.take() as path:
                self._run("", events=path)
        except CellError as error:
            self._shell.showtraceback()
            if result is not None and result.success:
                result.error_in_exec = error

    def _environment_changes(self) -> dict[str, str | None]:
        before, self._environment = self._environment, dict(os.environ)
        return {
            name: self._environment.get(name)
            for name, value in before.items() ^ self._environment.items()
            if is_sendable(name + self._environment.get(name, value))
        }

    def _run(self, code: str, events: str | None = None) -> Message:
        with self._one_at_a_time:
            if not self._kernel:
                self._environment = dict(os.environ)
                self._kernel = Kernel(self._program)
            host = {
                "count": self._shell.displayhook.prompt_count,
                "folder": current_folder(),
                "environment": self._environment_changes(),
                "events": events,
            }
            relay = Relay(self._kernel, self._shell.display_pub)
            try:
                reply = relay.execute(code, {"cellId": self._magic_cell_id, "host": host})
            except BaseException:
                # It has died, or is left in the middle of a cell that nobody listens to.
                self._kernel.close()
                self._kernel = None
                raise
        if reply["status"] == "error":
            raise error_of(reply)
        if relay.interrupted:
            raise KeyboardInterrupt
        return reply
