"""Calls that run in another process, on copies: all of the CPU device's, and checked ones.

src/runtime/python/worker.c reads what this writes.
"""

from __future__ import annotations

import contextlib
import ctypes
import mmap
import os
import struct
from collections.abc import Iterator
from typing import Any

from jupyter_cuda import arrays, driver, session
from jupyter_cuda.errors import CellError, ExitStatus
from jupyter_cuda.kernel import Message
from jupyter_cuda.library import RESTORE, Library
from jupyter_cuda.memory_file import open_memory_file
from jupyter_cuda.signature import NO_LAUNCH, Call, Launch

HEAD = struct.Struct("=4I")
BLOCK = struct.Struct("=3Q63sx")
POINTER = struct.Struct("=2IQ")
RESULT = 8  # its place in the answer, after the word that says that the call came back


@contextlib.contextmanager
def shared_memory(size: int) -> Iterator[tuple[str, mmap.mmap]]:
    """It has no name in any folder, so that not even a SIGKILL leaves it behind."""
    file = open_memory_file("jupyter-cuda")
    try:
        os.ftruncate(file, size)
        with mmap.mmap(file, size) as memory:
            yield f"/proc/{os.getpid()}/fd/{file}", memory
    finally:
        os.close(file)


def address_of(memory: mmap.mmap) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))


def copy(target: int, source: int, size: int, device: int | None) -> None:
    if device is None:
        ctypes.memmove(target, source, size)
        return
    with driver.on_device(device):
        driver.call("cuMemcpy", target, source, size)
        driver.wait(0)


def await_arrays(call: Call, launch: Launch) -> None:
    for array in call.arrays.values():
        if array.device is not None:
            with driver.on_device(array.device):
                for stream in {launch.stream or 0, call.stream or 0, array.stream()}:
                    if driver.is_capturing(stream):
                        raise ValueError("a call in another process cannot be part of a CUDA graph")
                    driver.wait(stream)


class Transfer:
    """One call's pair of files."""

    def __init__(self, call: Call, launch: Launch, files: contextlib.ExitStack) -> None:
        signature = call.signature
        self._call = call
        self._blocks = arrays.gather(call.arrays, signature.names)
        pointers = [
            POINTER.pack(signature.offsets[place], number, array.address - block.address)
            for number, block in enumerate(self._blocks)
            for place, array in block.members.items()
        ]
        # No stream of Python's means anything there.
        values = [0 if at in signature.stream_places else v for at, v in enumerate(call.values)]
        tail = b"".join(pointers) + signature.head + signature.pack(values)
        head = launch.shape + HEAD.pack(signature.number, len(self._blocks), len(pointers), 0)
        end = (
            len(head) + BLOCK.size * len(self._blocks) + len(tail) + RESULT + signature.result.size
        )
        self._places = []
        for block in self._blocks:
            is_written = any(map(call.is_written, block.members))
            head += BLOCK.pack(end, block.size, is_written, f"argument {block.name}".encode())
            self._places.append(end)
            end += block.size
        question, memory = files.enter_context(shared_memory(end))
        answer, self._answer = files.enter_context(shared_memory(end))
        self.paths = [question, answer]
        memory.write(head + tail)
        await_arrays(call, launch)
        for block, place in zip(self._blocks, self._places):
            copy(address_of(memory) + place, block.address, block.size, block.device)

    def finish(self) -> Any:
        signature = self._call.signature
        if not self._answer[0]:
            raise ExitStatus(f"{signature.title} did not come back, so no array was changed.")
        for block, start in zip(self._blocks, self._places):
            for place, array in block.members.items():
                if self._call.is_written(place):
                    source = address_of(self._answer) + start + array.address - block.address
                    copy(array.address, source, array.size, array.device)
        return signature.result.read(self._answer[RESULT : RESULT + max(signature.result.size, 8)])


class Worker(Library):
    """A module of the CPU device, which stays loaded in one lasting process."""

    def run(self, call: Call, launch: Launch) -> Any:
        with contextlib.ExitStack() as files:
            transfer = Transfer(call, launch, files)
            library = {key: self.built[key] for key in ("path", "worker", "settings")}
            session.current().ask(task="call", library=library, files=transfer.paths)
            return transfer.finish()


class Program(Library):
    """A program for the GPU, which each call starts anew under compute-sanitizer."""

    def __init__(self, built: Message, request: Message) -> None:
        super().__init__(built)
        self._request = request
        self._restorations: list[Call] = []

    def move(self, variable: str, value: bytearray | None, task: int) -> int:
        """Values only ever go in, at the start of the run."""
        assert task == RESTORE
        self._restorations.append(self.variables[variable].bind((value, task), {}))
        return 0

    def run(self, call: Call, launch: Launch) -> Any:
        with contextlib.ExitStack() as files:
            transfers = [Transfer(each, NO_LAUNCH, files) for each in self._restorations]
            transfers.append(Transfer(call, launch, files))
            paths = [path for transfer in transfers for path in transfer.paths]
            ran = session.current().ask(**self._request, files=paths)
            if ran["entries"] != self.built["entries"]:
                raise CellError(f"{call.signature.name} changed during the call. Call it again.")
            return transfers[-1].finish()
