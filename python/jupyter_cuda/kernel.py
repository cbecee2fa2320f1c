"""Starts a CUDA C kernel and exchanges messages with it. Knows nothing of IPython.

It uses plain sockets, because jupyter_client's own clients need an event loop, and the one of this
thread is busy running the cell that calls us.
"""

from __future__ import annotations

import json
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import zmq
from jupyter_client.session import Session

Message = dict[str, Any]

PORTS = {"shell": 1, "iopub": 2, "stdin": 3, "control": 4, "hb": 5}
POLL_MILLISECONDS = 50
LONGEST_SOCKET_FOLDER = 60


class KernelError(RuntimeError):
    """The CUDA C kernel is missing, or has ended."""


def find_program() -> Path:
    """Prefers the program that was installed with this module to any other on PATH."""
    for prefix in Path(__file__).resolve().parents:
        program = prefix / "bin" / "jupyter-cuda"
        if program.is_file() and (prefix / "lib" / "jupyter-cuda").is_dir():
            return program
    if found := shutil.which("jupyter-cuda"):
        return Path(found)
    raise KernelError(f"There is no jupyter-cuda program beside {__file__}, nor on PATH.")


class Kernel:
    def __init__(self, program: Path) -> None:
        self._session = Session(key=secrets.token_hex(32).encode())
        self._context = zmq.Context()
        fits = len(os.fsencode(tempfile.gettempdir())) <= LONGEST_SOCKET_FOLDER
        # Once connected, the sockets need no names, so even a SIGKILL leaves no file behind.
        with tempfile.TemporaryDirectory(dir=None if fits else "/tmp") as folder:
            self._process = self._start(program, Path(folder))
            try:
                self._sockets = {
                    name: self._connect(folder, name) for name in ("iopub", "shell", "stdin")
                }
                # The kernel greets each subscriber, and from then on no output is missed.
                while not self.receive():
                    pass
            except BaseException:
                self.close()
                raise

    def _start(self, program: Path, folder: Path) -> subprocess.Popen[bytes]:
        connection = {
            "transport": "ipc",
            "ip": str(folder / "kernel"),
            "key": self._session.key.decode(),
            "signature_scheme": self._session.signature_scheme,
            **{f"{name}_port": port for name, port in PORTS.items()},
        }
        file = folder / "connection.json"
        file.write_text(json.dumps(connection))
        return subprocess.Popen(
            [program, "kernel", "-f", file],
            env={**os.environ, "JPY_PARENT_PID": str(os.getpid())},
            stdin=subprocess.DEVNULL,
            # Jupyter signals our whole process group, but only we know when to pass that on.
            start_new_session=True,
        )

    def _connect(self, folder: str, name: str) -> zmq.Socket[bytes]:
        socket = self._context.socket(zmq.SUB if name == "iopub" else zmq.DEALER)
        socket.reconnect_ivl = 5
        if name == "iopub":
            socket.subscribe(b"")
        else:
            socket.identity = self._session.bsession
            socket.immediate = True  # so that being writable means being connected
            socket.sndtimeo = POLL_MILLISECONDS  # the kernel may end just before a send
        socket.connect(f"ipc://{folder}/kernel-{PORTS[name]}")
        while name != "iopub" and not socket.poll(POLL_MILLISECONDS, zmq.POLLOUT):
            self._check_alive()
        return socket

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def _check_alive(self) -> None:
        if not self.is_alive():
            raise KernelError(
                f"The CUDA C kernel ended with status {self._process.returncode}. The next cell "
                "starts a new one, without the definitions and settings of this one."
            )

    def send(self, channel: str, kind: str, content: Message, metadata: Message) -> str:
        """Returns the message's id."""
        socket = self._sockets[channel]
        message = self._session.msg(kind, content, metadata=metadata)
        while True:
            try:
                self._session.send(socket, message)
            except zmq.Again:
                self._check_alive()
            else:
                return str(message["header"]["msg_id"])

    def receive(self) -> Message | None:
        """The next message, or None after a moment. Output comes before a prompt."""
        sockets = list(self._sockets.values())
        readable, _, _ = zmq.select(sockets, [], [], POLL_MILLISECONDS / 1000)
        for socket in sockets:
            if socket in readable:
                message: Message | None = self._session.recv(socket)[1]
                return message
        self._check_alive()
        return None

    def interrupt(self) -> None:
        self._process.send_signal(signal.SIGINT)

    def close(self) -> None:
        self._process.terminate()
        try:
            self._process.wait(5)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._context.destroy(linger=0)
