"""doctor builds and runs a program, and gold links only where it is seen to work."""

import os
import shutil

import pytest
from client import CPU, NVCC, cli, program


def install_script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def first_on_path(folder):
    return {"PATH": f"{folder}:{os.environ['PATH']}"}


@pytest.mark.slow
def test_doctor_builds_each_time_and_gives_the_cause_of_a_failure(tmp_path):
    """The assembler stays the same file, so nothing tells the cache."""
    broken = tmp_path / "broken"
    install_script(
        tmp_path / "as", f'cat {broken} >&2 2>&- && exit 1\nexec {shutil.which("as")} "$@"'
    )
    env = CPU | first_on_path(tmp_path)
    done = cli("doctor", env=env)
    assert done.returncode == 0 and "Trial: " in done.stdout, done.stdout
    broken.write_text("error: no licence\n")
    done = cli("doctor", env=env)
    assert done.returncode == 1 and "Trial: " not in done.stdout
    assert "did not build" in done.stdout and "no licence" in done.stdout


def test_doctor_names_a_compiler_that_it_cannot_use(tmp_path):
    install_script(tmp_path / "broken", "exit 1")
    done = cli("doctor", env=CPU | {"CXX": str(tmp_path / "broken")})
    assert done.returncode == 1 and f"{tmp_path}/broken does not work" in done.stdout
    assert "CXX is passed over" in cli("doctor", env=CPU | {"CXX": "/no/such"}).stdout


@pytest.mark.nvcc
@pytest.mark.no_gpu
def test_doctor_tries_the_device_that_cells_would_use():
    done = cli("doctor", env=NVCC)
    assert done.returncode == 1 and "did not run" in done.stdout and "trial.cu:5" in done.stdout


@pytest.mark.slow
def test_gold_is_tried_once_and_again_when_it_changes(tmp_path):
    log = tmp_path / "log"

    def calls_of_gold(number):
        log.write_text("")
        (tmp_path / "a.cu").write_text(program(f'puts("{number}");'))
        done = cli("run", tmp_path / "a.cu", env=CPU | first_on_path(tmp_path))
        assert (done.stdout, done.returncode) == (f"{number}\n", 0), done.stderr
        return len(log.read_text().split())

    install_script(tmp_path / "ld.gold", f"echo call >> {log}; exit 1")
    assert [calls_of_gold(1), calls_of_gold(2)] == [1, 0]
    install_script(tmp_path / "ld.gold", f'echo call >> {log}; exec {shutil.which("ld")} "$@"')
    assert calls_of_gold(3) == 2
