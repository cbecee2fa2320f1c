"""The lasting IPython of a CUDA C notebook: starts it, and answers the kernel's questions.

src/notebook/python/guest.c is the other side.
"""

from __future__ import annotations

import contextlib
import json
import os
import re
import sys
import warnings
from typing import Any

from jupyter_cuda import extension, grammar, session
from jupyter_cuda.kernel import Message
from jupyter_cuda.link import Link

SETTINGS = (
    # The kernel's reaper sees to our end, and the kernel reads our descriptors itself.
    "--IPKernelApp.parent_handle=0",
    "--IPKernelApp.capture_fd_output=False",
    # A cell may be several requests, with one number.
    "--HistoryManager.enabled=False",
)
LARGEST_MESSAGE = 1 << 20
FIELD = re.compile(r"\$\$\w|\$\{|(?P<dollar>\$)(?P<name>[A-Za-z_]\w*(\.\w+)*)|\{(?P<code>[^{}]+)\}")


class Guest:
    """Each public method is a question, and returns what JSON can hold."""

    def __init__(self, shell: Any, link: Link) -> None:
        self._shell = shell
        self._session = session.Session(shell, link)
        self._overridden: dict[str, str | None] | None = None
        self._revision = 0
        extension.load(shell, self._session)

    def follow(self, host: Message, revision: int) -> Message:
        """Takes over what the kernel has changed, and so leaves ipykernel's own variables."""
        theirs, ours = host["environment"], self._session.environment
        differing = {name: theirs.get(name) for name, _ in theirs.items() ^ ours.items()}
        if self._overridden is None:
            self._overridden = differing
        for name, value in differing.items() - self._overridden.items():
            self._overridden.pop(name, None)
            for environment in (os.environ, ours):
                if value is None:
                    environment.pop(name, None)
                else:
                    environment[name] = value
        with contextlib.suppress(OSError):
            os.chdir(f"/proc/{host['process']}/cwd")
        if revision != self._revision:
            session.announce(session.Change.NOTEBOOK)
        self._revision = revision
        return {}

    def begin_cell(self, host: Message, revision: int, count: int) -> Message:
        self._shell.execution_count = count
        return self.follow(host, revision)

    def end_cell(self) -> Message:
        return self._session.changes()

    def tell(self, code: str, cuda_names: list[str]) -> Message:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return grammar.tell(code, cuda_names, self._shell.user_ns)

    def among(self, names: list[str]) -> Message:
        """Those that are the user's variables, or magics."""

        def has(name: str) -> bool:
            if not name.startswith("%"):
                return name in self._shell.user_ns and name not in self._shell.user_ns_hidden
            kind = "cell" if name.startswith("%%") else "line"
            return self._shell.find_magic(name.lstrip("%"), kind) is not None

        return {"names": list(filter(has, names))}

    def expand(self, line: str) -> Message:
        return {"line": expand_fields(line, self._shell.user_ns)}


def expand_fields(line: str, variables: dict[str, Any]) -> str:
    """As IPython does, but field by field: what is not Python's variable is the shell's."""
    from IPython.utils.text import DollarFormatter  # noqa: PLC0415

    def value_of(field: re.Match[str]) -> str:
        first = re.match(r"\w*", field["name"] or field["code"] or "")
        is_quoted = field["dollar"] and line.count("'", 0, field.start()) % 2
        if first and first[0] in variables and not is_quoted:
            with contextlib.suppress(Exception):
                return str(DollarFormatter().vformat(field[0], (), dict(variables)))
        return field[0]

    return FIELD.sub(value_of, line)


def expand_beside_the_shell(shell: Any) -> None:
    """IPython gives up on a whole line for one $HOME."""
    usual = shell.var_expand

    def var_expand(line: str, depth: int = 0, **options: Any) -> str:
        if (whole := str(usual(line, depth + 1, **options))) != line:
            return whole
        return expand_fields(line, {**shell.user_ns, **sys._getframe(depth + 1).f_locals})

    shell.var_expand = var_expand


class Verbatim:
    """IPython would shorten, quote or wrap a plain value."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __repr__(self) -> str:
        return self._text


_guests: list[Guest] = []


def answer(question: str) -> Verbatim:
    asked = json.loads(question)
    return Verbatim(json.dumps(getattr(_guests[0], asked["function"])(**asked["arguments"])))


def flush_often(stream: Any) -> None:
    """ipykernel flushes only by the clock, and a printing loop makes a gigabyte by then."""
    write, unflushed = stream.write, 0

    def write_and_flush(text: str) -> Any:
        nonlocal unflushed
        written = write(text)
        unflushed += len(text)
        if unflushed > LARGEST_MESSAGE:
            unflushed = 0
            stream.flush()
        return written

    stream.write = write_and_flush


def main(connection_file: str, link: str) -> None:
    # That is our own folder. IPython adds the notebook's.
    del sys.path[0]
    from ipykernel.kernelapp import IPKernelApp  # noqa: PLC0415

    application: Any = IPKernelApp.instance()
    application.initialize(["-f", connection_file, *SETTINGS])
    _guests.append(Guest(application.shell, Link(link)))
    expand_beside_the_shell(application.shell)
    flush_often(sys.stdout)
    flush_often(sys.stderr)
    application.start()
