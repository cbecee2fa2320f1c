"""nb_load: its decoder against Pillow and NumPy, and its array in programs and notebooks."""

import base64
import io
import os
import struct
import subprocess
import zlib
from types import SimpleNamespace

import numpy as np
import pytest
from client import PREFIX, WAYS, line_of, program
from PIL import Image, ImageOps

SUPPORT = PREFIX / "lib/jupyter-cuda"
NOISE = np.random.default_rng(1).integers(0, 256, (21, 34, 4), np.uint8)
PHOTO = Image.fromarray(NOISE[..., :3])
NUMBER_TYPES = ["b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"]


def encoded(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def npy(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, np.asanyarray(array), version)
    return file.getvalue()


def npy_with_header(text, numbers=b""):
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text.encode() + numbers


def npy_of_shape(shape):
    return npy_with_header(f"{{'descr': '|u1', 'fortran_order': False, 'shape': {shape}}}")


def png(width, height, depth, colour_type, rows, interlaced=False):
    """For the kinds that Pillow does not write."""
    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, interlaced)
    data = zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows))
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in (b"IHDR" + header, b"IDAT" + data, b"IEND")
    )


def opened(content):
    return Image.open(io.BytesIO(content))


def answer(path, dtype="u1", channels=0):
    command = [SUPPORT / "load", dtype, str(channels), path]
    done = subprocess.run(command, capture_output=True, check=False, timeout=60)
    assert done.stderr == b"" and done.returncode == done.stdout.startswith(b"error ")
    return done.stdout


@pytest.fixture
def decoder(tmp_path):
    """Runs the load program on some bytes, under a name that says nothing of their format."""

    def run(content, *options):
        (tmp_path / "file").write_bytes(content)
        return answer(tmp_path / "file", *options)

    def load(content, dtype="u1", channels=0):
        line, _, numbers = run(content, dtype, channels).partition(b"\n")
        if b"built without libjpeg" in line:
            pytest.skip("needs libjpeg")
        assert line.startswith(b"array "), line
        width, height, channels, rank, *shape = map(int, line.split()[1:])
        array = np.frombuffer(numbers, dtype).reshape(shape)
        assert (width * height * channels, rank) == (array.size, array.ndim)
        return array

    def refusal(content, *options):
        text = run(content, *options)
        assert text.startswith(b"error ")
        return text.decode()

    return SimpleNamespace(load=load, refusal=refusal)


def assert_same(found, expected, tolerance=0):
    expected = np.asarray(expected)
    assert found.shape == expected.shape
    if tolerance:
        assert np.abs(found.astype(float) - expected).max() <= tolerance
    else:
        np.testing.assert_array_equal(found, expected)


def test_every_kind_of_png_is_grey_rgb_or_rgba(decoder):
    rgba = Image.fromarray(NOISE)
    for image, options, mode in [
        (PHOTO, {}, "RGB"),
        (rgba, {}, "RGBA"),
        (rgba.convert("LA"), {}, "RGBA"),
        (PHOTO.convert("L"), {}, "L"),
        (PHOTO.convert("L"), {"transparency": 100}, "RGBA"),
        (PHOTO.convert("1"), {}, "L"),
        (PHOTO.quantize(200), {}, "RGB"),
        (PHOTO.quantize(4), {"transparency": 2}, "RGBA"),
    ]:
        content = encoded(image, "PNG", **options)
        assert_same(decoder.load(content), opened(content).convert(mode))


def test_an_interlaced_png(decoder):
    passes = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2)]
    rows = [row for y, x, down, by in [*passes, (1, 0, 2, 1)] for row in NOISE[y::down, x::by]]
    assert_same(decoder.load(png(34, 21, 8, 6, rows, interlaced=True)), NOISE)


def test_a_16_bit_png_keeps_its_depth(decoder):
    deep = np.array([[[1, 258, 65535], [40000, 0, 7]]], ">u2")
    content = png(2, 1, 16, 2, deep)
    assert_same(decoder.load(content, "u2"), deep)
    assert_same(decoder.load(content, "f8"), deep / 65535)
    assert_same(decoder.load(content, "i4", 4)[..., 3], [[65535, 65535]])
    assert "Write nb_load<unsigned short>, or nb_load<float>" in decoder.refusal(content)


