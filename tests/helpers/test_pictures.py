"""<notebook.h>: in a notebook on both devices, and outside one."""

import base64
import shlex
import struct
import subprocess
import zlib
from xml.etree import ElementTree

import pytest
from client import CPU, PREFIX, cli, program

HEADER = "#include <notebook.h>\n#include <math.h>"
SVG = "{http://www.w3.org/2000/svg}"


def bundles(cell):
    found = [content["data"] for content in cell.contents("display_data")]
    return [data for data in found if data["text/plain"] and "CPU device" not in data["text/plain"]]


def predict(method, left, above, corner):
    nearest = min((left, above, corner), key=lambda value: abs(left + above - corner - value))
    return (0, left, above, (left + above) // 2, nearest)[method]


def decode(png):
    """Rows of RGBA tuples."""
    assert png.startswith(b"\x89PNG")
    width, height = struct.unpack(">II", png[16:24])
    packed, at = b"", 8
    while at < len(png):
        size, kind = struct.unpack(">I4s", png[at : at + 8])
        packed += png[at + 8 : at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    data, stride = zlib.decompress(packed), 4 * width + 1
    rows, above = [], bytes(4 * width + 4)
    for y in range(height):
        line = bytearray(4) + data[y * stride + 1 : (y + 1) * stride]
        for i in range(4, len(line)):
            line[i] = (
                line[i] + predict(data[y * stride], line[i - 4], above[i], above[i - 4])
            ) % 256
        rows.append([tuple(line[i : i + 4]) for i in range(4, len(line), 4)])
        above = line
    return rows


def pixels(data):
    return decode(base64.b64decode(data["image/png"]))


def labels(data):
    return [text.text for text in ElementTree.fromstring(data["image/svg+xml"]).iter(SVG + "text")]


def test_images_come_from_any_memory_in_order_with_output(kernel):
    top = """__global__ void paint(uchar4 *p) {
        p[blockIdx.x * 200 + threadIdx.x] = make_uchar4(threadIdx.x, blockIdx.x, 7, 255);
    }"""
    body = """uchar4 *device, *managed; float colour[] = {1, 0.5f, -3};
        unsigned char grey[] = {9, 200};
        cudaMalloc(&device, 200 * 3 * 4), cudaMallocManaged(&managed, 200 * 3 * 4);
        printf("a"); paint<<<3, 200>>>(device); nb_image(device, 200, 3);
        printf("b"); paint<<<3, 200>>>(managed); nb_image(managed, 200, 3);
        printf("c"); nb_image(colour, 1, 1, 3); nb_image(grey, 2, 1);
        return cudaGetLastError();"""
    cell = kernel.ok(program(body, f"{HEADER}\n{top}"))
    order = [
        m["content"].get("text", "P")
        for m in cell.messages
        if m["msg_type"] == "stream" or "image/png" in m["content"].get("data", {})
    ]
    device, managed, colour, grey = map(pixels, bundles(cell))
    assert "".join(order) == "aPbPcPP"
    assert device == managed == [[(x, y, 7, 255) for x in range(200)] for y in range(3)]
    assert colour[0][0] == (255, 128, 0, 255)
    assert (grey[0][0], grey[-1][-1]) == ((9, 9, 9, 255), (200, 200, 200, 255))


def test_charts_and_tables_escape_text_and_bear_odd_numbers(cpu_kernel):
    body = r"""static float big[100][100], spike[100000];
        big[0][0] = NAN, big[99][99] = 5, spike[77777] = 9;
        int sizes[] = {1, 10, 100}; double times[] = {0.5, -1, 2000};
        double odd[] = {NAN, INFINITY, 1e308};
        long long small[2][2] = {{1, -2}, {3, 1LL << 40}};
        const char *names[] = {"<b>", "a&b\x01\xff", NULL};
        nb_series lines[] = {{"<i>", sizes, times, 3}, {"second", NULL, sizes, 3}};
        nb_matrix(small, 2, 2, {.title = "<script>"});
        nb_matrix(big, 100, 100);
        nb_plot(lines, 2, {.x_label = "N & M", .log_x = true, .log_y = true});
        nb_plot(spike, 100000);
        nb_plot(odd, 3);
        nb_bars(names, times, 3);
        nb_bars(NULL, odd, 3, {.log_x = true});
        nb_table(names, names, times, 1, 3);
        nb_markdown("**%d**", 3);
        nb_html("<b style='width:100%'>x</b>");"""
    small, big, lines, spike, odd, bars, odd_bars, table, markdown, html = bundles(
        cpu_kernel.ok(program(body, HEADER))
    )
    assert small["text/plain"].split()[-6:] == ["[0]", "1", "-2", "[1]", "3", str(1 << 40)]
    assert "&lt;script&gt;" in small["text/html"] and "<script" not in small["text/html"]
    assert "from 0 to 5" in big["text/plain"] and "in green: 1" in big["text/plain"]
    assert {"<i>", "second", "N & M", "0.1", "1000"} <= set(labels(lines))
    assert "2 points left out" in lines["text/plain"]
    assert "between 0 and 9" in spike["text/plain"] and len(spike["image/svg+xml"]) < 30000
    assert "nan" not in odd["image/svg+xml"] and "3 points left out" in odd["text/plain"]
    assert {"<b>", "a&b \ufffd", "-1", "2000"} <= set(labels(bars))
    assert {"nan", "inf"} <= set(labels(odd_bars))
    assert "&lt;b&gt;" in table["text/html"] and "2000" in table["text/plain"]
    assert markdown["text/markdown"] == "**3**"
    assert html == {"text/html": "<b style='width:100%'>x</b>", "text/plain": "x"}


def bins(data):
    """From a histogram's text: each bin's value or lower edge, and its count."""
    rows = [line.split() for line in data["text/plain"].splitlines()]
    return {
        row[0]: int(row[-1]) for row in rows if row and row[0][-1].isdigit() and row[-1].isdigit()
    }


def bar_heights(data):
    bars = ElementTree.fromstring(data["image/svg+xml"]).iter(SVG + "rect")
    return [float(bar.get("height")) for bar in bars if bar.get("x") and float(bar.get("width"))]


def test_histograms_count_into_upright_bins(cpu_kernel):
    body = """double odd[] = {NAN, INFINITY, -INFINITY, 0, 0.5, 1, 2}, same[] = {2.5, 2.5};
        double around_zero[] = {-0.6, 0, 0.25}, close[] = {1e6, 1e6 + 0.5};
        double powers[] = {0, 1, 10, 100};
        int dice[] = {1, 3, 3, 3, 4}, ramp[1001], skewed[111] = {2};
        long long huge[] = {1LL << 60, 1LL << 60};
        for (int i = 0; i <= 1000; i++) ramp[i] = i;
        for (int i = 1; i <= 10; i++) skewed[i] = 1;
        nb_histogram(dice, 5, {.title = "Dice", .x_label = "<eyes>"});
        nb_histogram(odd, 7, 2);
        nb_histogram(odd, 7, 2, {.min = 0, .max = 1});
        nb_histogram(ramp, 1001);
        nb_histogram(skewed, 111, {.log_y = true});
        nb_histogram(powers, 4, 2, {.log_x = true});
        nb_histogram(around_zero, 3);
        nb_histogram(close, 2, 2);
        nb_histogram(same, 2); nb_histogram(huge, 2); nb_histogram(odd, 3); nb_histogram(odd, 0);
        nb_histogram(dice, 5, 1001);"""
    cell = cpu_kernel.ok(program(body, HEADER))
    dice, odd, ranged, ramp, log_y, log_x, zero, close, same, huge, none, empty = bundles(cell)
    assert bins(dice) == {"1": 1, "2": 0, "3": 3, "4": 1} and bar_heights(dice) == [90, 270, 90]
    assert {"<eyes>", "count"} <= set(labels(dice)) and "Dice" in dice["text/plain"]
    assert bins(odd) == {"0": 2, "1": 2} and "3 values left out" in odd["text/plain"]
    assert bins(ranged) == {"0": 1, "0.5": 2} and "4 values left out" in ranged["text/plain"]
    assert list(bins(ramp).values()) == [20] * 50 + [1]
    hundred, ten, one = bar_heights(log_y)
    assert one > 10 and hundred - ten == pytest.approx(ten - one, abs=0.2)
    assert bins(log_x) == {"1": 1, "10": 2} and "1 value left out" in log_x["text/plain"]
    assert bins(zero)["0"] == 1 and bins(close) == {"1000000": 1, "1000000.25": 1}
    assert bar_heights(same) == bar_heights(huge) == [270]
    assert bar_heights(none) == [] and "3 values left out" in none["text/plain"]
    assert "its data is empty" in empty["text/plain"] and "from 1 to 1,000 bins" in cell.stderr


def test_containers_strings_and_narrow_floats(host_kernel):
    top = f"{HEADER}\n#include <cuda_bf16.h>\n#include <cuda_fp16.h>\n#include <memory>"
    body = """__half halves[] = {-1.5f, 65504.f, 0x1p-24f, INFINITY};
        __nv_bfloat16 brains[] = {-2.5f, 256.f};
        std::unique_ptr<int[]> owned(new int[1]{7});
        nb_matrix(halves, 1, 4); nb_matrix(brains, 1, 2);
        nb_matrix(std::vector<long>{3, 4}, 1, 2); nb_matrix(owned, 1, 1);
        nb_markdown("%s %d", std::string("text"), 5);"""
    cell = host_kernel.ok(program(body, top + "\n#include <string>\n#include <vector>"))
    assert [data["text/plain"].splitlines()[-1].split()[1:] for data in bundles(cell)[:4]] == [
        ["-1.5", "65504", "5.96e-08", "inf"],
        ["-2.5", "256"],
        ["3", "4"],
        ["7"],
    ]
    assert bundles(cell)[4]["text/markdown"] == "text 5"


def test_bad_sizes_get_a_note(host_kernel):
    body = """float x[4] = {}, *none = NULL;
        nb_image(x, -1, 2); nb_image(x, 1, 1, 2); nb_matrix(x, 1LL << 40, 1LL << 40);
        nb_plot(none, 3); nb_plot(x, 0); nb_matrix(x, 0, 5); nb_markdown(NULL); nb_progress(NAN, 0);
        puts("alive");"""
    cell = host_kernel.ok(program(body, HEADER))
    for reason in ("is negative", "1, 3 or 4 channels", "at most", "is null"):
        assert reason in cell.stderr
    assert cell.stdout == "alive\n" and cell.displays.count("its data is empty") == 2


@pytest.mark.slow
def test_a_size_beyond_the_allocation_is_a_cuda_error(kernel):
    cell = kernel.fails(
        "CudaError", program("float *p; cudaMalloc(&p, 16); nb_matrix(p, 4000, 4000);", HEADER)
    )
    assert "In[1]:5: cudaMemcpy" in cell.traceback and "could not be copied" in cell.stderr


def test_pictures_with_an_id_replace_each_other(cpu_kernel):
    body = """for (int i = 0; i < 30; i++) nb_matrix(&i, 1, 1, {.id = "frame"}), usleep(5000);
        for (int i = 1; i <= 1000000; i++) nb_progress(i, 1000000, "work");"""
    code = program(body, HEADER + "\n#include <unistd.h>")
    runs = []
    for cell in (cpu_kernel.ok(code), cpu_kernel.ok(code)):
        contents = cell.contents("display_data") + cell.contents("update_display_data")
        runs.append(
            {
                c["transient"]["display_id"]: c["data"]["text/plain"]
                for c in contents
                if "transient" in c
            }
        )
        frame, bar = runs[-1].values()
        assert len(bundles(cell)) == 2 and cell.contents("update_display_data")
        assert frame.split()[-1] == "29" and "100% (1000000 of 1000000) work" in bar
    assert not runs[0].keys() & runs[1].keys()


def test_a_snippet_needs_no_include_and_timeit_draws_once(cpu_kernel):
    cell = cpu_kernel.ok("%%cu -t\nfloat y[] = {1, 2};\nnb_plot(y, 2);")
    assert cell.displays.count("A plot of") == 1


@pytest.mark.slow
def test_a_flood_of_pictures_is_cut_off(cpu_kernel):
    cell = cpu_kernel.ok(program('for (int i = 0; i < 503; i++) nb_markdown("x");', HEADER))
    assert len([each for each in bundles(cell) if len(each) > 1]) == 500
    assert cell.notes.count("first 500 pictures") == 1


@pytest.mark.gpu
@pytest.mark.parametrize("option", ["--check", "--profile", "-l ncu"])
def test_pictures_come_through_nvidias_tools(nvcc_kernel, option):
    code = f"""%%cu {option}
        __global__ void k(int *p) {{ *p = 42; }}
        int *p; cudaMalloc(&p, 4); k<<<1, 1>>>(p); nb_matrix(p, 1, 1);"""
    assert nvcc_kernel.ok(code).displays.count("[0]   42") == 1


OUTSIDE = program(
    """float y[] = {1, 2, 3, 4};
    nb_image(y, 2, 2); nb_plot(y, 4); nb_plot(y, 4, {.id = "../up"}); nb_matrix(y, 1, 2);""",
    HEADER,
)


def run_in(folder, command):
    return subprocess.run([command], cwd=folder, capture_output=True, text=True, check=False)


def assert_became_files(folder, result):
    assert result.returncode == 0, result.stderr
    assert len(decode((folder / "picture-1.png").read_bytes())) == 128
    assert ElementTree.parse(folder / "picture-2.svg").getroot().tag == SVG + "svg"
    assert (folder / "picture----up.svg").exists() and "wrote picture-1.png" in result.stderr
    assert result.stdout.split()[-2:] == ["1", "2"]


def test_in_a_terminal_pictures_become_files(tmp_path):
    (tmp_path / "x.cu").write_text(OUTSIDE)
    assert_became_files(tmp_path, cli("run", "x.cu", env=CPU, cwd=tmp_path))


@pytest.mark.nvcc
def test_an_exported_program_builds_as_it_says(cpu_kernel):
    cpu_kernel.ok(OUTSIDE)
    cpu_kernel.ok("%export x.cu")
    folder = cpu_kernel.folder
    command = (folder / "x.cu").read_text().splitlines()[0].removeprefix("// Build with: ")
    subprocess.run(shlex.split(command), cwd=folder, check=True)
    assert_became_files(folder, run_in(folder, "./a.out"))


def test_a_plain_compiler_needs_only_the_header(tmp_path):
    (tmp_path / "x.cpp").write_text(OUTSIDE)
    include = PREFIX / "lib/jupyter-cuda/runtime/notebook"
    flags = ["-std=c++11", "-Wall", "-Werror", f"-I{include}"]
    subprocess.run(["g++", *flags, "x.cpp"], cwd=tmp_path, check=True)
    assert_became_files(tmp_path, run_in(tmp_path, "./a.out"))
