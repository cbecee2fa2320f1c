"""What /proc says of a process, and a build that stays to be looked at."""

import ctypes
import functools
import os
import re
import time
from pathlib import Path

from client import PROGRAM, program, wait_until

MB = 1 << 20


@functools.cache
def is_sanitized():
    """Under ASan, the kernel's memory and speed say nothing of the product's."""
    return b"__asan_init" in PROGRAM.read_bytes()


def memory(pid, field="VmRSS"):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+)", status)[1]) * 1024


def peak_memory(pid):
    """Where Linux keeps no peak, as under gVisor, the present size."""
    return memory(pid, "VmHWM" if "VmHWM" in Path(f"/proc/{pid}/status").read_text() else "VmRSS")


def descriptors(pid):
    return len(os.listdir(f"/proc/{pid}/fd"))


def _stat(pid):
    """The fields after the name, of which the first is the state."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(") ", 1)[1].split()
    except (OSError, IndexError):
        return None


def cpu_seconds(pid):
    """Its own, without its children's."""
    clock = ctypes.c_int()
    assert ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)) == 0
    return time.clock_gettime(clock.value)


def descendants(pid):
    """Zombies too."""
    stats = {int(name): _stat(name) for name in os.listdir("/proc") if name.isdigit()}
    found = [pid]
    for parent in found:
        found += [child for child, stat in stats.items() if stat and int(stat[1]) == parent]
    return found[1:]


def name_of(pid):
    try:
        return Path(f"/proc/{pid}/comm").read_text().strip()
    except OSError:
        return ""


def start_stuck_build(kernel):
    """The compiler waits for a header that is a pipe. The kernel must not wait there too."""
    os.mkfifo(kernel.folder / "never.h")
    cell = kernel.send('#include "never.h"\n' + program(""))
    writer = []

    def has_reader():
        try:
            writer.append(os.open(kernel.folder / "never.h", os.O_WRONLY | os.O_NONBLOCK))
        except OSError:
            return False
        return True

    wait_until(has_reader, 240)
    return cell, os.fdopen(writer[0], "w")


def compilers(kernel):
    return [pid for pid in descendants(kernel.process.pid) if name_of(pid) == "cc1plus"]
