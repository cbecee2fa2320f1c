"""Finds the memory of an array, whichever library made it. Imports none of them."""

from __future__ import annotations

import ctypes
import functools
import math
import sys
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Callable

from jupyter_cuda import driver

KINDS = {"b": "bool", "i": "int", "u": "uint", "f": "float", "c": "complex"}


@dataclass
class Array:
    owner: Any  # keeps the memory alive
    address: int
    size: int  # in bytes, as the next two are
    element_size: int
    row_size: int
    dtype: str
    device: int | None = None  # the GPU that it is on
    is_contiguous: bool = True
    why_read_only: str | None = None
    # Tells the stream that its library is working on, on a GPU. Without one, each call waits.
    stream_on: Callable[[int], int] | None = None
    # For another of its class: functions, each followed by what it returns if the two are alike.
    probes: tuple[Any, ...] = ()
    address_of: Callable[[Any], int] | None = None

    def stream(self) -> int:
        return self.stream_on(self.device or 0) if self.stream_on else 0


def torch_stream() -> Callable[[int], int]:
    return sys.modules["torch"]._C._cuda_getCurrentRawStream  # type: ignore[no-any-return]


@functools.cache
def cupy_stream() -> Callable[[int], int]:
    current = sys.modules["cupy"].cuda.get_current_stream
    return lambda device: current(device).ptr


def current_stream(device: int) -> int:
    """For a call that has no array on the GPU."""
    torch = sys.modules.get("torch")
    stream = torch_stream()(device) if torch and torch.cuda.is_initialized() else 0
    return stream or (cupy_stream()(device) if "cupy" in sys.modules else 0)


def of_torch(tensor: Any) -> Array:
    if tensor.layout != sys.modules["torch"].strided or tensor.device.type not in ("cpu", "cuda"):
        raise TypeError(f"is a {tensor.layout} tensor on {tensor.device}, with no plain memory")
    if tensor.is_conj() or tensor.is_neg():
        raise ValueError("is a lazy view. Pass its .resolve_conj().resolve_neg()")
    size, row = tensor.element_size(), tensor.shape[-1] if tensor.dim() else 1
    name = str(tensor.dtype).removeprefix("torch.")
    array = Array(tensor, tensor.data_ptr(), tensor.numel() * size, size, row * size, name)
    array.is_contiguous = tensor.is_contiguous()
    if tensor.is_cuda:
        kind = type(tensor)
        array.device, array.stream_on = tensor.get_device(), torch_stream()
        array.probes = (attrgetter("dtype"), tensor.dtype, kind.get_device, array.device)
        array.probes += (kind.is_contiguous, True, *(kind.is_conj, False) * tensor.is_complex())
        array.address_of = kind.data_ptr
    return array


def name_of(dtype: Any) -> str:
    if dtype.hasobject:
        raise TypeError("holds Python objects, not numbers")
    if not dtype.isnative:
        raise ValueError("has the other byte order. Pass its .astype(x.dtype.newbyteorder())")
    return "record" if dtype.names else str(dtype.name)


def of_ndarray(array: Any, address: int) -> Array:
    """NumPy, CuPy and JAX spell these alike."""
    row = array.shape[-1] if array.ndim else 1
    size = array.dtype.itemsize
    return Array(array, address, array.nbytes, size, row * size, name_of(array.dtype))


def of_numpy(values: Any) -> Array:
    array = of_ndarray(values, values.__array_interface__["data"][0])
    array.is_contiguous = values.flags.c_contiguous
    array.why_read_only = None if values.flags.writeable else "it is read-only"
    return array


def of_cupy(values: Any) -> Array:
    array = of_ndarray(values, values.data.ptr)
    array.is_contiguous = values.flags.c_contiguous
    array.device, array.stream_on = values.data.device_id, cupy_stream()
    traits = attrgetter("dtype", "_c_contiguous", "data.device_id")
    array.probes, array.address_of = (traits, traits(values)), attrgetter("data.ptr")
    return array


def of_jax(values: Any) -> Array:
    if isinstance(values, sys.modules["jax"].core.Tracer):
        raise TypeError("is being traced by JAX, so it has no memory. Call this outside jax.jit")
    if len(values.devices()) > 1:
        raise ValueError("is spread over several devices")
    if next(iter(values.devices())).platform == "cpu":
        array = of_numpy(sys.modules["numpy"].asarray(values))
    else:
        array = of_ndarray(values, values.block_until_ready().unsafe_buffer_pointer())
        array.device = driver.device_of(array.address)
    array.why_read_only = "JAX arrays cannot change"
    return array


def of_interface(owner: Any, interface: dict[str, Any]) -> Array:
    """Numba's arrays, and those of any other library that has __cuda_array_interface__."""
    (address, is_read_only), shape = interface["data"], interface["shape"]
    kind, size = interface["typestr"][1], int(interface["typestr"][2:])
    name = KINDS.get(kind, "record") + (str(8 * size) if kind in "iufc" else "")
    array = Array(owner, address, math.prod(shape) * size, size, (1, *shape)[-1] * size, name)
    packed = [math.prod(shape[axis + 1 :]) * size for axis in range(len(shape))]
    array.is_contiguous = list(interface.get("strides") or packed) == packed
    array.why_read_only = "it is read-only" if is_read_only else None
    array.device = driver.device_of(address)
    if stream := interface.get("stream"):
        array.stream_on = lambda _device: int(stream)
    return array


def of_bytes(text: bytes | bytearray) -> Array:
    if isinstance(text, bytearray):
        memory = (ctypes.c_char * len(text)).from_buffer(text)
    else:
        memory = ctypes.create_string_buffer(text)
    why = None if isinstance(text, bytearray) else "text and bytes cannot change"
    return Array(memory, ctypes.addressof(memory), len(memory), 1, 1, "uint8", why_read_only=why)


READERS = (
    ("torch", "Tensor", of_torch),
    ("numpy", "ndarray", of_numpy),
    ("cupy", "ndarray", of_cupy),
    ("jax", "Array", of_jax),
)


def array_of(value: Any) -> Array | None:
    """An error's text is to follow the argument's name."""
    for library, name, reader in READERS:
        if isinstance(value, getattr(sys.modules.get(library), name, ())):
            return reader(value)
    if isinstance(value, (str, bytes, bytearray)):
        return of_bytes(value.encode() if isinstance(value, str) else value)
    interface = getattr(value, "__cuda_array_interface__", None)
    return of_interface(value, interface) if interface else None


@dataclass
class Block:
    """A stretch of memory that is copied as one, so that arrays that overlap still do."""

    address: int
    size: int
    device: int | None
    name: str
    members: dict[int, Array]  # by their places among the arguments


def gather(arrays: dict[int, Array], names: list[str]) -> list[Block]:
    blocks: list[Block] = []
    for place, array in sorted(arrays.items(), key=lambda each: each[1].address):
        if not array.size:
            continue
        if not blocks or array.address >= blocks[-1].address + blocks[-1].size:
            blocks.append(Block(array.address, 0, array.device, names[place], {}))
        block = blocks[-1]
        block.size = max(block.size, array.address + array.size - block.address)
        block.members[place] = array
    return blocks
