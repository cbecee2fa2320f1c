"""--check on a GPU."""

import pytest
from client import DATA, line_of, program
from views import EMPTY_KERNEL, LAUNCH, TRANSPOSES, fault, install

# Plays back the log of the tool that it is asked for, and runs the program.
STAND_IN_SANITIZER = """#!/bin/sh
[ "$1" != --help ] || exec cat options
case "$*" in *--strip-paths*) grep -q strip-paths options || exit 255;; esac
echo "$*" > arguments
cp "$2.log" "$4"
for program; do :; done
exec "$program"
"""


def test_missing_tools_are_named_before_building(stand_in_gpu):
    for option, tool in (("--check", "compute-sanitizer"), ("-l ncu", "ncu"), ("-l nsys", "nsys")):
        cell = stand_in_gpu.fails("UsageError", f"%%cu {option}\nnot even C++;")
        assert f"needs {tool}, which is neither" in cell.traceback
    assert "one tool" in stand_in_gpu.fails("UsageError", "%%cu --check -p\n" + LAUNCH).traceback


def test_plain_check_goes_on_to_races(stand_in_gpu):
    log = (DATA / "recorded" / "sanitizer-missing_sync.log").read_text()
    install(stand_in_gpu, "compute-sanitizer", STAND_IN_SANITIZER)
    install(stand_in_gpu, "memcheck.log", "========= ERROR SUMMARY: 0 errors\n")
    install(stand_in_gpu, "racecheck.log", log.replace("cell-0123456789ab", "race.cu"))
    install(stand_in_gpu, "race.cu", fault("missing_sync"))
    cell = stand_in_gpu.fails("CheckError", "%%cu --check\n" + program('puts("once");'))
    assert cell.stdout == "once\n"
    assert cell.reply["evalue"].startswith("race.cu:9: race in shared memory")


@pytest.mark.slow
def test_the_cpu_device_adds_its_findings_and_says_what_it_cannot_see(stand_in_gpu):
    install(stand_in_gpu, "compute-sanitizer", STAND_IN_SANITIZER)
    for tool in ("memcheck", "racecheck", "initcheck"):
        install(stand_in_gpu, f"{tool}.log", "========= ERROR SUMMARY: 0 errors\n")
    code = (DATA / "mistakes" / "input_never_copied.cu").read_text()
    cell = stand_in_gpu.fails("CheckError", "%%cu --check\n" + code)
    assert f"In[1]:{line_of(code, 'BUG') + 1}: read of uninitialized" in cell.traceback
    assert "racecheck" in (stand_in_gpu.folder / "arguments").read_text()

    cell = stand_in_gpu.run("%%cu --check\n#include <thrust/fill.h>\n" + code)
    assert "look for missing waits" in cell.notes
    assert "initcheck" in (stand_in_gpu.folder / "arguments").read_text()


def test_the_tool_gets_only_its_own_options_and_its_failures_are_named(stand_in_gpu):
    code = "%%cu --check=memcheck\n" + program('puts("ran");')
    install(stand_in_gpu, "compute-sanitizer", STAND_IN_SANITIZER)
    install(stand_in_gpu, "memcheck.log", "========= ERROR SUMMARY: 0 errors\n")
    for options in ("--padding", "--strip-paths"):
        install(stand_in_gpu, "options", options)
        assert stand_in_gpu.ok(code).stdout == "ran\n"
        assert options in (stand_in_gpu.folder / "arguments").read_text()

    install(stand_in_gpu, "compute-sanitizer", "#!/bin/sh\necho no such option >&2; exit 255")
    cell = stand_in_gpu.run(code)
    assert "no such option" in cell.stderr and "status 255 before starting" in cell.traceback

    log = (DATA / "recorded" / "sanitizer-died.log").read_text()
    install(stand_in_gpu, "memcheck.log", log)
    install(stand_in_gpu, "compute-sanitizer", '#!/bin/sh\ncp memcheck.log "$4"')
    assert "died under it" in stand_in_gpu.fails("UsageError", code).traceback


def test_the_launch_is_found_by_its_address_where_the_tool_gives_another_line(stand_in_gpu):
    script = """#!/bin/sh
[ "$1" != --help ] || exit
for program; do :; done
address=$(objdump -dC "$program" | sed -En '/(call|bl).*<empty\\(\\)>/{n;s/ *(.*):.*/\\1/p}')
sed "s/^/========= /" > "$4" <<END
Invalid __global__ write of size 4 bytes
    at 0x70 in other.cu:1:empty()
    Address 0x0 is out of bounds
    Host Frame:other.cu:99:main [0x$address]
               in $program
END"""
    install(stand_in_gpu, "compute-sanitizer", script)
    code = "%%cu --check\n" + program('empty<<<1, 1>>>();\nputs("next");', EMPTY_KERNEL)
    assert "launched at In[1]:5" in stand_in_gpu.fails("CheckError", code).traceback


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["global_oob", "shared_oob", "missing_sync", "host_pointer"])
def test_check_names_the_planted_line(nvcc_kernel, name):
    code = "%%cu --check\n" + fault(name)
    cell = nvcc_kernel.fails("CheckError", code)
    assert f"In[1]:{line_of(code, 'BUG')}" in cell.traceback, cell
    assert cell.reply["evalue"].startswith("In[1]:")


@pytest.mark.gpu
def test_a_host_array_is_not_taken_for_an_overrun(nvcc_kernel):
    """It lies beside the runtime's own variables, where the heap does only now and then."""
    top = "float host[64]; __global__ void k(float *p) { p[threadIdx.x] = 1; }"
    body = "void *p; cudaMalloc(&p, 4); k<<<1, 1>>>(host); cudaDeviceSynchronize();"
    cell = nvcc_kernel.fails("CheckError", "%%cu --check\n" + program(body, top))
    assert "a host pointer" in cell.reply["evalue"] and "launched at In[1]:5" in cell.traceback


@pytest.mark.gpu
def test_check_keeps_the_programs_own_ending(nvcc_kernel):
    cell = nvcc_kernel.ok("%%cu --check" + TRANSPOSES)
    assert (cell.stdout, cell.remarks) == ("done\n", "")
    assert "3" in nvcc_kernel.fails("ExitStatus", "%%cu --check\n" + program("return 3;")).traceback
    nvcc_kernel.fails("Crash", "%%cu --check\n" + program("cudaFree(0); abort();"))


@pytest.mark.gpu
def test_check_with_a_named_tool(nvcc_kernel):
    top = "__global__ void k(int *p) { p[1] = p[0]; __syncwarp(1); }"
    code = program("int *p; cudaMalloc(&p, 8); k<<<1, 2>>>(p); cudaDeviceSynchronize();", top)
    for tool, words in (("initcheck", "uninitialized"), ("synccheck", "mask")):
        cell = nvcc_kernel.fails("CheckError", f"%%cu --check={tool}\n{code}")
        assert f"{cell.label}:3: " in cell.traceback and words in cell.traceback


@pytest.mark.gpu
def test_a_flood_of_findings_is_cut_short(nvcc_kernel):
    top = "__global__ void k(int *p) { p[blockIdx.x * 256 + threadIdx.x] = 1; }"
    code = program("int *p; cudaMalloc(&p, 4); for (;;) k<<<4096, 256>>>(p);", top)
    assert "stopped the program" in nvcc_kernel.fails("CheckError", "%%cu --check\n" + code).notes


@pytest.mark.gpu
def test_a_kernel_fault_suggests_check(nvcc_kernel):
    assert "--check" in nvcc_kernel.fails("CudaError", fault("host_pointer")).traceback
