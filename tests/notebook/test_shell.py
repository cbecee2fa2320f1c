"""Shell lines, file magics, and nvcc in the notebook's shell."""

import os
import re
import shutil
import subprocess

import pytest
from client import CPU, DATA, line_of, program

HELLO = program("k<<<1, 1>>>(); cudaDeviceSynchronize();", '__global__ void k() { printf("hi"); }')


def stand_ins(folder, *names):
    """Programs that only write down how they were called, first on PATH."""
    (folder / "bin").mkdir()
    for name in names:
        (folder / "bin" / name).write_text(f'#!/bin/sh\necho "{name} $*" >> {folder}/calls\n')
        (folder / "bin" / name).chmod(0o755)
    return CPU | {"PATH": f"{folder / 'bin'}:{os.environ['PATH']}"}


def test_several_lines_with_comments_and_a_bad_status(cpu_kernel):
    cell = cpu_kernel.ok(
        "# define the plan\n!echo one; echo two >&2\n\n# then\n!exit 3\n!echo a \\\n  b"
    )
    assert cell.stdout == "one\na b\n"
    assert (cell.stderr, cell.notes) == ("two\n", "Note: the command exited with status 3.")


def test_command_streams_reads_and_is_interruptible(cpu_kernel):
    assert cpu_kernel.ok("!read a; cat; echo $a", answers=["1", "2", "\x04"]).stdout == "2\n1\n"
    cell = cpu_kernel.send("!test -t 1 && echo $PAGER && sleep 600\n!echo never")
    cpu_kernel.wait(lambda: cell.stdout)
    cpu_kernel.manager.interrupt_kernel()
    assert cpu_kernel.finish(cell).ename == "KeyboardInterrupt"
    assert cell.stdout == "cat\n"


def test_writefile(cpu_kernel):
    path = cpu_kernel.folder / "my file.txt"
    assert (
        cpu_kernel.ok("%%writefile 'my file.txt'\n\n# one\n!two").displays == "Writing my file.txt"
    )
    assert "Appending" in cpu_kernel.ok("%%file -a my file.txt\n\u00a0three\n").displays
    assert path.read_text() == "\n# one\n!two\n\u00a0three\n"
    assert "No such file" in cpu_kernel.fails("UsageError", "%%writefile absent/x\n1").traceback
    assert "Name the file" in cpu_kernel.fails("UsageError", "%%writefile\n1").traceback
    assert os.listdir(cpu_kernel.folder) == [path.name]


def test_cd_pwd_ls_and_env(cpu_kernel):
    cell = cpu_kernel.ok(
        "%mkdir 'a b'\n%env WHERE=a b\ncd $WHERE\n!touch made\n%ls\n%cd -q -\n%pwd"
    )
    assert cell.stdout == "made\n"
    assert cell.displays.splitlines()[1:] == [f"{cpu_kernel.folder}/a b", str(cpu_kernel.folder)]
    cpu_kernel.ok("%env N 7\n%env MY_TOKEN=hush")
    assert cpu_kernel.ok('%%cu -DN=$N\nN + atoi(getenv("N"))').result == "14"
    assert cpu_kernel.ok("!echo $N\n%env N").shown.split() == ["7", "7"]
    assert "MY_TOKEN=<hidden>" in cpu_kernel.ok("%env").displays


def test_failed_cd_stops_its_cell(cpu_kernel):
    assert cpu_kernel.fails("UsageError", "%cd absent\n!echo ran").stdout == ""


@pytest.mark.parametrize("magic", ["bash", "sh", "shell"])
def test_shell_scripts(cpu_kernel, magic):
    cell = cpu_kernel.fails(
        "ExitStatus", f'%%{magic} one\nfor x in $1 two; do echo "$x"; done\nabsent_cmd'
    )
    assert cell.stdout == "one\ntwo\n"
    assert cell.stderr.startswith("In[1]: ") and "3: absent_cmd" in cell.stderr


