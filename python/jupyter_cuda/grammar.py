"""Tells whether a cell that does not build as CUDA is Python, or is C++ with a mistake in it.

It needs nothing but the standard library, since the kernel also runs it as a script.
"""

from __future__ import annotations

import ast
import builtins
import json
import re
import sys
import textwrap
from collections.abc import Container
from typing import Any

# IPython's own lines, with what comes before their ! or %.
ESCAPE = re.compile(r"(\s*(?:[\w.,\s\[\]]+=\s*)?)(?:[!%].*|\?*[\w.*]+\?+\s*|\?+[\w.*]+\s*)$")
DIRECTIVE = re.compile(
    r"^\s*#(\s*include\s*[<\"]|(define|undef|ifn?def|if|pragma|error|endif)\b)", re.MULTILINE
)
ENDS_STATEMENT = re.compile(r";[ \t]*(#.*|//.*)?$", re.MULTILINE)
ONLY_PYTHON = (
    *(ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.For),
    *(ast.While, ast.If, ast.With, ast.Try, ast.Raise, ast.Delete, ast.Pass, ast.Lambda, ast.IfExp),
    *(ast.List, ast.comprehension, ast.JoinedStr, ast.keyword, ast.Slice, ast.Await, ast.MatMult),
    *(ast.In, ast.NotIn, ast.Is, ast.IsNot, ast.AsyncFor, ast.AsyncWith),
)
# C has these names too.
SHARED = frozenset(("abs", "bool", "exit", "float", "int", "max", "min", "open", "pow", "round"))
# Before a dot, these are Python's even if their import was forgotten.
MODULES = frozenset(("cu", "np", "pd", "plt", "torch", "cupy", "jax", "jnp", "math"))
OF_CUDA = re.compile(r"cuda[A-Z]|cu(blas|rand|fft)|nb_|__|(f|s|sn)?printf$|(m|c)alloc$|sizeof$")


def parse(code: str) -> ast.Module | None:
    """The parser finds IPython's lines, by failing at them."""
    lines = textwrap.dedent(code).split("\n")
    while True:
        try:
            return ast.parse("\n".join(lines))
        except SyntaxError as error:
            number = (error.lineno or 0) - 1
            escape = ESCAPE.match(lines[number]) if 0 <= number < len(lines) else None
            if not escape:
                return None
            while lines[number].endswith("\\") and number + 1 < len(lines):
                lines[number] = lines.pop(number + 1)
            lines[number] = escape[1] + "[]"
        except (ValueError, RecursionError, MemoryError):
            return None


def reads_as_python(
    tree: ast.Module, code: str, python_names: Container[str], cuda_names: Container[str]
) -> bool:
    """Calls, operators and assignments parse in both languages, so their names decide."""
    nodes = list(ast.walk(tree))
    if any(isinstance(node, ONLY_PYTHON) for node in nodes):
        return True
    if DIRECTIVE.search(code) and '"""' not in code and "'''" not in code:
        return False
    names = [node for node in nodes if isinstance(node, ast.Name)]
    stored = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    loaded = {name.id for name in names if isinstance(name.ctx, ast.Load)}
    known = {name for name in loaded if name in python_names or hasattr(builtins, name)}
    known |= {name for name in stored if name in python_names and name not in cuda_names}
    known |= {name for name in MODULES & loaded if f"{name}." in code and name not in cuda_names}
    unknown = loaded - known - stored
    if ENDS_STATEMENT.search(code):
        return bool(known - SHARED) and not unknown
    if any(OF_CUDA.match(name) for name in unknown):
        return False
    if any(name in cuda_names for name in unknown):
        # Python's other built-ins, such as len and sum, are common names in C++ as well.
        telling = {name for name in known if name == "print" or not hasattr(builtins, name)}
        return any(name not in cuda_names for name in telling)
    return not unknown or bool(stored or known - SHARED)


def tell(code: str, cuda_names: list[str], python_names: Container[str] = ()) -> dict[str, Any]:
    if code.lstrip().startswith(">>> "):
        return {"is_python": True}
    tree = parse(code)
    return {"is_python": tree is not None and reads_as_python(tree, code, python_names, cuda_names)}


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as question:
        print(json.dumps(tell(**json.load(question))))
