"""Has the kernel build the functions of a notebook or of a file, and keeps what it has built."""

from __future__ import annotations

import threading
import weakref

from jupyter_cuda import session
from jupyter_cuda.errors import CompileError
from jupyter_cuda.in_process import InProcess
from jupyter_cuda.kernel import Message
from jupyter_cuda.library import Library, Shortcut
from jupyter_cuda.session import Change
from jupyter_cuda.worker import Program, Worker

_all: weakref.WeakSet[Builds] = weakref.WeakSet()
# A process loads a library once, so its variables are the same for all who have it.
_loaded: dict[str, Library] = {}


class Builds:
    def __init__(self, file: Message | None) -> None:
        self._subject = {"file": file} if file else {}
        self._lock = threading.RLock()
        self._listing: dict[str, list[Message]] | None = None
        self._libraries: dict[tuple[str, bool], Library] = {}
        self._holder: Library | None = None  # of the variables' present values
        self._instances: list[str] = []  # that are built together with the variables
        self._shortcuts: dict[str, list[Shortcut]] = {}
        # A file stays as it was loaded, for as long as the kernel keeps what it has built.
        self._outdated_by = Change.KERNEL if file else Change.NOTEBOOK
        _all.add(self)

    def forget(self, change: Change) -> None:
        if change >= self._outdated_by:
            self._listing = None
            self._drop_libraries()

    def _drop_libraries(self) -> None:
        self._libraries = {}
        for shortcuts in self._shortcuts.values():
            shortcuts.clear()

    def shortcuts(self, name: str) -> list[Shortcut]:
        """The one list for that name, which is emptied when they may be out of date."""
        return self._shortcuts.setdefault(name, [])

    def listing(self) -> dict[str, list[Message]]:
        """From each name to the descriptions of its overloads."""
        if (listing := self._listing) is None:
            listing = {}
            if self._subject or session.current().has_notebook:
                answer = session.current().ask(task="list", **self._subject)
                if self._subject:
                    self._subject["file"].setdefault("stamp", answer["stamp"])
                else:
                    self._outdated_by = Change.FILES if answer["reads_files"] else Change.NOTEBOOK
                for function in answer["functions"]:
                    listing.setdefault(function["name"], []).append(function)
            self._listing = listing
        return listing

    def _build(self, name: str, is_checked: bool) -> Library:
        request = {"task": "build", "name": name, "checked": is_checked, **self._subject}
        try:
            built = session.current().ask(**request, instances=self._instances)
        except CompileError:
            # It may be an older instance that no longer builds.
            if not self._instances:
                raise
            built = session.current().ask(**request)
            self._instances = []
        if built["form"] == "program":
            return Program(built, request | {"instances": list(self._instances)})
        if built["path"] in _loaded:
            _loaded[built["path"]].describe(built)
        else:
            _loaded[built["path"]] = (Worker if built["form"] == "module" else InProcess)(built)
        return _loaded[built["path"]]

    def _hand_over(self, library: Library) -> None:
        older = self._holder
        if older and older is not library and (lost := library.take_variables(older)):
            session.current().note(
                f"the code had to be built anew, and the value of {', '.join(lost)} could not be "
                "copied into it. Set it again."
            )
        if older is not library and not isinstance(library, Program):
            self._drop_libraries()
            self._holder = library

    def library(self, name: str, is_checked: bool) -> Library:
        """That has the function in its newest form, and the present values of its variables."""
        with self._lock:
            if library := self._libraries.get((name, is_checked)):
                return library
            library = self._build(name, is_checked)
            if library.built["has_variables"]:
                self._hand_over(library)
                if "<" in name and name not in self._instances:
                    self._instances.append(name)
            if not isinstance(library, Program):
                # A file is built as a whole.
                for each in (name, *(library.functions if self._subject else ())):
                    self._libraries[each, is_checked] = library
            return library


def _on_change(change: Change) -> None:
    for builds in list(_all):
        builds.forget(change)


session.listeners.append(_on_change)