def test_python(cpu_kernel):
    (cpu_kernel.folder / "beside.py").write_text("VALUE = 42\n")
    code = "%%python\nimport beside\nprint(beside.VALUE, input())\n1 / 0"
    cell = cpu_kernel.fails("ExitStatus", code, answers=["typed"])
    assert cell.stdout == "42 typed\n"
    assert 'File "In[1]", line 4' in cell.stderr and cell.stderr.count("File ") == 1


def test_script_time_and_set_env(cpu_kernel):
    cell = cpu_kernel.ok("%set_env A=3\n%time !echo $A\n%%script bash\necho $((A + 1))")
    assert cell.stdout == "3\n4\n" and "Wall time: " in cell.displays
    assert cpu_kernel.ok("%%script tr a-z A-Z\nshout").stdout == "SHOUT\n"
    assert cpu_kernel.ok("%%script false --no-raise-error\nskipped").stdout == ""
    cpu_kernel.fails("ExitStatus", "%%script false\nskipped")
    assert "own line" in cpu_kernel.ok("%time").notes


def test_background_command_is_said_to_be_stopped(cpu_kernel):
    for code in ("!sleep 600 &", "!(nohup sleep 600 >/dev/null 2>&1 &)", "%%sh\nsleep 600 &"):
        assert "background has been stopped" in cpu_kernel.ok(code).notes
    assert cpu_kernel.ok("!echo a & wait && true").shown.strip() == "a"


def test_missing_nvidia_tools_name_what_to_use(start_kernel, tmp_path):
    (tmp_path / "bash").symlink_to(shutil.which("bash"))
    kernel = start_kernel(CPU | {"PATH": str(tmp_path)})
    assert "%%cu --check" in kernel.ok("!cuda-memcheck ./x").notes
    assert "Nsight Systems. !nvprof" in kernel.ok("!true && nsys profile ./x").notes
    assert "Nsight Compute. !nvprof" in kernel.fails("ExitStatus", "%%bash\nncu ./x").notes
    for mention in ("!echo ncu 'and; ncu'", "%%bash\nread line <<END\nncu\nEND"):
        assert kernel.ok(mention).remarks == ""


def test_include_from_content_gets_a_hint(host_kernel):
    cell = host_kernel.fails("CompileError", program("", '#include "/content/absent.h"'))
    assert "leave /content/ out" in cell.traceback


def test_cpp(host_kernel):
    cell = host_kernel.ok("%%cpp\n" + program('#ifndef __CUDACC__\nputs("plain");\n#endif'))
    assert cell.shown.strip() == "plain"
    host_kernel.ok("%%cpp -n saved.cpp -s xcode\nint x;")
    assert (host_kernel.folder / "saved.cpp").read_text() == "int x;\n"


def test_time_and_capture(cpu_kernel):
    cell = cpu_kernel.ok("%%time\n!echo hi")
    assert cell.stdout == "hi\n" and cell.displays.startswith("Wall time: ")
    assert cpu_kernel.ok("%%capture out\n!echo hi; echo ho >&2\n%pwd").shown.strip() == ""
    assert cpu_kernel.ok("%%capture --no-stderr\n!echo hi; echo ho >&2").shown.strip() == "ho"
    assert "absent" in cpu_kernel.fails("UsageError", "%%capture\n%cd absent").traceback


@pytest.mark.skipif(os.path.exists("/content"), reason="this machine has a /content")
def test_content_is_the_starting_folder(start_kernel, tmp_path):
    folder = tmp_path / "with space"
    (folder / "sub").mkdir(parents=True)
    kernel = start_kernel(CPU, folder)
    assert "/content" in kernel.ok("%cd /content/sub\n%%writefile /content/a.txt\nx").notes
    cell = kernel.ok(
        """!cat /content/a.txt "/content/a.txt" '/content/a.txt'; echo /contents a/content"""
    )
    assert cell.stdout == "x\nx\nx\n/contents a/content\n"


