"""Recipes that tell in a microsecond whether a call is like one that was checked in full.

src/runtime/python/shortcut.c follows them.
"""

from __future__ import annotations

import ctypes
import struct
from typing import Any, Callable

from jupyter_cuda import arrays, faults
from jupyter_cuda.c_types import BY_VALUE
from jupyter_cuda.signature import Call, Launch

SLOT = struct.Struct("=iIQ3q")
LARGEST = (1 << 63) - 1


def step_for(call: Call, place: int, start: int) -> tuple[Any, ...] | None:
    wanted, given = call.signature.types[place], call.given[place]

    def slot(kind: str, size: int, least: int = 0, most: int = 0, alignment: int = 1) -> bytes:
        offset = start + call.signature.offsets[place]
        return SLOT.pack(ord(kind), offset, size, least, min(most, LARGEST), alignment - 1)

    if array := call.arrays.get(place):
        if not array.address_of:
            return None
        probes = array.probes
        if wanted.kind in "sp" or wanted.lanes > 1:
            probes += (lambda other: other.nbytes % wanted.size, 0)
        if wanted.kind in "sp":
            probes += (lambda other: tuple(other.shape[-1:]), tuple(given.shape[-1:]))
        return (
            slot("i", 8, 0, LARGEST, wanted.alignment or 1),
            type(given),
            probes,
            array.address_of,
        )
    if place in call.signature.stream_places:
        return None
    if wanted.is_number and type(given) in (int, float, bool):
        if wanted.kind in "iucb":
            return slot("i", wanted.size, *wanted.limits), type(given), ()
        if wanted.kind == "f" and wanted.size > 2:
            return slot("f", wanted.size), type(given), ()
    pack = struct.Struct("=" + wanted.format).pack
    size = wanted.size if wanted.passing == BY_VALUE else 8
    return slot("s", size), type(given), (), lambda other: pack(wanted.convert(other))


def make(
    launcher: str, call: Call, head: bytes, device: int, suspect: str
) -> Callable[[Launch, tuple[Any, ...]], Any] | None:
    """`head` goes before the arguments. For a host function, the result only packs."""
    steps = tuple(step_for(call, place, len(head)) for place in range(len(call.given)))
    getters = {array.stream_on for array in call.arrays.values()} or {arrays.current_stream}
    if not all(steps) or len(getters) > 1:
        return None
    template = head + bytes(call.signature.size)
    recipe = (template, steps, getters.pop(), device, faults.suspects, suspect)
    factory = ctypes.PyDLL(launcher).jc_python_shortcut
    factory.restype = ctypes.py_object
    return factory(ctypes.py_object(recipe), call.signature.is_kernel)  # type: ignore[no-any-return]
