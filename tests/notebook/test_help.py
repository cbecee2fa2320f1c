"""Completion, inspection and help."""

import re

import pytest
from client import TESTS


def complete(kernel, code):
    """The cursor is at the |, or else at the end. Returns {match: type} and the text replaced."""
    cursor = code.index("|") if "|" in code else len(code)
    code = code.replace("|", "")
    reply = kernel.ask("complete_request", code=code, cursor_pos=cursor)
    types = reply["metadata"]["_jupyter_types_experimental"]
    assert [each["text"] for each in types] == reply["matches"]
    replaced = code[reply["cursor_start"] : reply["cursor_end"]]
    return {each["text"]: each["type"] for each in types}, replaced


def inspect(kernel, code):
    cursor = code.index("|")
    reply = kernel.ask("inspect_request", code=code.replace("|", ""), cursor_pos=cursor)
    return reply["data"]["text/plain"] if reply["found"] else None


def test_completion_of_magics_options_and_files(cpu_kernel):
    (cpu_kernel.folder / "some data").mkdir()
    (cpu_kernel.folder / "some.h").touch()
    for code, expected, replaced in [
        ("%ar", {"%arch"}, "%ar"),
        ("%%wr", {"%%writefile"}, "%%wr"),
        ("%writ", {"%%writefile"}, "%writ"),
        (
            "%%cu --exp",
            {"--expect-error", "--expt-relaxed-constexpr", "--expt-extended-lambda"},
            "--exp",
        ),
        ("%%cu -arch=sm_9|\nint x;", {"sm_90", "sm_90a"}, "sm_9"),
        ("%%cu --arch compute_7", {"compute_75"}, "compute_7"),
        ("%arch n", {"native"}, "n"),
        ("%%cu --device c", {"cpu"}, "c"),
        ("%%cu --check=r", {"racecheck"}, "r"),
        ("%errors ", {"stop", "continue"}, ""),
        ("%flags -use_f", {"-use_fast_math"}, "-use_f"),
        ("%cd so", {"some\\ data/"}, "so"),
        ("!cat so", {"some\\ data/", "some.h"}, "so"),
        ('#include "so', {"some data/", "some.h"}, "so"),
        ("!nvcc -arch=sm_9", {"sm_90", "sm_90a"}, "sm_9"),
        ("!cd x && nvcc a.cu -arch sm_9", {"sm_90", "sm_90a"}, "sm_9"),
        ("!nvcc -use_f", {"-use_fast_math"}, "-use_f"),
        ("!nvcc -c some.", {"some.h"}, "some."),
        ("%%CU --timeo", {"--timeout"}, "--timeo"),
        ("\ufeff%% cu --timeo", {"--timeout"}, "--timeo"),
        ("\ufeff%ar", {"%arch"}, "%ar"),
        ("%%bash\ncudaMal", set(), "cudaMal"),
        ("%%time\n%%bash\ncat some.", {"some.h"}, "some."),
        ("%%python\ncuda_name = 1\ncuda", {"cuda_name"}, "cuda"),
        ("%%writefile a.txt\nwarpS", set(), "warpS"),
        ("%%writefile a.cu\nwarpS", {"warpSize"}, "warpS"),
    ]:
        matches, got = complete(cpu_kernel, code)
        assert (set(matches), got) == (expected, replaced), code


def test_completion_in_code(host_kernel):
    host_kernel.ok("struct Ray { float origin; int hits(); };\n__global__ void my_kernel() {}")
    for code, match, kind in [
        ("my_k", "my_kernel", "function"),
        ("Ra", "Ray", "class"),
        ("__glo", "__global__", "keyword"),
        ("threadI", "threadIdx", "instance"),
        ("cudaMemcpyA", "cudaMemcpyAsync", "function"),
        ("cudaGraphLau", "cudaGraphLaunch", "function"),
        ("cudaMemcpyHostToD", "cudaMemcpyHostToDevice", "instance"),
        ("cudaDeviceP", "cudaDeviceProp", "class"),
        ("cudaDeviceProp p; p.multiProcessorC", "multiProcessorCount", "property"),
        ("Ray *r; r->h", "hits", "function"),
        ("int local_total; local_t", "local_total", "instance"),
        ("%forget my_k", "my_kernel", "function"),
        ("cudaErrorInvalidV", "cudaErrorInvalidValue", "instance"),
        ("cudaDevAttrWarpS", "cudaDevAttrWarpSize", "instance"),
        ("nb_im", "nb_image", "function"),
        ("thrust::red", "reduce", "function"),
    ]:
        assert complete(host_kernel, code)[0].get(match) == kind, code
    assert set(complete(host_kernel, "blockIdx.")[0]) == {"x", "y", "z"}
    assert set(complete(host_kernel, "float4 v; v.")[0]) == {"x", "y", "z", "w"}


