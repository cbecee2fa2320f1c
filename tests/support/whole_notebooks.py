"""Runs whole notebooks, each only once in a run of pytest, whichever worker asks."""

import fcntl
import hashlib
import pickle


def run_once(kernel, way, sources, folder):
    """The finished cells. `way` names the fresh kernel's settings, and `folder` keeps results."""
    name = hashlib.sha256(repr((kernel.manager.kernel_name, way, sources)).encode()).hexdigest()
    kept = folder / f"{name}.pickle"
    with open(folder / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not kept.exists():
            kept.write_bytes(pickle.dumps([kernel.ok(source) for source in sources]))
        return pickle.loads(kept.read_bytes())
