"""Tells which shell commands belong in the CUDA C kernel's shell.

The rest stay IPython's. Putting our nvcc on PATH for all would mislead pip and PyTorch, which take
nvcc's folder for the toolkit's.
"""

from __future__ import annotations

import mmap
import os
import re
import shutil

WORD = re.compile(r"""[^\s;&|()<>'"`]+""")
COMMAND = re.compile(r"(?:^|[;&|(])\s*(?:time\s+|\w+=\S*\s+)*([\w-]+)(?![^\s;&|)])", re.MULTILINE)
COMMENT = re.compile(r"(?:^|\s)#.*")
RUNTIME_MARK = b"JUPYTER_CUDA_EVENTS"
LARGEST_PROGRAM = 256 << 20


def has_our_runtime(path: str) -> bool:
    """Whether the file is a program that our nvcc built, and so has errors to report."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK | os.X_OK):
        return False
    try:
        with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
            return data[:4] == b"\x7fELF" and data.find(RUNTIME_MARK, 0, LARGEST_PROGRAM) >= 0
    except (OSError, ValueError):
        return False


def runs_our_program(words: list[str]) -> bool:
    folder = ""
    for before, word in zip(["", *words], words):
        path = os.path.join(folder, os.path.expanduser(word))
        if before == "cd":
            folder = path
        elif "/" in word and has_our_runtime(path):
            return True
    return False


def concerns_cuda(script: str) -> bool:
    script = COMMENT.sub("", script)
    words, commands = WORD.findall(script), COMMAND.findall(script)
    # A path after = only tells some other build where the toolkit is.
    names = {os.path.basename(word) for word in words if "=" not in word}
    return names.isdisjoint({"pip", "pip3"}) and (
        not names.isdisjoint({"nvcc", "nvprof"})
        or "make" in commands
        or ("nvidia-smi" in commands and not shutil.which("nvidia-smi"))
        or runs_our_program(words)
    )
