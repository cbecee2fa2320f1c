"""The CPU device's types, maths, wmma and textures, beyond what the recorded programs show."""

import pytest
from client import line_of, program

pytestmark = pytest.mark.slow

SURFACE = """#include <stdio.h>
__global__ void paint(cudaSurfaceObject_t surface) {
    surf2Dwrite(1.0f, surface, PLACE); // here
}
int main() {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    cudaMallocArray(&resource.res.array.array, &format, 8, 4, cudaArraySurfaceLoadStore);
    cudaSurfaceObject_t surface;
    cudaCreateSurfaceObject(&surface, &resource);
    BEFORE;
    paint<<<1, 1>>>(surface);
    cudaDeviceSynchronize();
}
"""

TEXTURE = """#include <stdio.h>
__global__ void look(cudaTextureObject_t texture, float *seen) {
    if (blockIdx.x == 40) *seen = tex2D<float>(texture, 3.7f, 20.2f); // here
}
int main() {
    static float zeros[64][64];
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    cudaArray_t &array = resource.res.array.array;
    cudaMallocArray(&array, &format, 64, 64);
    cudaMemcpy2DToArray(array, 0, 0, zeros, 256, 256, ROWS, cudaMemcpyHostToDevice);
    cudaTextureDesc sampling = {.filterMode = FILTER};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &sampling, NULL);
    float *seen;
    cudaMalloc(&seen, sizeof *seen);
    BEFORE;
    look<<<100, 256>>>(texture, seen);
    cudaDeviceSynchronize();
}
"""

WMMA = """#include <mma.h>
using namespace nvcuda::wmma;
__global__ void square(half *in, float *out) {
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, col_major> b;
    fragment<accumulator, 16, 16, 16, float> c;
    fill_fragment(c, 0.0f);
    load_matrix_sync(a, in, 16);
    load_matrix_sync(b, in, 16);
    mma_sync(c, a, b, c);
    store_matrix_sync(out, c, STRIDE, mem_row_major);
}
int main() {
    half *in;
    float *out;
    cudaMalloc(&in, 256 * sizeof(half));
    cudaMalloc(&out, 256 * sizeof(float));
    square<<<1, THREADS>>>(in, out);
    cudaDeviceSynchronize();
}
"""


def fill(code, **words):
    for name, value in words.items():
        code = code.replace(name, str(value))
    return code


def test_headers_leave_common_names_and_macros_to_the_program(cpu_kernel):
    macros = "".join(f"#define {name} 4\n" for name in ["M", "N", "K", "T", "W", "H", "I", "PI"])
    headers = "".join(
        f"#include <{name}.h>\n"
        for name in ["cublas_v2", "curand_kernel", "mma", "math_constants", "cuComplex"]
    )
    own = """#include <algorithm>
        using namespace std;
        float rsqrtf(float x) { return -x; }
        __device__ double erfinv(double x) { return 2 * x; }
        int saturate, dot, length, fill, draw, load, filter, warp, tile, lane;
        __global__ void show() { printf("%g %d\\n", erfinv(3.0), max(M, 7)); }"""
    body = 'printf("%g %g\\n", rsqrtf(4), min(1.5, 2.0f)); show<<<1, 1>>>();'
    code = program(body + "cudaDeviceSynchronize();", macros + headers + own)
    assert cpu_kernel.ok(code).stdout == "-4 1.5\n6 7\n"


def test_every_16_bit_number_survives_a_round_trip_and_ties_go_to_even(cpu_kernel):
    top = """#include <cuda_bf16.h>
        template <class Narrow, class Raw> int mistakes(unsigned short infinity) {
            int count = 0;
            for (unsigned short bits = 0; bits + 1 < infinity; bits++) {
                double low = (float)Narrow(Raw{bits});
                double high = (float)Narrow(Raw{(unsigned short)(bits + 1)});
                double tie = (low + high) / 2;
                count += Raw(Narrow(low)).x != bits || !(low < high);
                count += Raw(Narrow(-tie)).x != (0x8000 | (bits + bits % 2));
                count += Raw(Narrow(nextafter(tie, 0.0))).x != bits;
                count += Raw(Narrow(nextafter(tie, high))).x != bits + 1;
            }
            return count;
        }"""
    body = """printf("%d %d\\n", mistakes<half, __half_raw>(0x7c00),
                     mistakes<nv_bfloat16, __nv_bfloat16_raw>(0x7f80));"""
    assert cpu_kernel.ok(program(body, top)).stdout == "0 0\n"


def test_wmma_store_past_the_end_is_found(cpu_kernel):
    code = fill(WMMA, STRIDE=24, THREADS=32)
    cell = cpu_kernel.fails("CheckError", code)
    assert cell.reply["evalue"].startswith(f"In[1]:{line_of(code, 'store_matrix_sync')}:")


def test_wmma_in_half_a_warp_is_a_fault(cpu_kernel):
    code = fill(WMMA, STRIDE=16, THREADS=16)
    cell = cpu_kernel.fails("CudaError", code)
    assert f"In[1]:{line_of(code, 'mma_sync')}" in cell.traceback
    assert "needs all 32 lanes of a warp, and 16 called it" in cell.traceback


def test_surface_faults_name_their_cause_and_line(cpu_kernel):
    for place, before, cause in [
        ("4, 4", "", "(4, 4, 0) is outside a surface of 32 bytes x 4 x 1"),
        ("3, 0", "", "x is in bytes, and 3 is not a multiple of the 4 accessed"),
        ("0, 0", "cudaDestroySurfaceObject(surface)", "has been destroyed"),
    ]:
        cell = cpu_kernel.fails("CudaError", fill(SURFACE, PLACE=place, BEFORE=before))
        assert cause in cell.traceback
        assert f"{cell.label}:{line_of(SURFACE, '// here')}" in cell.traceback


def test_use_of_a_freed_array_is_found(cpu_kernel):
    code = fill(SURFACE, PLACE="0, 0", BEFORE="cudaFreeArray(resource.res.array.array)")
    cell = cpu_kernel.fails("CheckError", code)
    assert cell.reply["evalue"].startswith(f"In[1]:{line_of(code, '// here')}:")
    assert f"In[1]:{line_of(code, 'cudaFreeArray')}" in cell.traceback


@pytest.mark.parametrize(
    ("mode", "rows", "before", "said"),
    [
        ("Point", 64, "cudaDestroyTextureObject(texture)", "has been destroyed"),
        ("Point", 64, "cudaFreeArray(array)", "freed"),
        ("Linear", 64, "cudaFreeArray(array)", "freed"),
        ("Linear", 20, "", "written"),
    ],
)
def test_fetches_are_checked_in_a_block_outside_the_sample(cpu_kernel, mode, rows, before, said):
    code = fill(TEXTURE, FILTER=f"cudaFilterMode{mode}", ROWS=rows, BEFORE=before)
    cell = cpu_kernel.run(code)
    report = cell.stderr + cell.traceback
    assert said in report and f"{cell.label}:{line_of(code, '// here')}" in report


def test_copy_that_does_not_fit_an_array_says_why(cpu_kernel):
    copy = (
        "float rows[5][8]; cudaMemcpy2DToArray(resource.res.array.array, 0, 0, rows, 32, 32, 5,"
        " cudaMemcpyHostToDevice)"
    )
    code = fill(SURFACE, PLACE="0, 0", BEFORE=copy)
    evalue = cpu_kernel.fails("CudaError", code).reply["evalue"]
    assert evalue.startswith(f"In[1]:{line_of(code, 'float rows')}: cudaMemcpy2DToArray")
    assert "do not fit an array of 32 bytes x 4 rows" in evalue