@pytest.mark.parametrize(
    ("line", "runs"),
    [
        ("apt-get --purge remove cuda nvidia* libnvidia-*", False),
        ("dpkg -l | grep cuda- | awk '{print $2}' | xargs -n1 dpkg --purge", False),
        ("sudo apt-get -y install cuda-9.2", False),
        ("dpkg -i cuda-repo-ubuntu1604-9-2-local_9.2.88-1_amd64.deb", False),
        ('apt-get update && DEBIAN_FRONTEND=noninteractive apt purge "*nvidia*"', False),
        ("rm -rf /usr/local/cuda*", False),
        ("sh cuda_10.1.105_418.39_linux.run --silent", False),
        ("apt-get install imagemagick", True),
        ("dpkg -l | grep cuda", True),
        ("rm -f cuda_demo", True),
    ],
)
def test_lines_that_would_replace_cuda_are_not_run(start_kernel, tmp_path, line, runs):
    kernel = start_kernel(
        stand_ins(tmp_path, "apt", "apt-get", "dpkg", "sudo", "rm", "sh", "xargs")
    )
    cell = kernel.ok(f"!{line}")
    assert (tmp_path / "calls").exists() == runs
    assert ("not run" in cell.notes and "%%bash" in cell.notes) != runs


def test_bash_runs_anything_and_pip_skips_only_the_plugin(start_kernel, tmp_path):
    kernel = start_kernel(stand_ins(tmp_path, "apt-get", "pip", "pip3", "python3"))
    kernel.ok("%%bash\napt-get remove cuda")
    for line in (
        "!pip install nvcc4jupyter",
        "!pip3 install -q git+git://github.com/someone/nvcc4jupyter.git > /dev/null",
        "%pip install --upgrade nvcc4jupyter==1.2.1",
        "pip install git+https://example.org/fork/nvcc4jupyter",
        "!pip install numpy nvcc4jupyter",
        "%%sh\nset -e\npip install nvcc4jupyter >/dev/null 2>&1",
        "%%bash\nif python3 -m pip install \\\n  nvcc4jupyter; then true; else exit 1; fi",
    ):
        assert kernel.ok(line).displays.startswith("Skipped"), line
    kernel.ok("pip list")
    calls = (tmp_path / "calls").read_text().splitlines()
    assert calls == ["apt-get remove cuda", "pip install numpy", "python3 -m pip list"]


def test_writefile_nvcc_run(kernel):
    kernel.ok("%%writefile x.cu\n" + HELLO)
    built = kernel.ok("!nvcc -arch=sm_37 x.cu -o x")
    assert "retired" in built.notes
    assert kernel.ok("!./x").stdout == "hi"
    assert subprocess.check_output([kernel.folder / "x"]) == b"hi"
    assert kernel.ok("!nvcc -run x.cu").stdout == "hi"


def test_failed_nvcc_fails_the_cell_even_if_the_line_goes_on(host_kernel):
    host_kernel.ok("%%writefile x.cu\n" + program("puts(“old”);"))
    cell = host_kernel.fails("CompileError", "!nvcc x.cu -o x; true\n!echo later")
    assert "x.cu:4" in cell.traceback and "U+201C" in cell.traceback
    assert "later" not in cell.stdout
    assert "absent.cu" in host_kernel.fails("CompileError", "!nvcc absent.cu").traceback


def test_nvcc_never_overwrites_a_source(host_kernel):
    host_kernel.ok("%%writefile x.cu\n" + HELLO)
    for line in ("!nvcc x.cu -o ./x.cu", "!nvcc -o x.cu x"):
        assert "would overwrite" in host_kernel.fails("CompileError", line).traceback
    assert (host_kernel.folder / "x.cu").read_text() == HELLO


def test_nvcc_by_its_path(start_kernel, tmp_path):
    kernel = start_kernel(stand_ins(tmp_path, "nvcc"))
    kernel.ok("%%writefile x.cu\n" + HELLO)
    cell = kernel.ok("!/usr/local/cuda-9.2/bin/nvcc x.cu && ./a.out")
    assert cell.stdout == "hi" and "taken as the notebook's nvcc" in cell.notes
    assert "runs untouched" in kernel.ok(f"!{tmp_path}/bin/nvcc x.cu").notes
    assert (tmp_path / "calls").read_text() == "nvcc x.cu\n"


def test_link_errors_name_sources(cpu_kernel):
    (cpu_kernel.folder / "a.cu").write_text("int twice; int main() {}")
    (cpu_kernel.folder / "b.cu").write_text("int twice;")
    traceback = cpu_kernel.fails("CompileError", "!nvcc a.cu b.cu").traceback
    assert re.search(r" b\.cu:.*multiple definition", traceback) and ".cu.o" not in traceback


