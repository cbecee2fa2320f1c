"""Notebooks as files, and the programs that work on those."""

import os
import subprocess
import sys

import nbformat
from client import CPU, PATIENCE
from jupyter_client.kernelspec import get_kernel_spec


def code(source, *tags):
    return nbformat.v4.new_code_cell(source, metadata={"tags": list(tags)} if tags else {})


def new_notebook(cells, kernel="cuda-c"):
    """With the metadata that JupyterLab copies from the kernelspec. A string is a cell of code."""
    spec = get_kernel_spec(kernel)
    kernelspec = {"name": kernel, "display_name": spec.display_name, "language": spec.language}
    cells = [code(cell) if isinstance(cell, str) else cell for cell in cells]
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernelspec})


def read(path):
    return nbformat.read(path, as_version=4)


def printed(notebook, stream="stdout"):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return "".join(output.text for output in outputs if output.get("name") == stream)


def run_module(folder, *words, env=None, succeeds=True):
    """Runs `python -m WORDS`. Cells are built for the CPU device unless `env` says otherwise."""
    done = subprocess.run(
        [sys.executable, "-m", *words],
        cwd=folder,
        env=os.environ | CPU | (env or {}),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=False,
    )
    assert (done.returncode == 0) == succeeds, (done.stdout + done.stderr)[-5000:]
    return done
