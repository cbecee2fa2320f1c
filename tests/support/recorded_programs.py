"""Which of tests/data/programs run on the CPU device."""

from client import DATA

NEEDS_A_GPU = {"cub"}
PROGRAMS = sorted({path.stem for path in (DATA / "programs").glob("*.cu")} - NEEDS_A_GPU)
# Between them, these share memory among threads in every way that the others do.
SHARING = ["cooperative", "handoffs", "heap", "lanes", "ptx_memory", "textbook", "wmma"]
