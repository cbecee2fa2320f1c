"""One C++ type, as the compiler described it, and the Python values that fit it.

An error's text is to follow the argument's name.
"""

from __future__ import annotations

import ctypes
import numbers
import operator
import struct
from collections.abc import Sized
from dataclasses import dataclass
from typing import Any

from jupyter_cuda.arrays import Array, array_of

BY_VALUE, BY_POINTER, BY_REFERENCE = range(3)
INTEGER_FORMATS = {1: "b", 2: "h", 4: "i", 8: "q"}
FLOAT_FORMATS = {2: "e", 4: "f", 8: "d"}
NARROW_FLOATS = {"B": "bfloat16", "E": "float8_e4m3fn", "M": "float8_e5m2"}
# For a template's parameter that is deduced from an argument.
C_NAMES = {
    **{f"{sign}int{bits}": f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 64)},
    **{"int32": "int", "uint32": "unsigned", "bool": "bool", "bfloat16": "__nv_bfloat16"},
    **{"float16": "half", "float32": "float", "float64": "double"},
}


def describe(value: Any) -> str:
    name = type(value).__name__
    if name in ("ndarray", "Tensor", "ArrayImpl"):
        return "an array"
    return "None" if value is None else f"{'an' if name[0] in 'aeioAEIO' else 'a'} {name}"


def stream_of(value: Any) -> int:
    if hasattr(value, "__cuda_stream__"):
        return int(value.__cuda_stream__()[1])
    handle = getattr(value, "cuda_stream", getattr(value, "ptr", value))
    if not isinstance(handle, int) or not (0 <= handle <= 2 or 1 << 16 <= handle < 1 << 64):
        raise TypeError(f"must be a stream of PyTorch or CuPy, or its handle, not {value!r:.40}")
    return handle


def to_bfloat16(value: float) -> int:
    bits: int = struct.unpack("I", struct.pack("=f", value))[0]
    return 0x7FC0 if value != value else (bits + 0x7FFF + (bits >> 16 & 1)) >> 16


