"""The way back to the CUDA C kernel whose Python cells we run, in the middle of such a cell."""

from __future__ import annotations

import json
import os
import select
import signal
import socket
import struct

from jupyter_cuda.kernel import POLL_MILLISECONDS, KernelError, Message


class Link:
    """It has the methods of a Kernel. src/notebook/python/link.c is the other end."""

    def __init__(self, path: str) -> None:
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.connect(path)
        peer = self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
        self._kernel: int = struct.unpack("iii", peer)[0]
        self._received = bytearray()
        self._sent = self._begun = 0

    def send(self, channel: str, kind: str, content: Message, metadata: Message) -> str:
        message = {"msg_type": kind, "content": content, "metadata": metadata}
        self._socket.sendall(json.dumps(message).encode() + b"\n")
        self._sent += channel == "shell"
        return str(self._sent)

    def receive(self) -> Message | None:
        while (end := self._received.find(b"\n")) < 0:
            if not select.select([self._socket], [], [], POLL_MILLISECONDS / 1000)[0]:
                return None
            if not (more := self._socket.recv(1 << 16)):
                raise KernelError("The CUDA C kernel has ended.")
            self._received += more
        message: Message = json.loads(self._received[:end])
        del self._received[: end + 1]
        # Requests are served in order, so one that was given up cannot pass for the next.
        self._begun += message["content"].get("execution_state") == "busy"
        return message | {"parent_header": {"msg_id": str(self._begun)}}

    def interrupt(self) -> None:
        os.kill(self._kernel, signal.SIGINT)

    def close(self) -> None:
        """It lasts as long as this process does."""
