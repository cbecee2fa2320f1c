"""Drives the installed kernel through jupyter_client, as a notebook would."""

import os
import queue
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

import zmq
from jupyter_client import KernelManager

TESTS = Path(__file__).parent.parent
DATA = TESTS / "data"
PREFIX = Path(os.environ["JUPYTER_CUDA_TEST_PREFIX"])
PROGRAM = PREFIX / "bin" / "jupyter-cuda"
PATIENCE = 240

CPU = {"JUPYTER_CUDA_DEVICE": "cpu", "JUPYTER_CUDA_NVCC": "none"}
NVCC = {"JUPYTER_CUDA_DEVICE": "gpu"}
WAYS = {"cpu": CPU, "gpu": NVCC, "nvcc": NVCC, "plain": NVCC | {"JUPYTER_CUDA_BUILD": "plain"}}


# For a kernel that must still be running at exit: the driver may print as soon as one has ended.
DAWDLE = "if (threadIdx.x == 0) for (int i = 0; i < 300; i++) __nanosleep(1000000);"


def cli(*words, env=None, **options):
    """Runs jupyter-cuda to its end."""
    options.setdefault("input", "")
    return subprocess.run(
        [PROGRAM, *words],
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=False,
        **options,
    )


def program(body, top=""):
    """A complete program. With a one-line `top`, its body starts on line 4."""
    return f"#include <stdio.h>\n{top}\nint main(int argc, char **argv) {{\n{body}\n}}\n"


