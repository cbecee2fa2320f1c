"""nvcc's stages, run side by side and started early, give what plain nvcc gives."""

import contextlib
import os
import re
import signal
import struct
import subprocess
import uuid

import pytest
from build_spy import WatchedNvcc, await_primed, front_ends
from client import DATA, NVCC, WAYS, is_alive, program, wait_until
from machine import has_gpu
from processes import MB, descendants, memory, name_of

pytestmark = pytest.mark.nvcc

PLAIN = WAYS["plain"]
# Without a GPU, only these are compared, to keep the suite short.
EVERYWHERE = {"classic", "symbols", "templates"}
PROGRAMS = [
    pytest.param(path.stem, marks=[] if path.stem in EVERYWHERE else pytest.mark.gpu)
    for path in sorted((DATA / "programs").glob("*.cu"))
]
KEEP_OWN_FILE = """
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
__attribute__((constructor)) static void keep_own_file() {
    FILE *from = fopen(program_invocation_name, "rb"), *to = fopen("built", "wb");
    for (int byte; (byte = getc(from)) != EOF;) putc(byte, to);
    fclose(to);
    if (getenv("ONLY_KEEP")) exit(0);
}
"""
IS_LOADED = """sprintf(line, "/proc/%d/maps", getpid());
printf("%d", !!strstr(fgets(line, 999, fopen(line, "r")), "loader"));"""


def unique(code):
    return f"{code}\n// {uuid.uuid4()}"


@pytest.fixture
def nvcc(tmp_path_factory):
    return WatchedNvcc(tmp_path_factory.mktemp("nvcc"))


def run_primed(kernel, nvcc, code):
    """Runs it as an edit of itself, and checks that the front ends that were waiting built it."""
    kernel.run(unique(code))
    waiting = await_primed(kernel)
    nvcc.calls()
    cell = kernel.run(unique(code))
    assert nvcc.calls() == [] and not any(map(is_alive, waiting))
    return cell


def sections(elf):
    (table,) = struct.unpack_from("<Q", elf, 0x28)
    size, count, names = struct.unpack_from("<HHH", elf, 0x3A)
    headers = [struct.unpack_from("<I20xQQ", elf, table + i * size) for i in range(count)]
    for name, start, length in headers:
        yield elf[headers[names][1] + name :].split(b"\0", 1)[0], elf[start : start + length]


def without_module_id(text):
    """Private names hold a hash of the source's path, after the length of the whole name."""
    while found := re.search(rb"(\d\d)(_INTERNAL_|_GLOBAL__N_)", text):
        name = text[found.start(2) : found.start(2) + int(found[1])]
        text = text.replace(found[1] + name, b"PRIVATE")
    return re.sub(rb"cell-[0-9a-f]{12}", b"CELL", text)


def device_code(path):
    """The PTX, and the machine code of each function."""
    fatbin = dict(sections(path.read_bytes()))[b".nv_fatbin"]
    listings = [without_module_id(ptx) for ptx in re.findall(rb"\.version [^\0]*", fatbin)]
    # __FILE__ is spelt as numbers, and differs with the comment that makes each cell new.
    listings = [re.sub(rb"\{99, 101, 108, 108, 45, [^}]*\}", b"FILE", ptx) for ptx in listings]
    functions = [
        code
        for cubin in re.finditer(b"\x7fELF", fatbin)
        for name, code in sections(fatbin[cubin.start() :])
        if name.startswith(b".text.")
    ]
    return listings, sorted(functions)


@pytest.mark.slow
@pytest.mark.parametrize("name", PROGRAMS)
def test_same_device_code_and_output_as_plain_nvcc(start_kernel, nvcc, tmp_path, name):
    source = DATA / "programs" / f"{name}.cu"
    code = "%%cu --no-compress\n" + source.read_text() + KEEP_OWN_FILE
    env = {} if has_gpu() else {"ONLY_KEEP": "1"}
    plain = start_kernel(PLAIN | env).run(unique(code))
    expected = device_code(tmp_path / "built")
    (tmp_path / "built").unlink()

    fast = run_primed(start_kernel(nvcc.env | env), nvcc, code)
    assert device_code(tmp_path / "built") == expected
    assert all(expected) or "__global__" not in code
    assert (fast.ename, fast.stdout) == (None, plain.stdout)
    assert not has_gpu() or fast.stdout == source.with_suffix(".out").read_text()


