"""bench(): times callables with the library that nb_bench uses, and has the kernel show them."""

from __future__ import annotations

import ctypes
import functools
import itertools
import json
import math
import numbers
import sys
from collections.abc import Iterable, Mapping
from ctypes import c_char_p, c_double, c_int, c_void_p
from typing import Any, Callable, Union

from jupyter_cuda import session
from jupyter_cuda.errors import CudaError

Work = Callable[..., Any]
Amount = Union[float, Callable[[Any], float], None]

# As in src/runtime/notebook/jc/measure.h.
TEXT_SIZE = 2048
UNKNOWN_STREAM = -1


class Rows(list[dict[str, Any]]):
    """A dict for each measurement. pandas.DataFrame() takes it as it is."""

    made_in: int | None = None  # the number of the cell

    def _ipython_display_(self) -> None:
        """As the value of the cell that made it, it would repeat the table."""
        shell = sys.modules["IPython"].get_ipython()
        if shell.execution_count != self.made_in:
            sys.modules["IPython.display"].display(list(self))


@functools.cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(session.current().ask(task="bench")["library"])
    loaded.jc_timer_begin.argtypes = (c_void_p, c_int, c_double, c_double, c_int)
    loaded.jc_timer_begin.restype = c_void_p
    loaded.jc_timer_next.argtypes = (c_void_p,)
    loaded.jc_timer_end.argtypes = (c_void_p, c_char_p, c_char_p)
    return loaded


def named(callables: Mapping[Any, Work] | Iterable[Work] | Work) -> list[tuple[str, Work]]:
    if isinstance(callables, Mapping):
        pairs = [(str(name), work) for name, work in callables.items()]
    else:
        works = callables if isinstance(callables, (list, tuple)) else [callables]
        pairs = [
            (name if (name := getattr(work, "__name__", "")).isidentifier() else f"#{number}", work)
            for number, work in enumerate(works, 1)
        ]
    for name, work in pairs:
        if not callable(work):
            raise TypeError(
                f"bench() takes functions, and {name!r} is a {type(work).__name__}. "
                "Write lambda: f(x), which calls f later, in place of f(x)."
            )
    if not pairs:
        raise ValueError("bench() was given nothing to time.")
    return [(name.encode(errors="replace").decode(), work) for name, work in pairs]


def listed(sizes: Iterable[Any] | None) -> list[Any]:
    found = [None] if sizes is None else list(sizes) if isinstance(sizes, Iterable) else [sizes]
    if not found:
        raise ValueError("bench() was given no sizes.")
    return found


def amount_of(what: str, amount: Amount, size: Any) -> float:
    if callable(amount) and size is None:
        raise TypeError(f"{what} is a function of the size, so bench() needs sizes.")
    value = amount(size) if callable(amount) else 0 if amount is None else amount
    if not isinstance(value, numbers.Real) or not 0 <= float(value) < math.inf:
        raise ValueError(f"{what} is to be a number from 0 up, not {value!r}.")
    return float(value)


def handle_of(stream: Any) -> int:
    """PyTorch and CuPy each have their own name for it."""
    if stream is None:
        torch = sys.modules.get("torch")
        if torch and torch.cuda.is_initialized() and torch.cuda.current_stream().cuda_stream:
            stream = torch.cuda.current_stream()
        else:
            stream = sys.modules["cupy"].cuda.get_current_stream() if "cupy" in sys.modules else 0
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if not isinstance(handle, int):
        raise TypeError(f"stream is to be PyTorch's or CuPy's, or a handle, not {stream!r}.")
    return handle


def arguments_for(size: Any, setup: Work | None) -> tuple[Any, ...]:
    given = () if size is None else (size,)
    made = setup(*given) if setup else given
    return made if isinstance(made, tuple) else () if made is None else (made,)


def is_jax_work(work: Callable[[], Any]) -> bool:
    jax = sys.modules.get("jax")
    return jax is not None and any(
        isinstance(leaf, jax.Array) for leaf in jax.tree_util.tree_leaves(work())
    )


def measure(work: Callable[[], Any], stream: int, *settings: Any) -> dict[str, Any]:
    """Returns the members of a "bench" event."""
    measuring, is_jax = library(), is_jax_work(work)
    members, words = (ctypes.create_string_buffer(TEXT_SIZE) for _ in range(2))
    # JAX hands its work to threads and streams of its own.
    timer = measuring.jc_timer_begin(UNKNOWN_STREAM if is_jax else stream, *settings)
    try:
        while measuring.jc_timer_next(timer):
            if is_jax:
                sys.modules["jax"].block_until_ready(work())
            else:
                work()
    finally:
        measuring.jc_timer_end(timer, members, words)
    event: dict[str, Any] = json.loads(b"{%s}" % members.value)
    return event


def sendable(size: Any) -> int | float | str:
    if isinstance(size, numbers.Integral) and abs(int(size)) < 2**63:
        return int(size)
    return float(size) if isinstance(size, numbers.Real) and math.isfinite(size) else ascii(size)


def bench(  # noqa: PLR0913
    callables: Mapping[Any, Work] | Iterable[Work] | Work,
    *,
    flops: Amount = None,
    bytes: Amount = None,  # noqa: A002
    sizes: Iterable[Any] | None = None,
    setup: Work | None = None,
    flush: bool = True,
    fp64: bool = False,
    stream: Any = None,
) -> Rows:
    """Times each callable on the device, shows a table and charts, and returns the rows.

    With `sizes`, each callable gets the size, or else what `setup(size)` returns, which is not
    timed. `flops` and `bytes` are those of one call, and may be functions of the size.
    """
    works, all_sizes = named(callables), listed(sizes)
    rows, events = Rows(), []

    try:
        for size, (name, work) in itertools.product(all_sizes, works):
            amounts = amount_of("flops", flops, size), amount_of("bytes", bytes, size)
            call = functools.partial(work, *arguments_for(size, setup))
            event = measure(call, handle_of(stream), bool(flush), *amounts, bool(fp64))
            if "untimed" in event:
                raise CudaError(f"The GPU failed while {name} was being timed.")
            rows.append({"name": name} | ({} if size is None else {"size": size}))
            event.update(name=name, python=True, nameless=name.startswith("#"))
            events.append(event | ({} if size is None else {"size": sendable(size)}))
            # So that the next setup does not need room for both.
            del call
    finally:
        # What was measured before an error or an interrupt is still worth seeing.
        figures = session.current().ask(task="bench", rows=events)["figures"]
    for row, more in zip(rows, figures):
        row.update(more)
    if shell := "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
        rows.made_in = shell.execution_count
    return rows
