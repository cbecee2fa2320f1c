#!/usr/bin/env python3
"""Times the debugger's first stop and its steps, beside the same cell with the debugger off.

Needs the CUDA C kernel registered with Jupyter, and gdb or cuda-gdb. Uses a cache of its own.
"""

import statistics
import time
from typing import Any

from comparison import bench_for, cell_text, numbers, parser_for
from driver import PATIENCE, Session

CASES = {"a small cell": (4, 0, 0), "the last thread of a million": (4096, 255, 4095)}
BREAKPOINT, STEPS = "int i =", 4


def ask(kernel: Session, command: str, **arguments: object) -> Any:
    content = {"type": "request", "seq": 0, "command": command, "arguments": arguments}
    kernel.client.control_channel.send(kernel.client.session.msg("debug_request", content))
    response = kernel.client.get_control_msg(timeout=PATIENCE)["content"]
    if not response["success"]:
        raise RuntimeError(response["message"])
    return response["body"]


def await_panel(kernel: Session, execution: str) -> int:
    """Waits for a stop, asks for all that JupyterLab then does, and returns its line."""
    while (message := kernel.client.get_iopub_msg(timeout=PATIENCE))["content"].get(
        "event"
    ) != "stopped":
        if is_end_of(message, execution):
            raise RuntimeError("the cell ended without stopping")
    frame = ask(kernel, "stackTrace", threadId=1)["stackFrames"][0]
    for scope in ask(kernel, "scopes", frameId=frame["id"])["scopes"]:
        ask(kernel, "variables", variablesReference=scope["variablesReference"])
    return int(frame["line"])


def is_end_of(message: dict[str, Any], execution: str) -> bool:
    is_idle = message["content"].get("execution_state") == "idle"
    return bool(is_idle and message["parent_header"].get("msg_id") == execution)


def edited_cell(blocks: int, options: str = "") -> str:
    return f"%%cu {options}\n" + cell_text("debugged", next(numbers)).replace("BLOCKS", str(blocks))


def debug(kernel: Session, code: str) -> tuple[float, list[float]]:
    """The seconds to the first stop, and those for each step."""
    line = code[: code.index(BREAKPOINT)].count("\n") + 1
    ask(kernel, "initialize")
    path = ask(kernel, "dumpCell", code=code)["sourcePath"]
    ask(kernel, "setBreakpoints", source={"path": path}, breakpoints=[{"line": line}])
    times = [time.perf_counter()]
    execution = kernel.client.execute(code)
    for step in range(STEPS + 1):
        if step:
            ask(kernel, "next", threadId=1)
        if await_panel(kernel, execution) != line + step:
            raise RuntimeError("it stopped at another line")
        times.append(time.perf_counter())
    ask(kernel, "disconnect")
    while not is_end_of(kernel.client.get_iopub_msg(timeout=PATIENCE), execution):
        pass
    kernel.client.get_shell_msg(timeout=PATIENCE)
    first, *steps = (after - before for before, after in zip(times, times[1:], strict=False))
    return first, steps


def main() -> None:
    options = parser_for(__doc__).parse_args()
    with bench_for(options) as bench, bench.kernel() as kernel:
        kernel.run(edited_cell(1))
        for name, (blocks, thread, block) in CASES.items():
            plain, firsts, steps = [], [], []
            for _ in range(bench.runs):
                plain.append(kernel.run(edited_cell(blocks)))
                first, more = debug(
                    kernel, edited_cell(blocks, f"--thread {thread} --block {block}")
                )
                firsts.append(first)
                steps += more
            stop, whole = statistics.median(firsts), statistics.median(plain)
            print(
                f"{name}: first stop {stop:.2f} s, {stop / whole:.1f}x the {whole:.2f} s of a",
                f"whole plain run; step {statistics.median(steps):.3f} s,",
                f"at most {max(steps):.3f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