@pytest.mark.slow
def test_same_messages_and_macros_as_plain_nvcc(start_kernel, nvcc):
    top = "%%cu -Xcompiler -Wall -Xptxas -v\n#include <assert.h>\n#include <vector>\n"
    bodies = [
        'int main() { int unused; printf("%d %d %d", __COUNTER__, __LINE__, EOF); }',
        "int main() { std::vector<int> v; for (int i = 0; i < v.size(); i++) assert(v[i]); }",
        "__global__ void k() { std::vector<int> v; }\nint main() {}",
        "__global__ void k(int *p) { __shared__ int big[1 << 20]; *p = big[*p]; }\nint main() {}",
        "int main() { std::vector<int> v; v.push_back(1, 2);\n\nstd::max(1, 2.0);\n}",
        # Quoting the earlier line makes a front end read its input twice at once.
        "#define N 4\n#include <map>\n__global__ void k(int *a) {\nint unused;\n*a = 1;\n}\n"
        'int main() {\nputs("hi");\n}',
    ]
    plain, fast = start_kernel(PLAIN), start_kernel(nvcc.env)
    for kernel in plain, fast:
        kernel.ok(top + "#include <stdio.h>\nint main() {}")
    for body in bodies:
        await_primed(fast)
        cells = [kernel.run(f"{top}#include <stdio.h>\n{body}") for kernel in (plain, fast)]
        shown = [re.sub(r"Compile time = \S+", "", cell.shown) for cell in cells]
        assert shown[1] == shown[0] and shown[0].strip()
    assert nvcc.builds() == []


@pytest.mark.slow
def test_a_header_that_was_read_ahead_may_change_or_come_again(start_kernel, nvcc, tmp_path):
    header = tmp_path / "own.h"
    header.write_text("#pragma once\nint value = 1 + __COUNTER__;\n")
    code = "%%cu -I.\n" + program('printf("%d %d", value, __COUNTER__);', "#include <own.h>")
    kernel = start_kernel(nvcc.env)
    assert run_primed(kernel, nvcc, code).stdout == "1 1"
    await_primed(kernel)
    header.write_text("#pragma once\nint value = 2;\n")
    assert kernel.ok(code).stdout == "2 0"
    assert kernel.ok(code + "#include <own.h>\n").stdout == "2 0"


@pytest.mark.slow
def test_what_a_header_leaves_behind_reaches_the_cell(start_kernel, nvcc, tmp_path):
    (tmp_path / "packed.h").write_text("#pragma pack(1)\nstruct P { char c; int i; };\n")
    (tmp_path / "text.h").write_text('const char *text = R"(\n#define TILE 16\n)";\n')
    kernel = start_kernel(nvcc.env)
    packed = program(
        'struct Q { char c; int i; }; printf("%zu", sizeof(Q));', '#include "packed.h"'
    )
    assert run_primed(kernel, nvcc, packed).stdout == "5"
    quoted = "%%cu -I.\n" + program('printf("%s", text);', "#include <text.h>")
    assert kernel.ok(quoted).stdout == "\n#define TILE 16\n"


@pytest.mark.slow
def test_what_no_list_of_macros_shows_is_not_lost(nvcc_kernel, tmp_path):
    (tmp_path / "push.h").write_text(
        '#define M 1\n#pragma push_macro("M")\n#undef M\n#define M 2\n'
        '#define POP(unused, too) _Pragma("pop_macro(\\"M\\")")\n'
    )
    (tmp_path / "pop.h").write_text('#pragma pop_macro("M")\n')
    (tmp_path / "ban.h").write_text("#pragma GCC poison banned\n")
    for pop in ('#pragma pop_macro("M")', '#include "pop.h"', "POP(1, 2)"):
        code = program('printf("%d", M);', f"#include <push.h>\n{pop}")
        assert nvcc_kernel.ok("%%cu -I.\n" + code).stdout == "1"
    code = program("int banned = 0; return banned;", "#include <ban.h>")
    assert "poisoned" in nvcc_kernel.fails("CompileError", "%%cu -I.\n" + code).traceback


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "env", "plan_filter"),
    [
        ("", {"JUPYTER_CUDA_BUILD": "plain"}, "cat"),
        ("-Xlinker --no-as-needed", {}, "cat"),
        ("-gencode arch=compute_75,code=[sm_75,compute_75] -arch=sm_80", {}, "cat"),
        ("", {}, "sed 's/^#. ptxas/#$ newstage\\n&/'"),
    ],
    ids=["forced", "flag", "archs", "plan"],
)
def test_what_is_not_recognised_goes_to_plain_nvcc(start_kernel, tmp_path, line, env, plan_filter):
    nvcc = WatchedNvcc(tmp_path, plan_filter)
    kernel = start_kernel(nvcc.env | env)
    assert kernel.ok(f"%%cu {line}\n" + program('puts("ran");')).stdout == "ran\n"
    assert len(nvcc.builds()) == 1