@dataclass(frozen=True)
class Type:
    """For a pointer or a reference, all but `passing` are of what it points to."""

    kind: str
    scalar_size: int
    lanes: int
    passing: int
    is_const: bool
    alignment: int
    size: int

    @classmethod
    def of(cls, code: int) -> Type:
        """As src/runtime/include/jc_python.h has put it together."""
        return cls(
            kind=chr(code & 0xFF),
            scalar_size=code >> 8 & 0xFF,
            lanes=code >> 16 & 0xF,
            passing=code >> 20 & 0xF,
            is_const=bool(code >> 24 & 1),
            alignment=code >> 32 & 0xFFF,
            size=code >> 44 & 0xFFFFF,
        )

    @property
    def is_number(self) -> bool:
        return self.passing == BY_VALUE and self.lanes == 1 and self.size == self.scalar_size

    @property
    def dtype(self) -> str:
        """What NumPy and PyTorch call its scalars."""
        family = {"i": "int", "c": "int", "u": "uint", "p": "uint", "f": "float"}.get(self.kind)
        if family:
            return f"{family}{8 * self.scalar_size}"
        return "bool" if self.kind == "b" else NARROW_FLOATS.get(self.kind, "record")

    @property
    def scalar_format(self) -> str:
        if self.kind == "f":
            return FLOAT_FORMATS[self.scalar_size]
        letter = INTEGER_FORMATS[self.scalar_size]
        return "?" if self.kind == "b" else letter if self.kind in "ic" else letter.upper()

    @property
    def format(self) -> str:
        """Of its one value among the packed arguments."""
        if self.passing != BY_VALUE:
            return "Q"
        return self.scalar_format if self.is_number else f"{self.size}s"

    @property
    def limits(self) -> tuple[int, int]:
        bits = 1 if self.kind == "b" else 8 * self.scalar_size
        least = -(1 << bits - 1) if self.kind in "ic" else 0
        return least, least + (1 << bits) - 1

    def _scalar(self, value: Any) -> Any:
        if self.kind in "EM":
            raise TypeError("is an 8-bit float, which Python can pass only in an array")
        # NumPy's bool is no number to Python, and nor is its bfloat16.
        if getattr(value, "ndim", None) == 0 and not hasattr(value, "__len__"):
            value = value.item()
        if self.kind == "c" and isinstance(value, (str, bytes)) and len(value) == 1:
            value = ord(value)
        if self.kind in "fB":
            return self._real(value)
        if not isinstance(value, numbers.Integral):
            raise TypeError(f"must be an integer, not {describe(value)}")
        least, most = self.limits
        if not least <= operator.index(value) <= most:
            raise ValueError(f"must be from {least} to {most}, not {value}")
        return operator.index(value)

    def _real(self, value: Any) -> float | int:
        if not isinstance(value, numbers.Real):
            raise TypeError(f"must be a number, not {describe(value)}")
        try:
            if self.kind == "B":
                return to_bfloat16(float(value))
            struct.pack("=" + self.scalar_format, float(value))
        except OverflowError:
            raise ValueError(f"is too large for a {self.dtype}") from None
        return float(value)

    def _vector(self, value: Any) -> bytes:
        if isinstance(value, complex) and self.lanes == 2:
            value = (value.real, value.imag)
        if not isinstance(value, (tuple, list)) or len(value) != self.lanes:
            raise TypeError(f"must be a tuple of {self.lanes} numbers")
        return struct.pack(f"={self.lanes}{self.scalar_format}", *map(self._scalar, value))

    def _record(self, value: Any) -> bytes:
        try:
            data = bytes(memoryview(value))
        except TypeError:
            wanted = "a ctypes.Structure or a NumPy record"
            raise TypeError(f"must be {wanted}, not {describe(value)}") from None
        if len(data) != self.size:
            raise TypeError(f"must have {self.size} bytes, with any padding, not {len(data)}")
        return data

    def _holds(self, array: Array) -> bool:
        if self.kind in "sp":
            exact = array.dtype.startswith(("record", "complex", "int", "uint"))
            return array.row_size == self.size or (exact and array.element_size == self.size)
        if self.lanes > 1 and array.dtype == "record":
            return array.element_size == self.size
        if self.kind == "f" and self.lanes == 2 and array.dtype == f"complex{8 * self.size}":
            return True
        return self.kind == "v" or array.dtype in (self.dtype, self.kind == "c" and "uint8")

    def _pointer(self, value: Any) -> Array | int:
        if value is None and self.passing == BY_POINTER:
            return 0
        if isinstance(value, ctypes.c_void_p):
            return value.value or 0
        if not (array := array_of(value)):
            converts = isinstance(value, Sized) and self.dtype != "record"
            advice = f". Pass np.array(..., np.{self.dtype})" if converts else ""
            raise TypeError(f"must be an array, not {describe(value)}{advice}")
        if not self._holds(array):
            wanted = f"elements or rows of {self.size} bytes" if self.kind == "s" else self.dtype
            raise TypeError(f"must be an array of {wanted}, not of {array.dtype}")
        if not array.is_contiguous:
            copy = "its .contiguous()" if hasattr(value, "contiguous") else "ascontiguousarray(...)"
            raise ValueError(f"is not contiguous, row by row. Pass {copy}")
        if array.why_read_only and not self.is_const:
            raise ValueError(f"may be written to, but {array.why_read_only}. Declare it const")
        if self.size and array.size % self.size:
            raise ValueError(f"has {array.size} bytes, which is no multiple of {self.size}")
        if array.device is not None and array.address % (self.alignment or 1):
            raise ValueError(f"does not start at a multiple of {self.alignment} bytes. Pass a copy")
        return array

    def convert(self, value: Any) -> Any:
        """An Array, or what `format` packs."""
        if self.kind == "?" and not (self.passing and isinstance(value, ctypes.c_void_p)):
            raise TypeError("has a type that Python cannot pass. Take a pointer and a size")
        if self.passing != BY_VALUE:
            return self._pointer(value)
        if self.kind == "s":
            return self._record(value)
        return self._scalar(value) if self.is_number else self._vector(value)

    def distance(self, value: Any) -> int:
        """Among overloads, as in C++, 2 is an int and 2.0 a double, unless NumPy says otherwise."""
        if not self.is_number:
            return int(self.kind == "v")
        usual = {bool: "bool", int: "int32", float: "float64"}.get(type(value))
        own = usual or str(getattr(value, "dtype", ""))
        return 0 if own == self.dtype else 1 if own[:3] == self.dtype[:3] else 2

    def read(self, data: bytes) -> Any:
        """The Python value of a result."""
        if self.passing != BY_VALUE:
            return ctypes.c_void_p(struct.unpack_from("Q", data)[0])
        if self.kind in "vs?":
            return data[: self.size] if self.kind == "s" else None
        values = struct.unpack_from(f"={self.lanes}{self.scalar_format}", data)
        if self.kind == "B":
            values = tuple(struct.unpack("f", struct.pack("I", bits << 16))[0] for bits in values)
        return values[0] if self.lanes == 1 else values
