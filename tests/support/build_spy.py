"""Ways to tell from outside whether a cell was built, and how."""

import os
import shutil
import time
from pathlib import Path

from client import NVCC, Kernel, cli, program, wait_until
from processes import descendants, name_of

FRONT_ENDS = ("cicc", "cudafe++")


class Cache:
    """A cache of a test's own, which starts with the runtime that the other tests have built."""

    def __init__(self, folder, env):
        (folder / "seed.cu").write_text(program(""))
        assert cli("run", "--compile-only", folder / "seed.cu", env=env).returncode == 0
        self.builds = folder / "cache" / "jupyter-cuda" / "builds"
        self.builds.parent.mkdir(parents=True, mode=0o700)
        self.builds.mkdir()
        self.env = env | {"XDG_CACHE_HOME": str(folder / "cache")}
        for entry in Path(os.environ["XDG_CACHE_HOME"], "jupyter-cuda", "builds").glob("[!.]*"):
            if description_of(entry) == b"{}\n":
                shutil.copy(entry, self.builds)

    def products(self):
        """A build writes a new file, even where it replaces an entry."""
        entries = self.builds.glob("[!.]*")
        return {(e.name, e.stat().st_ino) for e in entries if b'"loadable"' in description_of(e)}

    def run(self, kernel, code):
        """The cell, and whether it came from the cache."""
        before = self.products()
        # A file that was saved in the same tick of the clock as a build began keeps it uncached.
        time.sleep(0.02)
        cell = kernel.ok(code)
        return cell, bool(before) and self.products() == before


def description_of(entry):
    try:
        with entry.open("rb") as file:
            file.readline()
            return file.readline()
    except FileNotFoundError:
        return b""


class WatchedNvcc:
    """A script in nvcc's place, which notes every call. `dry_run_filter` may change the plan."""

    def __init__(self, folder, dry_run_filter="cat"):
        self.log = folder / "nvcc.log"
        self.log.touch()
        self.path = folder / "bin" / "nvcc"
        self.path.parent.mkdir()
        real = shutil.which("nvcc")
        self.path.write_text(
            f'#!/bin/sh\necho "$*" >> {self.log}\n'
            f'case "$*" in *--dryrun\\ --keep*) {real} "$@" 2>&1 | {dry_run_filter};;\n'
            f'*) exec {real} "$@";; esac\n'
        )
        self.path.chmod(0o755)
        self.env = NVCC | {"JUPYTER_CUDA_NVCC": str(self.path)}

    def calls(self):
        """Since this was last asked."""
        lines = self.log.read_text().splitlines()
        self.log.write_text("")
        return lines

    def builds(self):
        return [call for call in self.calls() if " -o " in call and "--dryrun" not in call]


def front_ends(kernel: Kernel):
    return [pid for pid in descendants(kernel.process.pid) if name_of(pid) in FRONT_ENDS]


def await_primed(kernel):
    """Waits until no more is being prepared. Returns the front ends that wait for the next cell."""

    def is_settled():
        earlier = activity()
        time.sleep(0.2)
        return front_ends(kernel) and earlier == activity()

    def activity():
        stats = [Path(f"/proc/{pid}/stat") for pid in descendants(kernel.process.pid)]
        try:
            fields = [stat.read_text().rsplit(") ", 1)[1].split() for stat in stats]
        except (OSError, IndexError):
            return object()
        return object() if any(each[0] in "RD" for each in fields) else len(fields)

    wait_until(is_settled, 200)
    return front_ends(kernel)