def test_jpegs_match_pillow(decoder):
    for mode, options in [("RGB", {}), ("RGB", {"progressive": True}), ("L", {}), ("CMYK", {})]:
        content = encoded(PHOTO.convert(mode), "JPEG", subsampling=0, **options)
        expected = opened(content).convert("L" if mode == "L" else "RGB")
        assert_same(decoder.load(content), expected, tolerance=2)


def test_padding_among_a_jpegs_headers_or_after_its_end_is_harmless(decoder):
    content = encoded(PHOTO, "JPEG")
    padded = content.replace(b"\xff\xdb", b"\0\0\xff\xdb", 1) + b"a phone's video"
    assert_same(decoder.load(padded), decoder.load(content))


def test_a_photo_is_turned_upright(decoder):
    if b"libexif.so" not in subprocess.check_output(["ldd", SUPPORT / "load"]):
        pytest.skip("needs libexif")
    for orientation in range(10):
        exif = Image.Exif()
        exif[0x112] = orientation
        content = encoded(PHOTO, "JPEG", exif=exif, subsampling=0)
        assert_same(decoder.load(content), ImageOps.exif_transpose(opened(content)), tolerance=2)


def test_channels_are_converted_and_floats_run_to_one(decoder):
    modes = {1: "L", 3: "RGB", 4: "RGBA"}
    for image in (Image.fromarray(NOISE).convert(mode) for mode in modes.values()):
        content = encoded(image, "PNG")
        for channels, mode in modes.items():
            found = decoder.load(content, "u1", channels)
            assert_same(found, image.convert(mode), tolerance=int(channels == 1))
        assert_same(decoder.load(content, "f4"), np.asarray(image) / 255, tolerance=1e-7)
    assert "1, 3 or 4 channels, not 2" in decoder.refusal(content, "u1", 2)
    assert "Leave out the 3" in decoder.refusal(npy(NOISE), "u1", 3)


def test_npy_of_every_type_in_both_orders_of_bytes_and_of_axes(decoder):
    for name in NUMBER_TYPES:
        values = (NOISE[:2, :3].astype(int) - 128).astype(name)
        for stored in (values, np.asfortranarray(values.astype(">" + name))):
            assert_same(decoder.load(npy(stored), name.replace("f2", "f4")), values)


def test_npy_of_every_version_and_odd_shape(decoder):
    for version in (1, 2, 3):
        assert_same(decoder.load(npy(NOISE, (version, 0))), NOISE)
    for shape in [(), (0,), (5,), (3, 0, 2), (2, 2, 1), (2, 3, 4, 5)]:
        values = np.arange(np.prod(shape)).reshape(shape)
        assert_same(decoder.load(npy(values), "f4"), values)
    old = npy_with_header('{"shape": (1L, 2L), "fortran_order": False, "descr": "|b1"}', b"\0\7")
    assert_same(decoder.load(old), [[0, 1]])


def test_values_that_fit_are_converted(decoder):
    for values, dtype in [([0, 255], "u1"), ([-128, 127], "i1"), ([2**63 - 1], "u8"), ([1], "b1")]:
        assert_same(decoder.load(npy(values), dtype), np.array(values, dtype))
    fractions = np.array([0.1, np.nan, -np.inf, 1e-60])
    assert_same(decoder.load(npy(fractions), "f4"), fractions.astype("f4"))


def test_values_that_do_not_fit_name_the_type_to_write(decoder):
    for values, dtype, words in [
        (np.ones(1, "f4"), "u1", "float32 numbers, which do not fit unsigned char"),
        (np.ones(1, "f2"), "i4", "Write nb_load<float>."),
        ([1.0], "u1", "Write nb_load<double> or nb_load<float>."),
        ([1, 256], "u1", "256, which does not fit unsigned char. Write nb_load<long long>."),
        (np.array([-1], "i2"), "u8", "-1, which does not fit unsigned long long"),
        (np.array([2**63], "u8"), "i8", "9223372036854775808, which"),
        (np.array([2**24 + 1], "i4"), "f4", "does not fit float. Write nb_load<int>."),
        ([1e300], "f4", "1e+300, which does not fit float. Write nb_load<double>."),
        ([2], "b1", "does not fit bool"),
    ]:
        assert words in decoder.refusal(npy(values), dtype)


