"""scripts/check_layers, on a small tree of its own."""

import subprocess

import pytest
from client import TESTS


def check(root, *includes):
    for file, header in includes:
        path = root / "src" / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#include "{header}"\n')
    command = [TESTS.parent / "scripts" / "check_layers", root]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_includes_that_point_down_pass(tmp_path):
    done = check(tmp_path, ("run/a.c", "base/b.h"), ("device/cpu/c.c", "device/device.h"))
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("file", "header"),
    [
        ("base/a.c", "run/b.h"),
        ("device/cpu/a.c", "device/gpu/b.h"),
        ("device/gpu/a.h", "device/target.h"),
        ("notebook/modes/a.c", "device/gpu/b.h"),
        ("notebook/execute/a.c", "notebook/modes/b.h"),
        ("jupyter/a.c", "toolchain/b.h"),
        ("runtime/common/a.c", "../../base/b.h"),
        ("run/a.c", "runtime/common/event.h"),
        ("unlisted/a.c", "base/b.h"),
    ],
)
def test_any_other_is_refused(tmp_path, file, header):
    done = check(tmp_path, (file, header))
    assert done.returncode and done.stderr.startswith(f"src/{file}:1: ")


def test_a_cycle_inside_a_folder_is_refused(tmp_path):
    done = check(tmp_path, ("run/a.c", "run/b.h"), ("run/b.c", "run/a.h"))
    assert done.returncode and "run/a" in done.stderr and "run/b" in done.stderr
