"""An unchanged cell is not built again, and a changed one always is."""

import os
import shutil
import subprocess
import time

import pytest
from build_spy import Cache, WatchedNvcc
from client import CPU, DATA, WAYS, line_of, program

BOTH = ["cpu", pytest.param("nvcc", marks=[pytest.mark.nvcc, pytest.mark.slow])]
SHOW = program('printf("%d", VALUE);', '#include "value.h"')


@pytest.fixture
def cached(request, tmp_path_factory, start_kernel):
    cache = Cache(tmp_path_factory.mktemp("own"), WAYS[getattr(request, "param", "cpu")])
    return cache, start_kernel(cache.env)


def shows(cached, code):
    """What it prints, once it has also come from the cache with the same."""
    cache, kernel = cached
    first, _ = cache.run(kernel, code)
    again, was_hit = cache.run(kernel, code)
    assert was_hit and again.stdout == first.stdout
    return first.stdout


@pytest.mark.slow
@pytest.mark.nvcc
def test_no_compiler_starts_even_after_a_restart(tmp_path_factory, start_kernel):
    nvcc = WatchedNvcc(tmp_path_factory.mktemp("nvcc"))
    code = program('puts("hello");', "#warning mind the gap")
    first = start_kernel(nvcc.env).ok(code)
    assert nvcc.calls() and "In[1]:2:" in first.stderr

    kernel = start_kernel(nvcc.env)
    kernel.ok("")
    again = kernel.ok(code)
    assert nvcc.calls() == []
    assert (again.stdout, again.stderr) == ("hello\n", first.stderr.replace("In[1]", "In[2]"))