@pytest.mark.slow
def test_only_a_program_that_cannot_tell_is_loaded(nvcc_kernel):
    top = "#include <pthread.h>\n#include <string.h>\n#include <unistd.h>\nchar line[999];"
    for extra, is_loaded in [
        ("", "1"),
        ("if (argc > 9) fork();", "0"),
        ('setenv("CUDA_LAUNCH_BLOCKING", "1", 1);', "0"),
        ("if (argc > 9) cudaSetDeviceFlags(0);", "0"),
        ("if (argc > 9) pthread_create(0, 0, 0, 0);", "0"),
        ('access("/proc/self/exe", F_OK);', "0"),
    ]:
        assert nvcc_kernel.ok(program(extra + IS_LOADED, top)).stdout == is_loaded


@pytest.mark.slow
def test_a_loaded_program_ends_as_any_other(nvcc_kernel):
    code = """%%cu -- one two
    #include <stdio.h>
    #include <stdlib.h>
    #include <iostream>
    #include <unistd.h>
    int error = 5, step = 6;
    struct Last { ~Last() { std::cout << "object "; } } last;
    __attribute__((destructor)) void finally() { printf("destructor"); }
    int main(int argc, char **argv) {
        fprintf(fopen("unclosed", "w"), "%d", getpid());
        atexit([] { usleep(100000); printf("handler "); });
        printf("%d %s %d ", argc, argv[2], error + step);
        return 259;
    }"""
    pids = set()
    for _ in range(2):
        cell = nvcc_kernel.fails("ExitStatus", code)
        assert cell.stdout == "3 two 11 handler object destructor"
        assert " 3" in cell.reply["evalue"]
        pids.add(int((nvcc_kernel.folder / "unclosed").read_text()))
    assert len(pids) == 2


@pytest.mark.slow
@pytest.mark.parametrize("header", ["iostream", "thrust/sort.h"])
def test_work_done_ahead_is_modest_and_dies_with_the_kernel(nvcc_kernel, header):
    nvcc_kernel.ok(unique(program("", f"#include <{header}>")))
    waiting = await_primed(nvcc_kernel)
    helpers = descendants(nvcc_kernel.process.pid)
    assert sum(memory(pid) for pid in helpers if is_alive(pid)) <= 400 * MB
    own_niceness = os.getpriority(os.PRIO_PROCESS, nvcc_kernel.process.pid)
    for pid in waiting:
        assert os.getpriority(os.PRIO_PROCESS, pid) == min(own_niceness + 5, 19)
    nvcc_kernel.process.kill()
    wait_until(lambda: not any(map(is_alive, helpers)))


def test_work_done_ahead_ends_when_idle_and_survives_being_killed(start_kernel):
    kernel = start_kernel(NVCC | {"JUPYTER_CUDA_PREPARE_SECONDS": "2"})
    kernel.ok(unique(program("")))
    wait_until(lambda: front_ends(kernel))
    wait_until(lambda: not front_ends(kernel))
    kernel.ok(unique(program("")))
    wait_until(lambda: front_ends(kernel))
    for pid in front_ends(kernel):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGINT)
        wait_until(lambda pid=pid: not is_alive(pid))
    assert kernel.ok(unique(program('puts("ran");'))).stdout == "ran\n"


@pytest.mark.gpu
def test_nothing_has_the_gpu_open_between_cells(nvcc_kernel):
    def has_it_open(pid):
        listing = subprocess.run(["ls", "-l", f"/proc/{pid}/fd"], capture_output=True, check=False)
        return b"/dev/nvidia" in listing.stdout

    launch = program("k<<<1, 1>>>(); cudaDeviceSynchronize();", "__global__ void k() {}")
    for codes in ([launch], [launch + "mistake"], [launch] * 3):
        for cell in [nvcc_kernel.send(unique(code)) for code in codes]:
            nvcc_kernel.finish(cell)
        await_primed(nvcc_kernel)
        everyone = [nvcc_kernel.process.pid, *descendants(nvcc_kernel.process.pid)]
        assert [name_of(pid) for pid in everyone if has_it_open(pid)] == []