def line_of(code, text):
    """The number of the one line of `code` that holds `text`."""
    (number,) = [i for i, line in enumerate(code.split("\n"), 1) if text in line]
    return number


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(") ", 1)[1][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def is_passing(message, kind):
    """Any build or launch may be slow on a busy machine, so tests see these apart."""
    return message["content"].get("transient", {}).get("display_id", "").startswith(f"{kind}-")


@dataclass
class Cell:
    """One execute request, and what has come back so far."""

    msg_id: str
    messages: list = field(default_factory=list)
    reply: dict = field(default_factory=dict)
    status: list = field(default_factory=list)
    progress_messages: list = field(default_factory=list)
    prompts: int = 0
    idle: bool = False

    def contents(self, kind):
        return [m["content"] for m in self.messages if m["msg_type"] == kind]

    def stream(self, name):
        return "".join(c["text"] for c in self.contents("stream") if c["name"] == name)

    @property
    def stdout(self):
        return self.stream("stdout")

    @property
    def stderr(self):
        return self.stream("stderr")

    @property
    def progress(self):
        return [m["content"]["data"]["text/plain"] for m in self.progress_messages]

    def _displayed(self, notes):
        texts = [c["data"]["text/plain"] for c in self.contents("display_data")]
        return "\n".join(text for text in texts if text.startswith("Note: ") == notes)

    @property
    def displays(self):
        return self._displayed(notes=False)

    @property
    def notes(self):
        return self._displayed(notes=True)

    @property
    def remarks(self):
        """Empty if the kernel has had nothing to say."""
        return self.stderr + self.notes

    @property
    def result(self):
        return "\n".join(c["data"]["text/plain"] for c in self.contents("execute_result"))

    @property
    def ename(self):
        return self.reply.get("ename")

    @property
    def traceback(self):
        return "\n".join(self.reply.get("traceback", []))

    @property
    def label(self):
        return f"In[{self.reply['execution_count']}]"

    @property
    def shown(self):
        return "\n".join([self.stdout, self.remarks, self.displays, self.result, self.traceback])

    def __repr__(self):
        return f"<{self.reply.get('status')}: {self.shown.strip()[:3000]}>"


class Kernel:
    def __init__(self, folder, env=None, manager=None):
        self.folder = Path(folder)
        self.manager = manager or KernelManager(kernel_name="cuda-c")
        try:
            self.start(env)
        except RuntimeError:
            # jupyter_client lets go of the ports that it picks, so another test may take one.
            self.client.stop_channels()
            self.manager.shutdown_kernel(now=True)
            self.manager = manager or KernelManager(kernel_name="cuda-c")
            self.start(env)
        self.cells = {}
        self.debug_events = []

    def start(self, env):
        self.manager.start_kernel(cwd=str(self.folder), env=os.environ | (env or {}))
        self.process = self.manager.provisioner.process
        self.client = self.manager.client()
        self.client.start_channels()
        self.client.wait_for_ready(PATIENCE)
        self.poller = zmq.Poller()
        for name in ("iopub", "shell", "stdin"):
            self.poller.register(getattr(self.client, f"{name}_channel").socket, zmq.POLLIN)

    def close(self):
        """Shuts down, and checks that the exit was clean, which is where sanitizers speak."""
        was_running = self.manager.is_alive()
        process = self.manager.provisioner.process
        self.client.stop_channels()
        self.manager.shutdown_kernel()
        assert not was_running or process.returncode == 0

    def send(self, code, cell_id=None, metadata=None, **content):
        content = {"code": code, "allow_stdin": False, "stop_on_error": False} | content
        message = self.client.session.msg("execute_request", content)
        message["metadata"].update(metadata or {})
        if cell_id:
            message["metadata"]["cellId"] = cell_id
        self.client.shell_channel.send(message)
        cell = self.cells[message["header"]["msg_id"]] = Cell(message["header"]["msg_id"])
        return cell

    def _take(self, channel, seconds):
        try:
            message = channel.get_msg(timeout=seconds)
        except queue.Empty:
            return False
        cell = self.cells.get(message["parent_header"].get("msg_id"))
        if message["msg_type"] == "debug_event":
            self.debug_events.append(message["content"])
        elif cell and message["msg_type"] == "execute_reply":
            cell.reply = message["content"]
        elif cell and message["msg_type"] == "input_request":
            cell.prompts += 1
        elif cell and message["msg_type"] == "clear_output":
            cell.status.append("clear_output")
        elif cell and is_passing(message, "status"):
            cell.status.append(message["content"]["data"]["text/plain"])
        elif cell and is_passing(message, "progress"):
            cell.progress_messages.append(message)
        elif cell:
            cell.messages.append(message)
            cell.idle |= message["content"].get("execution_state") == "idle"
        return True

    def wait(self, condition):
        """Collects messages until the condition holds."""
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting: {list(self.cells.values())[-1]}"
            if not self._take(self.client.iopub_channel, 0):
                assert self.poller.poll(20) or self.manager.is_alive(), "the kernel died"
                # What was printed before a reply or a prompt is taken first.
                if not self._take(self.client.iopub_channel, 0):
                    self._take(self.client.shell_channel, 0)
                    self._take(self.client.stdin_channel, 0)

    def finish(self, cell):
        self.wait(lambda: cell.reply and cell.idle)
        # A grader gives no marks to a cell with stderr.
        assert "\nNote: " not in "\n" + cell.stderr, cell
        return cell

    def run(self, code, answers=None, **options):
        """Runs a cell to its end. With `answers`, the client has stdin and gives them in turn."""
        cell = self.send(code, allow_stdin=answers is not None, **options)
        for number, answer in enumerate(answers or [], 1):
            self.wait(lambda number=number: cell.prompts == number or cell.reply)
            assert cell.prompts == number, cell
            self.client.input(answer)
        return self.finish(cell)

    def ok(self, code, **options):
        cell = self.run(code, **options)
        assert cell.reply["status"] == "ok", cell
        return cell

    def fails(self, ename, code, **options):
        cell = self.run(code, **options)
        assert cell.ename == ename, cell
        assert [c["ename"] for c in cell.contents("error")] == [ename]
        return cell

    def ask(self, kind, channel="shell", **content):
        """Sends any other request, and returns its reply's content."""
        socket = getattr(self.client, f"{channel}_channel")
        message = self.client.session.msg(kind, content)
        socket.send(message)
        while True:
            reply = socket.get_msg(timeout=PATIENCE)
            if reply["parent_header"]["msg_id"] == message["header"]["msg_id"]:
                return reply["content"]
