"""Code that the kernel has built, wherever it runs."""

from __future__ import annotations

import abc
from typing import Any, Callable

from jupyter_cuda.kernel import Message
from jupyter_cuda.signature import NO_LAUNCH, Call, Launch, Signature

# Makes a call that is like an earlier one, or else does nothing and returns False. A kernel's
# returns True, and a host function's a tuple of its result.
Shortcut = Callable[[Launch, "tuple[Any, ...]"], Any]

# The tasks of a variable's entry, as in src/runtime/include/jc_python.h.
TELL_SIZE, SAVE, RESTORE = range(3)


class Library(abc.ABC):
    def __init__(self, built: Message) -> None:
        self.built = built
        self.functions: dict[str, list[Signature]] = {}
        self.variables: dict[str, Signature] = {}
        self.describe(built)

    def describe(self, built: Message) -> None:
        """The same code may since have been run as a cell with another number."""
        self.built, self.functions = built, {}
        for signature in map(Signature, sorted(built["entries"], key=lambda each: each["number"])):
            if "variable" in signature.entry:
                self.variables[signature.name] = signature
            else:
                self.functions.setdefault(signature.name, []).append(signature)

    @abc.abstractmethod
    def run(self, call: Call, launch: Launch) -> Any:
        """Returns the function's result."""

    def shortcut(self, call: Call) -> Shortcut | None:
        return None

    def move(self, variable: str, value: bytearray | None, task: int) -> int:
        return int(self.run(self.variables[variable].bind((value, task), {}), NO_LAUNCH))

    def take_variables(self, older: Library) -> list[str]:
        """Of those that are defined alike in both. Returns the ones that cannot be copied."""
        lost = []
        for name, variable in self.variables.items():
            old = older.variables.get(name)
            if not old or old.entry["stamp"] != variable.entry["stamp"]:
                continue
            value = bytearray(older.move(name, None, TELL_SIZE))
            if value and older.is_on_gpu == self.is_on_gpu:
                older.move(name, value, SAVE)
                self.move(name, value, RESTORE)
            else:
                lost.append(name)
        return lost

    @property
    def is_on_gpu(self) -> bool:
        return bool(self.built["form"] != "module")