def test_completion_after_a_scope(cpu_kernel):
    cpu_kernel.ok(
        "namespace geo { int area(); namespace deep { int z; } }\nenum class Hue { A, B };"
    )
    assert complete(cpu_kernel, "geo::") == ({"area": "function", "deep": "module"}, "")
    assert set(complete(cpu_kernel, "geo::deep::")[0]) == {"z"}
    assert set(complete(cpu_kernel, "Hue::")[0]) == {"A", "B"}
    assert set(complete(cpu_kernel, "namespace own { struct Box {}; }\nown::")[0]) == {"Box"}


def test_positions_count_code_points(cpu_kernel):
    assert complete(cpu_kernel, '// 你好 😀\nputs("é"); warpS|;') == (
        {"warpSize": "instance"},
        "warpS",
    )
    assert "warp" in inspect(cpu_kernel, '// 你好 😀\nputs("é"); warp|Size;')
    assert cpu_kernel.ask("complete_request", code="😀 warpS", cursor_pos=99)["cursor_end"] == 7


def test_inspection(host_kernel):
    host_kernel.ok("\nint mine(int n) { return n; }")
    for code in ("cudaMem|cpy(a, b)", "cudaMemcpy(a, f(b), |"):
        text = inspect(host_kernel, code)
        assert re.match(r"cudaError_t cudaMemcpy\(void \*\w+, const void \*\w+, size_t", text)
        assert "Copies" in text and "\\" not in text
    assert "Defined in In[1], line 2" in inspect(host_kernel, "mine|(1)")
    assert "void k(int n)" in inspect(host_kernel, "__global__ void k(int n) {}\nk<<<1, 1>>>(|")
    assert "position in its block" in inspect(host_kernel, "threadIdx.x|")
    assert "--timeout" in inspect(host_kernel, "%%c|u")
    assert inspect(host_kernel, "no_such_na|me") is None
    launch = inspect(host_kernel, "template <class T> __global__ void k(T n) {}\nk<int><<<1,|")
    assert "dim3 blocks, dim3 threads" in launch and "void k(T n)" in launch
    assert "size in bytes" in inspect(host_kernel, "cudaMalloc(&p, sizeof(|")
    assert "cudaMalloc(" in inspect(host_kernel, "cudaMalloc(&p, unknown(|")
    assert "Draws a line" in inspect(host_kernel, "nb_plot(|")
    assert inspect(host_kernel, "%%bash\necho warpSize|") is None


def test_help_on_members_and_types(host_kernel):
    assert "position in its block" in host_kernel.ok("threadIdx.x?").displays
    text = host_kernel.ok("cudaDeviceProp?").displays
    assert ", multiProcessorCount," in text and ";" not in text
    assert "cudaMemcpyDeviceToHost" in host_kernel.ok("cudaMemcpyKind?").displays


def test_documentation_comes_from_the_toolkits_headers(nvcc_kernel):
    text = nvcc_kernel.ok("cudaGraphLaunch?").displays
    assert "cudaGraphLaunch(cudaGraphExec_t" in text and "Returns:" in text
    assert "ultiprocessors" in inspect(nvcc_kernel, "cudaDeviceProp p; p.multiProcessorCount|")


@pytest.mark.slow
@pytest.mark.parametrize("code", ["cudaMalloc?", "?cudaMalloc", "%help cudaMalloc"])
def test_question_mark(cpu_kernel, code):
    assert "Allocates device memory" in cpu_kernel.ok(code).displays


def test_unknown_topic_suggests_the_nearest(cpu_kernel):
    assert "Did you mean cudaMalloc?" in cpu_kernel.fails("UsageError", "cudaMaloc?").traceback


def test_help_completion_dispatch_and_manual_agree(cpu_kernel):
    listed = set(re.findall(r"%+\w+", cpu_kernel.ok("%lsmagic").displays))
    assert len(listed) > 30
    assert set(complete(cpu_kernel, "%")[0]) == listed
    assert set(re.findall(r"^%+\w+", cpu_kernel.ok("%help").displays, re.M)) == listed
    manual = (TESTS.parent / "docs" / "magics.md").read_text()
    assert set(re.findall(r"`(%+\w+)", manual)) == listed
    for option in re.findall(r"^  (-[\w-]+)", cpu_kernel.ok("%help %%cu").displays, re.M):
        assert f"`{option}" in manual
