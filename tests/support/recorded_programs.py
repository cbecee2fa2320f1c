"""The programs in tests/data/programs, which run on both devices."""

from client import DATA

PROGRAMS = sorted(path.stem for path in (DATA / "programs").glob("*.cu"))
# Between them, these share memory among threads in every way that the others do.
SHARING = [
    "cooperative",
    "handoffs",
    "heap",
    "lanes",
    "libcudacxx",
    "ptx_memory",
    "textbook",
    "wmma",
]
# These take ten seconds each to build, and reach no part of the runtime that the others do not.
MOSTLY_CCCL = ["cub_device", "thrust", "thrust_kernels"]
