"""The little of NVIDIA's driver that calls from Python need. It is loaded on first use."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import time
from collections.abc import Iterator
from ctypes import byref, c_char_p, c_int, c_void_p
from typing import Any

from jupyter_cuda.errors import CudaError

NOT_READY = 600
DEVICE_ORDINAL = 9
RELAXED_CAPTURE = 2
NO_TIMING = 2
SPIN_SECONDS = 0.002


class DriverError(CudaError):
    """With the driver's own status, which tells a fault from a refusal."""

    def __init__(self, status: int, call: str) -> None:
        super().__init__(f"{call} failed with {explain(status)}.")
        self.status = status


@functools.cache
def library() -> ctypes.CDLL:
    advice = "%device cpu, or JUPYTER_CUDA_DEVICE=cpu, runs without one"
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        raise CudaError(f"There is no driver for a GPU on this machine. {advice}.") from None
    if status := driver.cuInit(0):
        raise CudaError(f"The driver finds no usable GPU (its error {status}). {advice}.")
    return driver


def explain(status: int) -> str:
    name, text = c_char_p(), c_char_p()
    library().cuGetErrorName(status, byref(name))
    library().cuGetErrorString(status, byref(text))
    return f"{(name.value or b'error %d' % status).decode()}: {(text.value or b'unknown').decode()}"


def attempt(name: str, *arguments: Any) -> int:
    """Each integer goes as a whole word, which serves for a handle, a size and an int alike."""
    words = [c_void_p(each) if isinstance(each, int) else each for each in arguments]
    return int(getattr(library(), name)(*words))


def call(name: str, *arguments: Any) -> None:
    if status := attempt(name, *arguments):
        raise DriverError(status, name.removesuffix("_v2"))


def make(name: str, *arguments: Any) -> int:
    """For a function whose first parameter is its result."""
    made = c_void_p()
    call(name, byref(made), *arguments)
    return made.value or 0


@functools.cache
def context(device: int) -> int:
    """The one that PyTorch, CuPy, JAX and the runtime all use."""
    return make("cuDevicePrimaryCtxRetain", make("cuDeviceGet", device))


@contextlib.contextmanager
def on_device(device: int) -> Iterator[None]:
    call("cuCtxPushCurrent_v2", context(device))
    try:
        yield
    finally:
        attempt("cuCtxPopCurrent_v2", None)


@contextlib.contextmanager
def beside_capture() -> Iterator[None]:
    """Loading code is no work of a stream's, so it need not spoil a graph that is being made."""
    mode = c_int(RELAXED_CAPTURE)
    attempt("cuThreadExchangeStreamCaptureMode", byref(mode))
    try:
        yield
    finally:
        attempt("cuThreadExchangeStreamCaptureMode", byref(mode))


def device_of(address: int) -> int:
    return make("cuPointerGetAttribute", DEVICE_ORDINAL, address) if address else 0


def is_capturing(stream: int) -> bool:
    status = c_int()
    return (
        bool(stream) and attempt("cuStreamIsCapturing", stream, byref(status)) == 0 < status.value
    )


def order(first: int, then: int) -> None:
    """Has the second stream wait for what the first has been given so far."""
    event = make("cuEventCreate", NO_TIMING)
    try:
        call("cuEventRecord", event, first)
        call("cuStreamWaitEvent", then, event, 0)
    finally:
        attempt("cuEventDestroy_v2", event)


def wait(stream: int) -> None:
    """By asking, since no interrupt reaches the driver's own wait."""
    start = time.monotonic()
    while attempt("cuStreamQuery", stream) == NOT_READY:
        if (waited := time.monotonic() - start) > SPIN_SECONDS:
            time.sleep(min(waited / 20, 0.01))
    # This is what has a kernel's printf written.
    call("cuStreamSynchronize", stream)
