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
from typing import Any

from jupyter_cuda import arrays, driver, faults, printing, session, shortcuts
from jupyter_cuda.errors import CellError, CompileError, Crash, CudaError, ExitStatus
from jupyter_cuda.kernel import Message
from jupyter_cuda.library import Library, Shortcut
from jupyter_cuda.memory_file import open_memory_file
from jupyter_cuda.signature import NO_LAUNCH, SHAPE, Call, Launch, Signature

# These are laid out as in src/runtime/python: launcher.h, entry.h, gpu/call.c and gpu/streams.h.
LAUNCH = struct.Struct(f"={SHAPE.size}s4Q")
ENTRY_SIZE = 16
REQUEST = struct.Struct(f"={SHAPE.size}s5Q")
ENDING = struct.Struct("=4i")
_cublas_handles = (c_void_p * 255)()

ATTACH_GLOBAL = 1


@functools.cache
def event_file(process: int) -> int:
    return open_memory_file(f"events-{process}")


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
            self._library.jc_python_call.restype = ctypes.c_bool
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
        kernels = " or ".join(
            f"{each['name']} ({each['place']})" for each in signature.entry["kernels"] or ()
        )
        return f"{f'kernel {kernels}' if kernels else 'work'} that {signature.title} launched"

    def _head(self, signature: Signature, shape: bytes, device: int, stream: int) -> bytes:
        """What comes before the arguments' own bytes."""
        target = (shape, driver.context(device), stream)
        if signature.is_kernel:
            return LAUNCH.pack(*target, self._kernel(signature, device), signature.size)
        entry = self._entries + ENTRY_SIZE * signature.number
        handles = ctypes.addressof(_cublas_handles)
        return REQUEST.pack(*target, entry, handles, event_file(os.getpid())) + signature.head

    def _launch(self, call: Call, shape: bytes, device: int, stream: int) -> None:
        signature = call.signature
        packed = self._head(signature, shape, device, stream) + signature.pack(call.values)
        if (status := self._launcher.jc_python_launch(packed)) in faults.FAULTS:
            raise faults.report(status)
        if status:
            cause = ctypes.create_string_buffer(512)
            self._launcher.jc_python_explain(packed, device, cause, ctypes.c_size_t(len(cause)))
            name, _, text = driver.explain(status).partition(": ")
            reason = cause.value.decode() or text
            raise CudaError(f"The launch of {signature.title} failed with {name}: {reason}.")

    def _judge(self, signature: Signature, ending: bytes, device: int, stream: int) -> None:
        number, has_exited, status, has_events = ENDING.unpack_from(ending)
        events = event_file(os.getpid())
        with driver.on_device(device):
            fault = 0 if driver.is_capturing(stream) else driver.attempt("cuStreamQuery", stream)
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

    def _enter(self, signature: Signature, request: bytes, device: int) -> Any:
        ending = (ctypes.c_char * (ENDING.size + max(signature.result.size, 8)))()
        if signature.entry["host_prints"]:
            with printing.collected():
                went_wrong = self._library.jc_python_call(request, ending)
        else:
            went_wrong = self._library.jc_python_call(request, ending)
        if went_wrong:
            self._judge(signature, ending.raw, device, stream=REQUEST.unpack_from(request)[2])
        return signature.result.read(ending.raw[ENDING.size :])

    def _call_host(self, call: Call, device: int, stream: int, is_captured: bool) -> Any:
        signature, traits = call.signature, call.signature.entry
        if is_captured and traits["is_foreign"] and not signature.stream_places:
            raise ValueError(
                f"{signature.name} uses a library whose work cannot be moved into a CUDA graph. "
                "Give it a cudaStream_t parameter, and pass that on"
            )
        # Left on the default stream, all its work keeps the order that it has in a program.
        takes_turns = not is_captured and (traits["is_foreign"] or traits["makes_streams"])
        head = self._head(signature, NO_LAUNCH.shape, device, 0 if takes_turns else stream)
        if takes_turns:
            driver.order(stream, 0)
        result = self._enter(signature, head + signature.pack(call.values), device)
        if takes_turns:
            driver.order(0, stream)
        return result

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
        signature, traits = call.signature, call.signature.entry
        streams = [array.stream() for array in call.arrays.values() if array.stream_on]
        given = call.stream if launch.stream is None else launch.stream
        stream = given if given is not None else (streams or [arrays.current_stream(device)])[0]
        is_captured = driver.is_capturing(stream)
        # Memory that no stream of ours orders may be read or freed as soon as we return.
        loose = [at for at, array in call.arrays.items() if not array.stream_on]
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
        waits = not is_captured and (loose or traits["device_prints"])
        result = None
        with (
            self._copies(call, device, stream),
            printing.collected() if waits else contextlib.nullcontext(),
        ):
            for other in others:
                driver.order(other, stream)
            if signature.is_kernel:
                self._launch(call, launch.shape, device, stream)
                faults.suspects[self._suspect(signature)] = device
            else:
                faults.suspects[self._suspect(signature)] = device
                result = self._call_host(call, device, stream, is_captured)
            for other in others:
                driver.order(stream, other)
            if waits:
                driver.wait(stream)
                if not signature.is_kernel and traits["makes_streams"]:
                    driver.call("cuCtxSynchronize")
        return result

    def _device_of(self, call: Call) -> int:
        devices = [array.device for array in call.arrays.values() if array.device is not None]
        return devices[0] if devices else int(self.built["gpu"])

    def run(self, call: Call, launch: Launch) -> Any:
        device = self._device_of(call)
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
        signature, device = call.signature, self._device_of(call)
        if any(
            signature.entry[trait] for trait in ("device_prints", "is_foreign", "makes_streams")
        ):
            return None
        head, suspect = self._head(signature, NO_LAUNCH.shape, device, 0), self._suspect(signature)
        quick = shortcuts.make(self.built["launcher"], call, head, device, suspect)
        if not quick or signature.is_kernel:
            return quick

        def call_host(launch: Launch, given: tuple[Any, ...]) -> Any:
            if not (request := quick(launch, given)):
                return False
            faults.suspects[suspect] = device
            return (self._enter(signature, request, device),)

        return call_host
