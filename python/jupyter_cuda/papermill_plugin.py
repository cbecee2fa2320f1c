"""Teaches papermill to give parameters to a CUDA C notebook.

papermill has no entry point for translators, but it loads those for engines as it is imported. So
this is one, and only papermill should import it.
"""

from __future__ import annotations

import threading
import weakref
from collections.abc import Mapping
from typing import Any

from papermill.engines import NBClientEngine
from papermill.exceptions import PapermillException
from papermill.models import Parameter
from papermill.translators import PythonTranslator, papermill_translators

from jupyter_cuda.declarations import defines_main, find_declarations
from jupyter_cuda.parameters import ParameterError, definitions

__all__ = ["NBClientEngine"]


def is_python(source: str) -> bool:
    return source.split()[:1] == ["%%py"]


class CudaTranslator(threading.local):
    """papermill shows the cell of parameters only to `inspect`, just before it calls `codify`."""

    # Weak, so that a notebook that was only inspected does not lend its types to the next.
    _cell: weakref.ref[Any] | None = None

    def inspect(self, parameters_cell: Any) -> list[Parameter]:
        self._cell = weakref.ref(parameters_cell)
        if is_python(parameters_cell.source):
            return list(PythonTranslator.inspect(parameters_cell))
        return [
            Parameter(each.name, each.type + each.bounds or "macro", each.default, each.help)
            for each in find_declarations(parameters_cell.source).values()
        ]

    def codify(self, parameters: Mapping[str, object], comment: str = "Parameters") -> str:
        cell = self._cell() if self._cell else None
        source = cell.source if cell else ""
        self._cell = None
        if is_python(source):
            return f"%%py\n{PythonTranslator.codify(parameters, comment)}"
        if defines_main(source):
            raise PapermillException(
                "The cell tagged 'parameters' has a main, so it is built as written and nothing "
                "can override it. Move the parameters to a cell of their own."
            )
        try:
            code = definitions(parameters, find_declarations(source))
        except ParameterError as error:
            raise PapermillException(str(error)) from None
        return "".join(f"// {line}\n" for line in comment.splitlines()) + code


translator = CudaTranslator()
# papermill asks by the kernel's name, then by the notebook's language.
for key in ("cuda-c", "cuda-c-live", "cuda-cpp"):
    papermill_translators.register(key, translator)
