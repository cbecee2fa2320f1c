"""Drives a kernel through jupyter_client, and times its cells as a user feels them."""

import statistics
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.manager import KernelManager

PATIENCE = 300


@dataclass
class Session:
    manager: KernelManager
    client: BlockingKernelClient
    seconds_to_ready: float
    last_view: str = ""

    def run_all(self, cells: Sequence[str]) -> tuple[float, str]:
        """Sends the cells at once. Returns the time until the last is idle, and their stdout."""
        printed = []
        start = time.perf_counter()
        waiting = {self.client.execute(cell) for cell in cells}
        while waiting:
            message = self.client.get_iopub_msg(timeout=PATIENCE)
            content = message["content"]
            if message["msg_type"] == "stream" and content["name"] == "stdout":
                printed.append(content["text"])
            elif message["msg_type"].endswith("display_data"):
                self.last_view = content["data"].get("text/plain") or self.last_view
            elif message["msg_type"] == "error" and not self.lacks_only_a_gpu(content):
                raise RuntimeError("\n".join(content["traceback"]))
            elif content.get("execution_state") == "idle":
                waiting.discard(message["parent_header"].get("msg_id"))
        seconds = time.perf_counter() - start
        for _ in cells:
            self.client.get_shell_msg(timeout=PATIENCE)
        return seconds, "".join(printed)

    def run(self, cell: str) -> float:
        return self.run_all([cell])[0]

    def run_for_view(self, cell: str) -> tuple[float, str]:
        """Also returns the text of the last thing that it displayed."""
        return self.run(cell), self.last_view

    @staticmethod
    def lacks_only_a_gpu(error: Mapping[str, object]) -> bool:
        return "there is no driver" in str(error["traceback"])

    def resident_megabytes(self) -> float:
        status = Path(f"/proc/{getattr(self.manager.provisioner, 'pid')}/status").read_text()  # noqa: B009
        return int(status.split("VmRSS:")[1].split()[0]) / 1024


def await_answer(client: BlockingKernelClient) -> None:
    """wait_for_ready() would add pauses of its own to the time."""
    request = client.kernel_info()
    while client.get_shell_msg(timeout=PATIENCE)["parent_header"]["msg_id"] != request:
        pass


@contextmanager
def session(name: str, folder: Path, env: Mapping[str, str]) -> Iterator[Session]:
    manager = KernelManager(kernel_name=name)
    start = time.perf_counter()
    manager.start_kernel(cwd=str(folder), env=dict(env))
    client = manager.client()
    # Otherwise a client that finds the port not open yet waits 0.1 s before it tries again.
    client.context.reconnect_ivl = 2
    client.start_channels(hb=False)
    try:
        await_answer(client)
        ready = time.perf_counter() - start
        client.wait_for_ready(PATIENCE)
        yield Session(manager, client, ready)
    finally:
        client.stop_channels()
        manager.shutdown_kernel()


def median(runs: int, measure: Callable[[], float]) -> float:
    return statistics.median(measure() for _ in range(runs))
