"""Calls that run on the GPU from Python's own process, in the context that its arrays are in."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import os
import signal
import struct
from collections.abc import Iterator
from ctypes import byref, c_void_p
from typing import Any, Callable

from jupyter_cuda import arrays, driver, faults, printing, session
from jupyter_cuda.arrays import Misfit
from jupyter_cuda.errors import CellError, CompileError, Crash, CudaError, ExitStatus
from jupyter_cuda.kernel import Message
from jupyter_cuda.library import Library, Shortcut
from jupyter_cuda.signature import SHAPE, Call, Launch, Signature

# These are laid out as in src/runtime/python: launcher.c, entry.h, and gpu/call.c and streams.h.
LAUNCH = f"={SHAPE.size}s4Q"
ENTRY_SIZE = 16
REQUEST = struct.Struct("=3Q2i")
ENDING = struct.Struct("=4i")
_cublas_handles = (c_void_p * 255)()

ATTACH_GLOBAL = 1


@functools.cache
def event_file(process: int) -> int:
    return os.memfd_create(f"events-{process}")


def take_number_like(value: Any) -> Callable[[Any], Any]:
    """Its range is checked when it is packed."""
    kind = type(value)

    def take(other: Any) -> Any:
        if type(other) is kind:
            return other
        raise Misfit

    return take


def take_aligned(take: Callable[[Any], int], alignment: int) -> Callable[[Any], int]:
    def aligned(other: Any) -> int:
        if (address := take(other)) % alignment or other.nbytes % alignment:
            raise Misfit
        return address

    return aligned


def taker_for(call: Call, place: int) -> Callable[[Any], Any] | None:
    """Checks that an argument is like this call's, where that is all that it takes to fit."""
    wanted, given = call.signature.types[place], call.given[place]
    if array := call.arrays.get(place):
        if not array.take_like or wanted.kind in "sp":
            return None
        return take_aligned(array.take_like, wanted.size) if wanted.lanes > 1 else array.take_like
    is_plain = wanted.is_number and wanted.kind in "iuf" and not isinstance(given, (str, bytes))
    if is_plain or (wanted.is_number and isinstance(given, bool) and wanted.kind == "b"):
        return take_number_like(given)
    return None