@pytest.mark.slow
def test_unchecked_error_in_a_built_program_fails_the_cell(kernel):
    code = (DATA / "faults" / "too_many_threads.cu").read_text()
    kernel.ok("%%writefile x.cu\n" + code)
    cell = kernel.fails("CudaError", "!nvcc x.cu && ./a.out")
    assert cell.reply["evalue"].startswith(f"x.cu:{line_of(code, '// BUG')}: the launch of square")
    outside = subprocess.run([kernel.folder / "a.out"], capture_output=True, text=True, check=True)
    assert "this device allows 1024" in outside.stderr


@pytest.mark.slow
def test_cpu_device_says_so_and_checks(cpu_kernel):
    cpu_kernel.ok("%%writefile x.cu\n" + (DATA / "faults" / "global_oob.cu").read_text())
    assert "CPU device" in cpu_kernel.ok("!nvcc x.cu").notes
    assert "x.cu:8" in cpu_kernel.fails("CheckError", "!./a.out").traceback


MAKEFILE = """app: main.o twice.o plain.o libextra.so
\tnvcc -o app main.o twice.o plain.o -L. -lextra -Xlinker -rpath=.
%.o: %.cu
\tnvcc -dc $<
plain.o: plain.c
\tnvcc -c plain.c -o plain.o
libextra.so: extra.cu
\tnvcc -shared -Xcompiler -fPIC extra.cu -o libextra.so
"""


@pytest.mark.slow
def test_make_with_objects_and_a_shared_library(kernel):
    files = {
        "Makefile": MAKEFILE,
        "twice.cu": "__device__ int twice(int n) { return 2 * n; }",
        "plain.c": "int plain(void) { int class = 21; return class; }",
        "extra.cu": HELLO.replace("int main(int argc, char **argv)", "void extra()"),
        "main.cu": program(
            "extra(); show<<<1, 1>>>(plain()); cudaDeviceSynchronize();",
            'extern "C" int plain(); void extra(); __device__ int twice(int);\n'
            '__global__ void show(int n) { printf("%d", twice(n)); }',
        ),
    }
    for name, text in files.items():
        (kernel.folder / name).write_text(text)
    assert kernel.ok("!make -s -j2\n!./app").stdout == "hi42"


def test_objects_of_two_devices_do_not_mix(nvcc_kernel):
    nvcc_kernel.ok("%%writefile x.cu\n" + HELLO)
    nvcc_kernel.ok("!nvcc -c x.cu -o gpu.o\n%device cpu\n!nvcc -c x.cu -o cpu.o")
    assert "gpu.o was built for a GPU" in nvcc_kernel.fails("CompileError", "!nvcc gpu.o").traceback
    cell = nvcc_kernel.fails("CompileError", "%device gpu\n!nvcc cpu.o")
    assert "cpu.o was built for the CPU device" in cell.traceback


def test_what_is_not_understood_goes_to_the_real_nvcc(nvcc_kernel):
    nvcc_kernel.ok("%%writefile x.cu\n" + HELLO)
    nvcc_kernel.ok("%arch sm_90\n!nvcc -ptx -arch=sm_80 x.cu")
    assert ".target sm_80" in (nvcc_kernel.folder / "x.ptx").read_text()
    assert "release" in nvcc_kernel.ok("!nvcc --version").stdout
    assert "--nonsense" in nvcc_kernel.fails("CompileError", "!nvcc --nonsense x.cu").stderr


@pytest.mark.no_gpu
def test_without_gpu_or_toolkit_the_usual_questions_are_answered(cpu_kernel):
    for line, missing in (("!nvidia-smi", "no GPU"), ("!nvcc --version", "no CUDA toolkit")):
        cell = cpu_kernel.ok(line)
        assert missing in cell.stdout and "CPU device" in cell.stdout and not cell.remarks
    assert "needs the CUDA toolkit" in cpu_kernel.fails("CompileError", "!nvcc -ptx x.cu").traceback
