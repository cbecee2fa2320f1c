"""Names the kernels behind a fault on the GPU, which shows only at some later call."""

from __future__ import annotations

import atexit
import sys
import threading

from jupyter_cuda import arrays, driver, printing
from jupyter_cuda.errors import CudaError

FAULTS = frozenset((214, 700, 702, 710, *range(714, 720)))
MOST_NAMED = 6
CONSEQUENCE = (
    "A fault ends this Python's CUDA context for good. All that it held on the GPU is gone, "
    "PyTorch's, CuPy's and JAX's arrays too, and every later use of the GPU fails. Restart Python; "
    "in the CUDA C kernel, exit() in a Python cell does that."
)
ADVICE = (
    "To find the line, call it as name.checked[blocks, threads](...), or name.checked(...). That "
    "runs in a process of its own, and harms no context."
)

# From what has been launched since the GPU was last seen to be idle, to that GPU.
suspects: dict[str, int] = {}
_reports: list[str] = []


def report(status: int) -> CudaError:
    if _reports:
        return CudaError(
            f"The GPU is unusable since an earlier fault: {_reports[0]}\n{CONSEQUENCE}"
        )
    names = list(suspects)[-MOST_NAMED:]
    subject = (
        "Work of another library"
        if not names
        else names[0]
        if len(names) == 1
        else f"One of {', '.join(names)}"
    )
    suspects.clear()
    _reports.append(f"{subject} failed with {driver.explain(status)}.")
    return CudaError("\n".join([_reports[0], CONSEQUENCE, *[ADVICE][: len(names)]]))


def remember(first_line: str) -> None:
    """For a fault that a host function has met, and the kernel has put into words."""
    suspects.clear()
    _reports.append(first_line)


def is_known() -> bool:
    return bool(_reports)


def finish(device: int) -> int:
    """Waits in a thread, since no interrupt reaches the driver."""
    statuses = []

    def synchronize() -> None:
        driver.attempt("cuCtxSetCurrent", driver.context(device))
        statuses.append(driver.attempt("cuCtxSynchronize"))

    waiter = threading.Thread(target=synchronize, daemon=True)
    waiter.start()
    waiter.join()
    return statuses[0]


def still_running() -> KeyboardInterrupt:
    names = ", ".join(list(suspects)[-MOST_NAMED:])
    suspects.clear()
    return KeyboardInterrupt(
        f"The GPU is still running {names}. Only the end of this Python stops a kernel; in the "
        "CUDA C kernel, exit() in a Python cell ends it. name.checked[...] can be interrupted."
    )


def settle() -> None:
    """At the end of a cell: waits for what it launched, and raises a fault."""
    for device in set(suspects.values()):
        with driver.on_device(device):
            if driver.is_capturing(arrays.current_stream(device)):
                return
        try:
            with printing.collected():
                status = finish(device)
        except KeyboardInterrupt:
            raise still_running() from None
        if status in FAULTS:
            raise report(status)
    suspects.clear()


@atexit.register
def _tell_at_exit() -> None:
    """A script has no cells."""
    for device in set(suspects.values()):
        driver.attempt("cuCtxSetCurrent", driver.context(device))
        if (status := driver.attempt("cuStreamSynchronize", 0)) in FAULTS:
            print(f"CudaError: {report(status)}", file=sys.stderr)
