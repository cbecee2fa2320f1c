"""`cu` and `load()`: a notebook's or a file's kernels and host functions, as Python objects."""

from __future__ import annotations

import difflib
import functools
import inspect
import os
import re
import shlex
from collections.abc import Iterable
from typing import Any, Callable

from jupyter_cuda import session, signature
from jupyter_cuda.builds import Builds
from jupyter_cuda.errors import CellError, drop_our_frames
from jupyter_cuda.kernel import Message
from jupyter_cuda.signature import NO_LAUNCH, Call, Launch, Signature

MOST_LAUNCHES = 1024
MOST_SHORTCUTS = 4
NAME = re.compile(r"\s*(?:::)?([\w:]+)\s*(<[^;{}#\n]*>)?\s*")
COMMENT_MARKS = re.compile(r"^\s*(/\*+|//+|\*+(?!/)) ?|\s*\*+/\s*$", re.MULTILINE)


def has_rival(call: Call, overloads: list[Signature]) -> bool:
    """Whether another overload could take the same arrays, with other numbers."""

    def arrays_of(overload: Signature) -> list[Any]:
        return [each.passing and each.dtype for each in overload.types]

    return sum(arrays_of(each) == arrays_of(call.signature) for each in overloads) > 1


class Function:
    """A kernel or a host function, with all its overloads, always in its newest form."""

    def __init__(self, builds: Builds, name: str, is_checked: bool = False) -> None:
        self._builds, self._is_checked = builds, is_checked
        self.__name__ = name
        self._quick_launches = [] if is_checked else builds.shortcuts(f"{name}[]")
        self._quick_calls = [] if is_checked else builds.shortcuts(name)
        self._launches: dict[Any, Callable[..., None]] = {}

    def _descriptions(self) -> list[Message]:
        return self._builds.listing().get(self.__name__.partition("<")[0], [])

    @property
    def checked(self) -> Function:
        """The same, run on copies in a process of its own, under the checks of %%cu --check."""
        return Function(self._builds, self.__name__, is_checked=True)

    def __repr__(self) -> str:
        heads = [f"{each['declaration']}, {each['place']}" for each in self._descriptions()]
        return f"<{'; '.join(heads) or self.__name__ + ', no longer defined'}>"

    def document(self) -> Function:
        """help() looks for the text in the object itself."""
        parts = []
        for each in self._descriptions():
            launch = "[blocks, threads]" if each["kind"] == "kernel" else ""
            names = ", ".join(parameter["name"] or "_" for parameter in each["parameters"])
            lines = [
                f"{self.__name__}{launch}({names})",
                each["declaration"],
                f"at {each['place']}",
            ]
            parts.append("\n".join([*lines, COMMENT_MARKS.sub("", each["comment"])]).strip())
        self.__doc__ = "\n\n".join(parts)
        return self

    @property
    def __signature__(self) -> inspect.Signature | None:
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        try:
            (only,) = self._descriptions()
            return inspect.Signature(
                [inspect.Parameter(p["name"], kind) for p in only["parameters"]]
            )
        except ValueError:
            return None

    def __getitem__(self, members: Any) -> Callable[..., None]:
        try:
            return self._launches[members]
        except (KeyError, TypeError):
            pass
        launch = functools.partial(self._launch, signature.launch_of(members))
        if len(self._launches) >= MOST_LAUNCHES:
            self._launches.clear()
        if not any(isinstance(member, list) for member in members):
            self._launches[members] = launch
        return launch

    # Or Python would take __getitem__ for that of a sequence.
    __iter__ = None

    def _launch(self, launch: Launch, /, *given: Any, **named: Any) -> None:
        for shortcut in self._quick_launches:
            if not named and shortcut(launch, given):
                return
        try:
            self._run(launch, given, named)
        except (TypeError, ValueError, CellError, KeyboardInterrupt) as error:
            drop_our_frames(error)
            raise

    def __call__(self, /, *given: Any, **named: Any) -> Any:
        try:
            for shortcut in self._quick_calls:
                if not named and (results := shortcut(NO_LAUNCH, given)):
                    return results[0]
            return self._run(NO_LAUNCH, given, named)
        except (TypeError, ValueError, CellError, KeyboardInterrupt) as error:
            drop_our_frames(error)
            raise

    def _candidates(self, kind: str) -> list[Message]:
        name, found = self.__name__, self._descriptions()
        kinds = {each["kind"] for each in found}
        if kind in kinds:
            return [each for each in found if each["kind"] == kind]
        if "kernel" in kinds:
            raise TypeError(f"{name} is a kernel. Launch it as {name}[blocks, threads](...)")
        if "function" in kinds:
            raise TypeError(f"{name} is a host function. Call it as {name}(...), with no [...]")
        if kinds:
            raise TypeError(f"{name} is a __device__ function, which only a kernel can call")
        raise TypeError(f"{name} is no longer defined")

    def _run(self, launch: Launch, given: tuple[Any, ...], named: dict[str, Any]) -> Any:
        is_kernel = launch is not NO_LAUNCH
        candidates = self._candidates("kernel" if is_kernel else "function")
        templates = [each for each in candidates if each["template"] is not None]
        is_instance = "<" in self.__name__
        if is_instance and not templates:
            raise TypeError(f"{candidates[0]['declaration']} is not a template")
        # As in C++, a plain function goes before a template.
        attempts = [None] * (is_instance or len(templates) < len(candidates))
        for template in (attempts := [*attempts, *(() if is_instance else templates)]):
            try:
                name = signature.deduce(template, given, named) if template else self.__name__
                library = self._builds.library(name, self._is_checked)
                overloads = [s for s in library.functions.get(name, []) if s.is_kernel == is_kernel]
                if not overloads:
                    raise TypeError(f"{name} is in a branch of an #if that is not taken")
                call = signature.choose(overloads, given, named)
                break
            except TypeError:
                if template is attempts[-1]:
                    raise
        result = library.run(call, launch)
        is_usual = not named and len(given) == len(call.given) and not has_rival(call, overloads)
        if is_usual and (shortcut := library.shortcut(call)):
            known = self._quick_launches if is_kernel else self._quick_calls
            known[:] = [shortcut, *known][:MOST_SHORTCUTS]
        return result


