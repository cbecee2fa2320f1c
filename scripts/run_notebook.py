"""Executes a notebook with the CUDA C kernel and prints each cell with its output."""

import sys
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError


def show(cell: Any, **_details: Any) -> None:
    first_line, _, rest = cell.source.partition("\n")
    print(f"In[{cell.execution_count}]: {first_line}{' ...' if rest else ''}")
    for output in cell.outputs:
        if output.output_type == "stream":
            print(output.text, end="")
        elif output.output_type == "error":
            print("\n".join(output.traceback))
        else:
            print(output.data.get("text/plain", ""))
    print(flush=True)


def main(path: Path) -> int:
    notebook = nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]
    client = NotebookClient(notebook, kernel_name="cuda-c", timeout=None, on_cell_executed=show)
    try:
        client.execute(cwd=str(path.parent))
    except CellExecutionError:
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