@pytest.mark.slow
@pytest.mark.parametrize("cached", BOTH, indirect=True)
def test_headers_count_whatever_their_timestamps(cached, tmp_path):
    (tmp_path / "first").mkdir()
    (tmp_path / "second").mkdir()
    header = tmp_path / "second" / "value.h"
    header.write_text("#define VALUE 1\n")
    code = "%%cu -Ifirst -Isecond\n" + SHOW
    assert shows(cached, code) == "1"

    stamp = header.stat()
    header.write_text("#define VALUE 2\n")
    os.utime(header, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert shows(cached, code) == "2"
    header.write_text("#define VALUE 2\n")
    assert cached[0].run(cached[1], code)[1]

    (tmp_path / "first" / "value.h").write_text("#define VALUE 3\n")
    assert shows(cached, code) == "3"
    (tmp_path / "first" / "stdio.h").write_text(
        '#pragma once\n#include_next <stdio.h>\nstatic int once = printf("own ");\n'
    )
    assert shows(cached, code) == "own 3"


@pytest.mark.slow
def test_a_header_beside_its_includer_shadows_and_the_folder_counts(cached, tmp_path):
    for folder in ("a", "b", "a/inner"):
        (tmp_path / folder).mkdir()
    (tmp_path / "a/inner/outer.h").write_text('#include "value.h"\n')
    (tmp_path / "a/value.h").write_text("#define VALUE 1\n")
    code = program('printf("%d", VALUE);', '#include "inner/outer.h"')
    cached[1].ok("%cd a")
    assert shows(cached, code) == "1"
    (tmp_path / "a/inner/value.h").write_text("#define VALUE 2\n")
    assert shows(cached, code) == "2"
    cached[1].ok("%cd ../b")
    cached[1].fails("CompileError", code)


@pytest.mark.slow
def test_flags_and_environment_count(cached, tmp_path):
    for number in "12":
        (tmp_path / number).mkdir()
        (tmp_path / number / "value.h").write_text(f"#define VALUE ({number} + MORE)\n")
    for folder, more, value in [(1, 0, "1"), (2, 0, "2"), (2, 5, "7")]:
        cached[1].ok(f"%env CPATH={tmp_path}/{folder}\n%flags -DMORE={more}")
        assert shows(cached, SHOW) == value


@pytest.mark.parametrize("cached", BOTH, indirect=True)
def test_linked_files_count(cached, tmp_path):
    def make(path, value):
        source = f"int value() {{ return {value}; }}"
        compile_it = ["g++", "-fPIC", "-c", "-x", "c++", "-", "-o", "value.o"]
        subprocess.run(compile_it, input=source, text=True, cwd=tmp_path, check=True)
        (tmp_path / path).parent.mkdir(exist_ok=True)
        subprocess.run(["ar", "rcs", path, "value.o"], cwd=tmp_path, check=True)

    body = program('printf("%d", value());', "int value();")
    for path, value in [("late/libv.a", 1), ("late/libv.a", 2), ("early/libv.a", 3)]:
        make(path, value)
        assert shows(cached, "%%cu -Learly -Llate -lv\n" + body) == str(value)
    for value in (4, 5):
        make("late/libv.a", value)
        assert shows(cached, "%%cu value.o\n" + body) == str(value)


@pytest.mark.nvcc
@pytest.mark.slow
def test_another_toolkit_builds_again(tmp_path_factory, start_kernel):
    nvcc = WatchedNvcc(tmp_path_factory.mktemp("nvcc"))
    kernel = start_kernel(nvcc.env)
    kernel.ok(program(""))
    nvcc.calls()
    nvcc.path.write_text(nvcc.path.read_text() + "# a new release\n")
    kernel.ok(program(""))
    assert nvcc.calls()


@pytest.mark.slow
def test_the_time_of_building_is_never_stale(cached, tmp_path):
    (tmp_path / "when.h").write_text("#define WHEN __TIME__\n")
    codes = [program("puts(__TIME__);"), program("puts(WHEN);", '#include "when.h"')]
    before = [cached[1].ok(code).stdout for code in codes]
    time.sleep(1)
    assert all(cached[1].ok(code).stdout != old for code, old in zip(codes, before, strict=True))


@pytest.mark.slow
def test_a_header_that_is_only_asked_about_counts(cached, tmp_path):
    code = program('#if __has_include("later.h")\nputs("there");\n#endif')
    assert cached[1].ok(code).stdout == ""
    (tmp_path / "later.h").touch()
    assert cached[1].ok(code).stdout == "there\n"


@pytest.mark.slow
def test_a_fault_reads_the_same_when_built_cached_or_plain(cached):
    cache, kernel = cached
    code = (DATA / "faults" / "global_oob.cu").read_text()
    reports = [kernel.fails("CheckError", code, store_history=False)]
    built = cache.products()
    reports.append(kernel.fails("CheckError", code, store_history=False))
    kernel.ok("%env JUPYTER_CUDA_BUILD=plain", store_history=False)
    reports.append(kernel.fails("CheckError", code, store_history=False))
    assert built and cache.products() == built
    assert len({cell.reply["evalue"] for cell in reports}) == 1
    assert all(f"]:{line_of(code, '// BUG')}" in cell.traceback for cell in reports)


@pytest.mark.slow
def test_nvcc_in_the_shell_uses_it(cached, tmp_path):
    for value in (1, 2):
        (tmp_path / "x.cu").write_text(program(f'printf("{value}");'))
        assert shows(cached, "!rm -f x && nvcc x.cu -o x 2>/dev/null && ./x") == str(value)


@pytest.mark.slow
def test_a_program_that_borrows_definitions_is_not_built_again(cached):
    cached[1].ok("int borrowed() { return 7; }")
    assert shows(cached, program('printf("%d", borrowed());')) == "7"
    cached[1].ok("int borrowed() { return 8; }")
    assert shows(cached, program('printf("%d", borrowed());')) == "8"


@pytest.mark.slow
def test_a_damaged_missing_or_unwritable_cache_costs_only_time(cached):
    cache, kernel = cached
    code = program('puts("whole");')
    kernel.ok(code)
    for damage in (lambda old: old[:-100] + bytes(100), lambda old: old[: len(old) // 2]):
        ((name, _),) = cache.products()
        entry = cache.builds / name
        entry.write_bytes(damage(entry.read_bytes()))
        assert shows(cached, code) == "whole\n"
    shutil.rmtree(cache.builds.parent)
    assert shows(cached, code) == "whole\n"
    # Not even root can write there.
    shutil.rmtree(cache.builds)
    cache.builds.touch()
    assert kernel.ok(code).stdout == "whole\n"


@pytest.mark.nvcc
@pytest.mark.slow
@pytest.mark.parametrize("cached", ["nvcc"], indirect=True)
def test_a_damaged_runtime_is_built_again(cached):
    for entry in cached[0].builds.iterdir():
        entry.write_bytes(entry.read_bytes()[:-2000] + bytes(2000))
    assert cached[1].ok(program('puts("whole");')).stdout == "whole\n"


def test_it_is_bounded_and_the_longest_unused_goes_first(tmp_path_factory, start_kernel):
    cache = Cache(tmp_path_factory.mktemp("own"), CPU)
    kernel = start_kernel(cache.env)
    codes = [program(f"return 0 * {number};") for number in range(4)]
    kernel.ok(codes[0])
    ((name, _),) = cache.products()
    limit = 3.5 * (cache.builds / name).stat().st_size
    kernel.ok(f"%env JUPYTER_CUDA_CACHE_MB={limit / 2**20}")
    for number in (1, 2, 0, 3):
        kernel.ok(codes[number])
    assert sum(entry.stat().st_size for entry in cache.builds.iterdir()) <= limit
    assert [cache.run(kernel, codes[number])[1] for number in (0, 3, 1)] == [True, True, False]


@pytest.mark.parametrize("setting", ["BUILD=plan", "CACHE_MB=2GB", "PREPARE_SECONDS=-1"])
def test_a_bad_setting_is_named(cpu_kernel, setting):
    cell = cpu_kernel.fails("UsageError", f"%env JUPYTER_CUDA_{setting}\n" + program(""))
    assert "In JUPYTER_CUDA_" + setting.replace("=", ": ") in cell.traceback