class Functions:
    """The kernels and host functions of this notebook, or of a file.

    cu.add[blocks, threads](a, b, n)               launches a kernel
    cu.blur[(gx, gy), (16, 16), bytes, stream](x)  with shared memory, and on a stream
    cu["scale<float, 4>"][blocks, threads](x, 2)   names a template's instance
    total = cu.solve(a, n)                         calls a host function
    cu.add.checked[blocks, threads](a, b, n)       finds the line of a fault
    """

    def __init__(self, builds: Builds, title: str, scope: str = "") -> None:
        self.__builds, self.__title, self.__scope = builds, title, scope
        self.__functions: dict[str, Function] = {}

    def __dir__(self) -> list[str]:
        names = [
            name.removeprefix(self.__scope).partition("::")[0]
            for name, overloads in self.__builds.listing().items()
            if name.startswith(self.__scope) and any(each["kind"] != "device" for each in overloads)
        ]
        return sorted(set(names))

    def __repr__(self) -> str:
        return f"<{self.__title}: {', '.join(dir(self)) or 'no functions'}>"

    def __missing(self, name: str) -> str:
        if self.__title == "cu" and not session.current().has_notebook:
            return "cu has a notebook's kernels: run %load_ext jupyter_cuda, or use load(FILE)"
        close = difflib.get_close_matches(name, dir(self), 1)
        advice = f". Did you mean {close[0]}?" if close else ""
        if not close and self.__title == "cu":
            advice = ". It has no variables or macros, and nothing from a cell that has a main"
        return f"{self.__title} has no kernel or function {name}{advice}"

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("__", "_Functions__", "_ipython_", "_repr_")):
            raise AttributeError(name)
        whole, listing = self.__scope + name, self.__builds.listing()
        if whole in listing:
            # Found there, it costs a launch nothing.
            function = self.__dict__[name] = self[name]
            return function
        if any(each.startswith(whole + "::") for each in listing):
            return Functions(self.__builds, self.__title, whole + "::")
        raise AttributeError(self.__missing(name))

    def __getitem__(self, name: str) -> Function:
        if known := self.__functions.get(name) if isinstance(name, str) else None:
            return known
        if not isinstance(name, str) or not (parts := NAME.fullmatch(name)):
            raise TypeError(f'a name looks like "add" or "scale<float, 4>", not {name!r:.60}')
        if self.__scope + parts[1] not in self.__builds.listing():
            raise KeyError(self.__missing(parts[1]))
        function = Function(self.__builds, self.__scope + parts[1] + (parts[2] or ""))
        return self.__functions.setdefault(name, function.document())

    __iter__ = None

    def _on_change(self, _change: session.Change) -> None:
        for name in self.__functions:
            self.__dict__.pop(name, None)
        self.__functions = {}


cu = Functions(Builds(None), "cu")
session.listeners.append(cu._on_change)


def load(path: str | os.PathLike[str], flags: str | Iterable[str] = ()) -> Functions:
    """Builds a .cu file, with those nvcc flags, and returns its kernels and host functions."""
    shown = os.fspath(path)
    words = shlex.split(flags) if isinstance(flags, str) else [os.fspath(word) for word in flags]
    builds = Builds({"path": os.path.abspath(shown), "shown": shown, "flags": words})
    try:
        builds.listing()
        builds.library("", is_checked=False)
    except CellError as error:
        drop_our_frames(error)
        raise
    return Functions(builds, shown)
