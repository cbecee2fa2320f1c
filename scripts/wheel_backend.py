"""What pip runs to build a wheel: Autotools, then Hatchling, then auditwheel.

The wheel holds the tree of `make install` as data, which pip unpacks into the environment's prefix.
So the kernel starts with no Python in between, and finds its parts as it always does.
"""

from __future__ import annotations

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import hatchling.build
from hatchling.build import build_sdist
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

__all__ = ["build_sdist", "build_wheel"]

SOURCES = [
    "configure.ac",
    "Makefile.am",
    "LICENSE",
    "docs",
    "kernelspec",
    "notebooks",
    "python",
    "src",
    "tests",
]
GENERATED = ["aclocal.m4", "build-aux", "configure", "Makefile.in"]
LEFTOVERS = shutil.ignore_patterns("*.o", "*.a", ".deps", ".dirstamp", "kernel.json")
LIBRARIES = ["libzmq", "jansson", "libcrypto", "libpng"]
ADVICE = """
Building jupyter-cuda needs system packages, and these are missing: {missing}.
Install them, then run pip again.

  Debian, Ubuntu:  sudo apt-get install build-essential autoconf automake pkg-config \\
                       libzmq3-dev libjansson-dev libssl-dev libpng-dev
  Fedora:          sudo dnf install gcc-c++ make autoconf automake pkgconf \\
                       zeromq-devel jansson-devel openssl-devel libpng-devel

For nb_load to read JPEG, add libjpeg-dev libexif-dev, or libjpeg-turbo-devel libexif-devel.
"""


def succeeds(*command: str) -> bool:
    return bool(shutil.which(command[0])) and not subprocess.call(command)


def check_needs(root: Path) -> None:
    """Names all that is missing at once, where configure would stop at the first."""
    tools = [os.environ.get("CC", "").partition(" ")[0] or "cc", "make", "pkg-config"]
    if not (root / "configure").exists():
        tools += ["autoconf", "automake"]
    missing = [tool for tool in tools if not shutil.which(tool)]
    missing += [name for name in LIBRARIES if not succeeds("pkg-config", "--exists", name)]
    if missing:
        sys.exit(ADVICE.format(missing=", ".join(missing)))


def install_tree(root: Path, work: Path) -> Path:
    """Builds in a copy, because Automake will not build beside a folder that is configured."""
    has_autotools = shutil.which("autoreconf") and shutil.which("automake")
    for name in SOURCES if has_autotools else SOURCES + GENERATED:
        if (root / name).is_dir():
            shutil.copytree(root / name, work / name, ignore=LEFTOVERS)
        else:
            shutil.copy2(root / name, work / name)
    if has_autotools:
        subprocess.run(["autoreconf", "--install"], cwd=work, check=True)
    # DESTDIR is relative, so that no blank in the path of the temporary folder reaches make.
    for command in (
        ["./configure", "--prefix=/usr", "--disable-dependency-tracking"],
        ["make", f"-j{len(os.sched_getaffinity(0))}", "install", "DESTDIR=stage"],
    ):
        subprocess.run(command, cwd=work, env={"CFLAGS": "-O2", **os.environ}, check=True)
    return work / "stage" / "usr"


class AutotoolsHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        check_needs(Path(self.root))
        self.work = tempfile.TemporaryDirectory()
        tree = install_tree(Path(self.root), Path(self.work.name))
        build_data["shared_data"] = {str(folder): folder.name for folder in tree.iterdir()}
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-linux_{platform.machine()}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.work.cleanup()


def carry_libraries(wheel: Path) -> Path:
    """They go beside the programs, since the way to site-packages differs with each Python."""
    repaired = wheel.parent / "repaired"
    version = wheel.name.split("-")[1]
    after_project_name = f"-{version}.data/data/lib/jupyter-cuda/libraries"
    command = [sys.executable, "-m", "auditwheel", "repair", f"--lib-sdir={after_project_name}"]
    if succeeds(*command, f"--wheel-dir={repaired}", str(wheel)):
        return next(repaired.iterdir())
    print("auditwheel failed, so this wheel needs this machine's libraries.", file=sys.stderr)
    return wheel


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    if sys.platform != "linux":
        sys.exit("jupyter-cuda runs only on Linux. On Windows, install it inside WSL 2.")
    with tempfile.TemporaryDirectory() as folder:
        name = hatchling.build.build_wheel(folder, config_settings, metadata_directory)
        wheel = carry_libraries(Path(folder, name))
        shutil.copy(wheel, wheel_directory)
    return wheel.name
