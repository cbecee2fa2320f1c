"""Sees one request through: its output goes to IPython, and input and interrupts go back."""

from __future__ import annotations

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator
from typing import Any, Protocol

from jupyter_cuda.kernel import Message

END_OF_FILE = "\x04"


class Channel(Protocol):
    """The way to a kernel."""

    def send(self, channel: str, kind: str, content: Message, metadata: Message) -> str: ...
    def receive(self) -> Message | None: ...
    def interrupt(self) -> None: ...
    def close(self) -> None: ...


class Relay:
    def __init__(self, kernel: Channel, display_publisher: Any) -> None:
        self._kernel = kernel
        self._displays = display_publisher
        self._state = "sent"
        self._reply: Message | None = None
        self._prompting = False
        self._latest_display: Message | None = None
        self.interrupted = False

    def execute(self, code: str, metadata: Message) -> Message:
        """Returns the content of the reply."""
        content = {"code": code, "allow_stdin": True, "stop_on_error": False}
        passed_on = False
        with self._catching_interrupts():
            request = self._kernel.send("shell", "execute_request", content, metadata)
            while self._reply is None or self._state != "idle":
                # Before it is busy, the kernel would take the signal for a stray one.
                if self.interrupted and self._state == "busy" and not passed_on:
                    self._kernel.interrupt()
                    passed_on = True
                message = self._kernel.receive()
                if message and message["parent_header"].get("msg_id") == request:
                    self._take(message["msg_type"], message["content"])
        return self._reply

    @contextlib.contextmanager
    def _catching_interrupts(self) -> Iterator[None]:
        """A KeyboardInterrupt at just any line could lose a message."""
        if threading.current_thread() is not threading.main_thread():
            yield
            return
        before = signal.signal(signal.SIGINT, self._on_interrupt)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, before)

    def _on_interrupt(self, _number: int, _frame: object) -> None:
        self.interrupted = True
        if self._prompting:
            self._prompting = False
            raise KeyboardInterrupt

    def _take(self, kind: str, content: Message) -> None:
        if kind == "status":
            self._state = content["execution_state"]
        elif kind == "execute_reply":
            self._reply = content
        elif kind == "stream":
            stream = sys.stdout if content["name"] == "stdout" else sys.stderr
            stream.write(content["text"])
            stream.flush()
        elif kind in ("display_data", "update_display_data", "execute_result"):
            self._displays.publish(
                content["data"],
                content["metadata"],
                transient=content.get("transient"),
                update=kind == "update_display_data",
            )
            self._latest_display = content.get("transient")
        elif kind == "clear_output":
            # It means the kernel's status line, and must spare what Python has printed.
            self._displays.publish({"text/plain": ""}, transient=self._latest_display, update=True)
        elif kind == "input_request" and not self.interrupted:
            self._answer(content["prompt"])

    def _answer(self, prompt: str) -> None:
        try:
            self._prompting = True
            line = input(prompt)
        except (EOFError, NotImplementedError):  # the latter is ipykernel's "no stdin here"
            line = END_OF_FILE
        except KeyboardInterrupt:
            return
        finally:
            self._prompting = False
        self._kernel.send("stdin", "input_reply", {"value": line}, {})