class InProcess(Library):
    """An image of kernels alone, or a shared library with a CUDA runtime of its own."""

    def __init__(self, built: Message) -> None:
        super().__init__(built)
        driver.library()
        self._launcher = ctypes.CDLL(built["launcher"])
        self._modules: dict[int, int] = {}
        self._kernels: dict[tuple[int, int], int] = {}
        if built["form"] == "library":
            try:
                with printing.collected(), driver.on_device(built["gpu"]), driver.beside_capture():
                    self._library = ctypes.CDLL(built["path"])
            except OSError as error:
                reason = str(error).replace(built["path"] + ": ", "")
                raise CompileError(f"The code cannot be loaded: {reason}.") from None
            self._library.jc_python_entries.restype = c_void_p
            self._entries: int = self._library.jc_python_entries()

    def _load_kernel(self, signature: Signature, device: int) -> int:
        if self.built["form"] == "image":
            if device not in self._modules:
                self._modules[device] = driver.make("cuModuleLoad", self.built["path"].encode())
            symbol = self.built["symbols"][signature.number].encode()
            return driver.make("cuModuleGetFunction", self._modules[device], symbol)
        kernel, entry = c_void_p(), c_void_p(self._entries + ENTRY_SIZE * signature.number)
        if status := self._library.jc_python_function(entry, byref(kernel)):
            raise driver.DriverError(status, f"Loading {signature.title}")
        return kernel.value or 0

    def _kernel(self, signature: Signature, device: int) -> int:
        key = (signature.number, device)
        if key not in self._kernels:
            with driver.beside_capture():
                self._kernels[key] = self._load_kernel(signature, device)
        return self._kernels[key]

    def _suspect(self, signature: Signature) -> str:
        if signature.is_kernel:
            return f"kernel {signature.title}"
        kernels = " or ".join(f"{each['name']} ({each['place']})" for each in self.built["kernels"])
        return f"{f'kernel {kernels}' if kernels else 'work'} that {signature.title} launched"

    def _launch(self, call: Call, shape: bytes, device: int, stream: int) -> None:
        signature = call.signature
        target = (driver.context(device), self._kernel(signature, device), stream, signature.size)
        packed = struct.pack(LAUNCH + signature.format, shape, *target, *call.values)
        if (status := self._launcher.jc_python_launch(packed)) in faults.FAULTS:
            raise faults.report(status)
        if status:
            cause = ctypes.create_string_buffer(512)
            self._launcher.jc_python_explain(packed, device, cause, ctypes.c_size_t(len(cause)))
            name, _, text = driver.explain(status).partition(": ")
            raise CudaError(
                f"The launch of {signature.title} failed with {name}: {cause.value.decode() or text}."
            )

    def _judge(self, signature: Signature, ending: bytes, stream: int) -> None:
        number, has_exited, status, has_events = ENDING.unpack_from(ending)
        events = event_file(os.getpid())
        fault = driver.attempt("cuStreamQuery", 0) if not driver.is_capturing(stream) else 0
        try:
            # Its own runtime has seen only its own launches.
            if fault in faults.FAULTS and (len(faults.suspects) > 1 or faults.is_known()):
                raise faults.report(fault)
            if has_events:
                path = f"/proc/{os.getpid()}/fd/{events}"
                session.current().ask(task="judge", events=path, signal=number)
        except CellError as error:
            if fault in faults.FAULTS and not faults.is_known():
                lines = [line for line in str(error).split("\n") if "%%cu --check" not in line]
                faults.remember(lines[0])
                raise CudaError("\n".join([*lines, faults.CONSEQUENCE, faults.ADVICE])) from None
            if isinstance(error, Crash) and number == signal.SIGSEGV:
                raise Crash(
                    f"{error}\nHost code cannot read an array that is on the GPU."
                ) from None
            raise
        finally:
            os.ftruncate(events, 0)
            os.lseek(events, 0, os.SEEK_SET)
        if fault in faults.FAULTS:
            raise faults.report(fault)
        if has_exited:
            raise ExitStatus(f"{signature.title} called exit({status}).")

    def _call_host(self, call: Call, stream: int, is_captured: bool) -> Any:
        signature, built = call.signature, self.built
        if is_captured and built["is_foreign"] and not signature.stream_places:
            raise ValueError(
                f"{signature.name} uses a library whose work cannot be moved into a CUDA graph. "
                "Give it a cudaStream_t parameter, and pass that on"
            )
        # Left on the default stream, all its work keeps the order that it has in a program.
        takes_turns = stream and not is_captured and (built["is_foreign"] or built["makes_streams"])
        request = REQUEST.pack(
            self._entries + ENTRY_SIZE * signature.number,
            0 if takes_turns else stream,
            ctypes.addressof(_cublas_handles),
            is_captured,
            event_file(os.getpid()),
        )
        ending = ctypes.create_string_buffer(ENDING.size + max(signature.result.size, 8))
        if takes_turns:
            driver.order(stream, 0)
        self._library.jc_python_call(request + signature.pack(call.values), ending)
        if any(ending[: ENDING.size]):  # type: ignore[arg-type]
            self._judge(signature, ending.raw, stream)
        if takes_turns:
            driver.order(0, stream)
        return signature.result.read(ending.raw[ENDING.size :])

    @contextlib.contextmanager
    def _copies(self, call: Call, device: int, stream: int) -> Iterator[None]:
        """A host function may read an array itself, so it gets managed memory."""
        on_host = {at: array for at, array in call.arrays.items() if array.device is None}
        copies: list[int] = []
        try:
            for block in arrays.gather(on_host, call.signature.names):
                if call.signature.is_kernel:
                    copies.append(driver.make("cuMemAlloc_v2", block.size))
                else:
                    copies.append(driver.make("cuMemAllocManaged", block.size, ATTACH_GLOBAL))
                    driver.attempt("cuMemPrefetchAsync", copies[-1], block.size, device, stream)
                driver.call("cuMemcpyAsync", copies[-1], block.address, block.size, stream)
                for place, array in block.members.items():
                    call.values[place] = copies[-1] + array.address - block.address
            if copies:
                driver.wait(stream)
            yield
            for place, array in on_host.items():
                if array.size and call.is_written(place):
                    driver.call(
                        "cuMemcpyAsync", array.address, call.values[place], array.size, stream
                    )
            if copies:
                driver.wait(stream)
        except KeyboardInterrupt:
            # Freeing would wait for the kernel.
            copies.clear()
            raise
        finally:
            for copy in copies:
                driver.attempt("cuMemFree_v2", copy)

    def _run_on(self, call: Call, launch: Launch, device: int) -> Any:
        signature, built = call.signature, self.built
        streams = [array.stream() for array in call.arrays.values() if array.stream]
        given = call.stream if launch.stream is None else launch.stream
        stream = given if given is not None else (streams or [arrays.current_stream(device)])[0]
        is_captured = driver.is_capturing(stream)
        # Memory that no stream of ours orders may be read or freed as soon as we return.
        loose = [at for at, array in call.arrays.items() if not array.stream]
        if is_captured and loose:
            raise ValueError(
                f"{signature.name}: a CUDA graph is being captured, so argument "
                f"{signature.names[loose[0]]} has to be PyTorch's or CuPy's, and on the GPU"
            )
        others = set() if is_captured or given is not None else set(streams) - {stream}
        for place, array in call.arrays.items():
            call.values[place] = 0 if array.device is None else array.address
        for place in signature.stream_places:
            call.values[place] = stream if call.values[place] is None else call.values[place]
        waits = not is_captured and (loose or built["device_prints"])
        prints = waits or (built["host_prints"] and not signature.is_kernel)
        result = None
        with (
            self._copies(call, device, stream),
            printing.collected() if prints else contextlib.nullcontext(),
        ):
            for other in others:
                driver.order(other, stream)
            if signature.is_kernel:
                self._launch(call, launch.shape, device, stream)
                faults.suspects[self._suspect(signature)] = device
            else:
                faults.suspects[self._suspect(signature)] = device
                result = self._call_host(call, stream, is_captured)
            for other in others:
                driver.order(stream, other)
            if waits:
                driver.wait(stream)
                if not signature.is_kernel and built["makes_streams"]:
                    driver.call("cuCtxSynchronize")
        return result

    def run(self, call: Call, launch: Launch) -> Any:
        devices = [array.device for array in call.arrays.values() if array.device is not None]
        device = devices[0] if devices else self.built["gpu"]
        try:
            with driver.on_device(device):
                return self._run_on(call, launch, device)
        except driver.DriverError as error:
            if error.status in faults.FAULTS:
                raise faults.report(error.status) from None
            raise CudaError(f"{call.signature.title}: {error}") from None
        except KeyboardInterrupt:
            raise (faults.still_running() if faults.suspects else KeyboardInterrupt) from None

    def shortcut(self, call: Call) -> Shortcut | None:
        signature, found = call.signature, list(call.arrays.values())
        takers: list[Any] = [taker_for(call, place) for place in range(len(call.values))]
        if not signature.is_kernel or self.built["device_prints"] or not all(takers):
            return None
        if len({type(array.owner).__module__.partition(".")[0] for array in found}) > 1:
            return None
        device = (found[0].device or 0) if found else self.built["gpu"]
        current: Any = found[0].stream if found else lambda: arrays.current_stream(device)
        context, kernel = driver.context(device), self._kernel(signature, device)
        pack, start = struct.Struct(LAUNCH + signature.format).pack, self._launcher.jc_python_launch
        count, size, suspect, suspects = (
            len(takers),
            signature.size,
            self._suspect(signature),
            faults.suspects,
        )

        def repeat(launch: Launch, given: tuple[Any, ...]) -> bool:
            if len(given) != count:
                return False
            shape, stream = launch
            try:
                values = [take(value) for take, value in zip(takers, given)]
                packed = pack(
                    shape, context, kernel, current() if stream is None else stream, size, *values
                )
            except (Misfit, struct.error, OverflowError, RuntimeError):
                return False
            if start(packed):
                return False
            suspects[suspect] = device
            return True

        return repeat
