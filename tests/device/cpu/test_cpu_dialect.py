"""C++ that nvcc accepts and g++ does not."""

import pytest
from client import CPU, program

pytestmark = pytest.mark.slow

LENIENT = """template <class T> struct Cell { T value; };
template <class T> struct Sheet {
    using Cell = Cell<T>;
    Cell corner;
};
struct Color { int red; };
struct Pixel { Color Color; };
namespace shapes { template <class T> struct Sides; }
template <> struct ::shapes::Sides<Pixel> { static const int count = 4; };
__global__ void show(void *address) {
    Sheet<Pixel> sheet{{{{42}}}};
    printf("%d %d %d", sheet.corner.value.Color.red, shapes::Sides<Pixel>::count, (int)address);
}"""
SHOW = "show<<<1, 1>>>((void *)7);\ncudaDeviceSynchronize();"


def test_what_nvcc_lets_pass_runs(kernel):
    cell = kernel.ok(program(SHOW, "#include <cstdio>\n" + LENIENT))
    assert cell.stdout == "42 4 7"
    assert "changes meaning" not in cell.stderr


def test_other_mistakes_stay_errors_beside_it(start_kernel):
    cell = start_kernel(CPU).fails("CompileError", program("int *p = malloc(4);", LENIENT))
    assert "error: invalid conversion" in cell.traceback
    assert "changes meaning" not in cell.traceback


def test_the_users_own_fpermissive_lets_them_pass(start_kernel):
    body = 'int *p = malloc(4);\n*p = 3;\nprintf("%d", *p);\nfree(p);'
    code = program(body, "#include <cstdio>\n#include <cstdlib>")
    cell = start_kernel(CPU).ok("%%cu -Xcompiler -fpermissive\n" + code)
    assert cell.stdout == "3"
    assert "warning: invalid conversion" in cell.stderr