def test_other_contents_are_refused_by_name(decoder):
    archive = io.BytesIO()
    np.savez(archive, NOISE)
    for content, words in [
        (b"", "is empty"),
        (b"1,2,3\n", "not a PNG, JPEG or .npy"),
        (b"\n<!DOCTYPE html><title>404</title>", "an HTML page"),
        (encoded(PHOTO, "GIF"), "a GIF"),
        (encoded(PHOTO, "BMP"), "a BMP"),
        (encoded(PHOTO, "TIFF"), "a TIFF"),
        (b"RIFF\0\0\0\0WEBPVP8 ", "a WebP"),
        (b"\0\0\0\x18ftypheic", "a HEIC"),
        (archive.getvalue(), ".npz"),
        (npy(np.zeros(2, [("x", "f4")])), "structured"),
        (npy(np.array([None])), "Python objects"),
        (npy([1j]), "complex"),
        (npy(["word"]), "strings"),
        (b"\x93NUMPY\4\0", "version 4"),
        (npy_of_shape((1,) * 33), "more than 32 dimensions"),
        (npy_of_shape((-1,)), "header is damaged"),
        (npy_with_header("{'descr': '|u1'}"), "header is damaged"),
        (npy_with_header("{'descr"), "header is damaged"),
    ]:
        assert words in decoder.refusal(content)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "progressive", "npy"])
def test_a_file_that_is_cut_anywhere_is_refused(decoder, kind):
    content = {
        "PNG": encoded(PHOTO, "PNG"),
        "JPEG": encoded(PHOTO, "JPEG"),
        "progressive": encoded(PHOTO, "JPEG", progressive=True),
        "npy": npy(NOISE),
    }[kind]
    assert decoder.load(content).shape[:2] == (21, 34)
    for length in (7, 20, 100, len(content) // 2, len(content) - 20, len(content) - 1):
        assert "is cut short" in decoder.refusal(content[:length])


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_an_image_with_a_hole_is_refused(decoder, kind):
    content = encoded(PHOTO, kind)
    assert decoder.load(content).shape == (21, 34, 3)
    damaged = content[:-300] + b"\xff\xd3" * 20 + content[-260:]
    assert f"the {kind} is damaged" in decoder.refusal(damaged)


def test_the_size_limit_is_applied_to_the_header(decoder):
    for content in (
        png(2**31 - 1, 2**31 - 1, 8, 2, []),
        npy_of_shape((2**28 + 1,)),
        npy_of_shape((2**32, 2**32)),
        npy_of_shape((0, 10**30)),
    ):
        assert "the limit is 268,435,456" in decoder.refusal(content)
    jpeg = encoded(PHOTO, "JPEG")
    assert decoder.load(jpeg).shape == (21, 34, 3)
    huge = jpeg.replace(struct.pack(">HH", 21, 34), struct.pack(">HH", 60000, 50000), 1)
    assert "60000 x 50000 x 3 numbers" in decoder.refusal(huge)


def test_what_is_no_file_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "photo.jpeg").touch()
    assert answer(tmp_path) == b"error it is a folder."
    assert b"a pipe" in answer(tmp_path / "pipe")
    assert answer(tmp_path / "photo.jpg").endswith(b"no such file. Did you mean photo.jpeg?")


PRINTS_ITS_FILES = """
#include <string>
#include <notebook.h>
int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        nb_array<short> loaded = nb_load<short>(std::string(argv[i])), copy;
        copy = loaded;
        loaded[0] = 99;
        const nb_array<short> moved = std::move(copy);
        printf("%d %d %d, %zu %zu,", moved.width, moved.height, moved.channels, moved.size(),
               copy.size());
        for (int length : moved.shape) printf(" %d", length);
        for (short value : moved) printf(" [%d]", value);
        puts("");
    }
}
"""


