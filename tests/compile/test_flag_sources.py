"""Flags from the environment, files and comments; -ccbin; builds that are handed over."""

import pytest
from client import program

SAYS = program(
    "say<<<1, 1>>>(); cudaDeviceSynchronize();",
    '__global__ void say() { printf("device line %d\\n", WHO); }',
)
WRAPPER = """#!/bin/sh
# As MPI's compilers do, this adds a folder of headers to every command, and a library to links.
case " $* " in *" -"[cES]" "*) ;; *) library="-L{0} -lwrapped -Wl,-rpath,{0}" ;; esac
exec gcc -I{0} -DRANK={1} "$@" $library
"""


def test_flags_of_the_environment_and_of_comments_reach_the_build(host_kernel):
    (host_kernel.folder / "more").write_text("--extended-lambda")
    code = "//%cflags:-DSIDE=3 -std=c11\n" + program(
        'printf("%d %d %d %d", WHO, SIDE, __CUDA_ARCH_LIST__, __CUDACC_EXTENDED_LAMBDA__);'
    )
    host_kernel.ok("%env NVCC_PREPEND_FLAGS=-arch=sm_80 -optf more")
    assert host_kernel.ok("%arch").displays == "sm_80"
    for who in (7, 8):
        host_kernel.ok(f"%env NVCC_APPEND_FLAGS=-DWHO={who}")
        cell = host_kernel.ok(code)
        assert (cell.stdout, cell.stderr) == (f"{who} 3 800 1", "")
        assert cell.notes.endswith("comment: -std=c11")
    host_kernel.ok("%env NVCC_APPEND_FLAGS=--nonsense")
    traceback = host_kernel.fails("UsageError", code).traceback
    assert "NVCC_APPEND_FLAGS" in traceback and "--nonsense" in traceback


def test_cpu_device_builds_with_the_compiler_that_is_named(cpu_kernel):
    folder = cpu_kernel.folder / "bin"
    folder.mkdir()
    (folder / "wrapped.h").write_text('extern "C" int size();\n#include <string>')
    (folder / "g++").write_text(WRAPPER.format(folder, 1))
    (folder / "g++").chmod(0o700)
    cpu_kernel.ok("!echo 'int size(void) { return 4; }' | gcc -xc - -shared -o bin/libwrapped.so")
    body = 'printf("%d/%s ", RANK, std::to_string(size()).c_str());'
    (cpu_kernel.folder / "m.cu").write_text(program(body, "#include <wrapped.h>"))
    line = "!export NVCC_CCBIN=bin; nvcc -c m.cu && nvcc -ccbin bin/g++ m.o && ./a.out"
    assert cpu_kernel.ok(line).stdout == "1/4 "

    shows_rank = "%%cu -ccbin bin\n" + program('printf("%d", RANK);')
    assert cpu_kernel.ok(shows_rank).stdout == "1"
    (folder / "g++").write_text(WRAPPER.format(folder, 22))
    assert cpu_kernel.ok(shows_rank).stdout == "22"

    cell = cpu_kernel.ok("%%cu -ccbin absent++\n" + program('puts("ran");'))
    assert cell.stdout == "ran\n" and "instead of absent++, because it was not found" in cell.notes


def test_any_valid_line_is_built_and_watched(kernel):
    (kernel.folder / "v.cu").write_text(
        SAYS.replace("cudaDeviceSynchronize();", "cudaDeviceSynchronize(); say<<<1, 2000>>>();")
    )
    (kernel.folder / "rest").write_text("v.cu\n-o v")
    flags = "-t2 -Xcompiler '' -forward-unknown-to-host-compiler -fwrapv -DWHO=5 -optf rest"
    line = f"!nvcc {flags} && ./v"
    assert kernel.fails("CudaError", line).stdout == "device line 5\n"


@pytest.mark.nvcc
@pytest.mark.slow
def test_a_build_that_is_handed_over_says_so(start_kernel, tmp_path):
    (tmp_path / "v.cu").write_text("int main() {}")
    kernel = start_kernel({"JUPYTER_CUDA_DEVICE": "cpu"})
    notes = kernel.ok("!nvcc -lib v.cu -o v.a").notes
    assert "cannot run on the CPU device" in notes and "-lib" in notes
    assert not kernel.ok("!nvcc -E v.cu > /dev/null").notes
    notes = kernel.ok("%device gpu\n!nvcc -x c++ -c v.cu -DX='$(echo 1)'").notes
    assert "may go unreported" in notes and "$(echo 1)" in notes
    assert "#$ TOP=" in kernel.ok("!nvcc -v __cmake_determine_cuda 2>&1 | cat").stdout


def test_without_a_toolkit_the_reason_for_handing_over_is_the_error(cpu_kernel):
    cell = cpu_kernel.fails("CompileError", "!echo 'int i;' | nvcc -x cu -c -")
    assert "stdin" in cell.traceback