def test_outside_a_notebook_any_path_loads_and_a_bad_one_ends_the_program(tmp_path):
    (tmp_path / "x.cpp").write_text(PRINTS_ITS_FILES)
    flags = ["-std=c++11", "-Wall", "-Wextra", "-Werror", f"-I{SUPPORT}/runtime/notebook"]
    subprocess.run(["g++", *flags, "x.cpp"], cwd=tmp_path, check=True)

    def run(*paths, **options):
        options |= {"cwd": tmp_path, "capture_output": True, "text": True}
        return subprocess.run(["./a.out", *paths], check=False, **options)

    names = ['Ann\'s "best" $HOME `date`; *\\ é%s\n.png', "-h", "'" * 200]
    for name in names:
        (tmp_path / name).write_bytes(npy([[10, -2, 3], [4, 5, 6]]))
    done = run(*names, "gone.png", "-h")
    assert done.stdout == "3 2 1, 6 0, 2 3 [10] [-2] [3] [4] [5] [6]\n" * 3
    assert done.stderr == f'nb_load cannot read "gone.png": there is no such file in {tmp_path}.\n'
    assert done.returncode == 1

    moved = run("-h", env={"JUPYTER_CUDA_DRAW": str(tmp_path / "gone")})
    assert moved.returncode == 1 and "Set JUPYTER_CUDA_DRAW" in moved.stderr


def shown_image(cell):
    (image,) = [c["data"] for c in cell.contents("display_data") if "image/png" in c["data"]]
    return np.asarray(opened(base64.b64decode(image["image/png"])).convert("RGB"))


def test_a_photo_goes_through_a_kernel_and_a_bad_file_fails_at_its_line(kernel):
    wide = np.tile(NOISE[..., :3], (1, 6, 1))
    Image.fromarray(wide).save(kernel.folder / "photo.png")
    (kernel.folder / "page.jpg").write_text("<html>Not found</html>")
    top = """#include <notebook.h>
        __global__ void invert(float *p) { p[blockIdx.x] = 1 - p[blockIdx.x]; }"""
    body = """auto photo = nb_load<float>("photo.png");
        float *device; size_t bytes = photo.size() * sizeof(float);
        cudaMalloc(&device, bytes); cudaMemcpy(device, photo.data(), bytes, cudaMemcpyDefault);
        invert<<<photo.size(), 1>>>(device);
        cudaMemcpy(photo.data(), device, bytes, cudaMemcpyDefault);
        nb_image(photo, {.title = "Inverted"});
        nb_load("page.jpg");
        puts("not reached");"""
    code = program(body, top)
    cell = kernel.fails("ExitStatus", code)
    place = f"In[1]:{line_of(code, 'page.jpg')}"
    assert f'{place}: nb_load cannot read "page.jpg": it is an HTML page' in cell.traceback
    assert cell.stdout + cell.stderr == ""
    assert_same(shown_image(cell), 255 - wide)


@pytest.mark.parametrize("way", ["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def test_a_live_notebook_keeps_a_photo_through_a_bad_file(start_kernel, way):
    kernel = start_kernel(WAYS[way] | {"JUPYTER_CUDA_LIVE": "on"})
    wide = np.tile(NOISE[..., :3], (1, 6, 1))
    Image.fromarray(wide).save(kernel.folder / "photo.png")
    assert kernel.ok('auto photo = nb_load("photo.png");\nphoto.shape').result == "{21, 204, 3}"

    code = """auto labels = nb_load<int>("labels.npy");
        nb_image(photo, photo.width, photo.height); nb_histogram(photo, photo.size());
        labels"""
    failed = kernel.fails("ExitStatus", code)
    assert 'In[2]:1: nb_load cannot read "labels.npy": there is no such file' in failed.traceback
    np.save(kernel.folder / "labels.npy", [7, 8])
    cell = kernel.ok(code)
    assert cell.result == "{7, 8}" and "A histogram of 12,852 values" in cell.displays
    assert_same(shown_image(cell), wide)
