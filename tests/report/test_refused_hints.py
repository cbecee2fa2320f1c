"""Hints about managed memory on a GPU that takes none, as under WSL 2."""

import pytest
from client import line_of

# Linked before the CUDA runtime, whose own functions it hides.
ONE_GPU_THAT_REFUSES = """
#include <stdlib.h>
int cudaGetDeviceCount(int *count) { *count = 1; return 0; }
int cudaGetDevice(int *device) { *device = 0; return 0; }
int cudaDeviceGetAttribute(int *value, int attribute, int device) {
    *value = attribute != 89 || getenv("CONCURRENT");
    return 0;
}
int cudaRuntimeGetVersion(int *version) { *version = getenv("OLD") ? 12080 : 13000; return 0; }
int cudaMemPrefetchAsync(void) { return 101; }
int cudaMemAdvise(void) { return 101; }
"""

# Declared by hand, so that one toolkit can pass a device both as CUDA 12 and as CUDA 13 does.
HINTS = """#include <stdlib.h>
int prefetch(void *, size_t, long where) asm("cudaMemPrefetchAsync");
int advise(void *, size_t, int advice, long where) asm("cudaMemAdvise");
int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        long device = atoi(argv[i]);
        long where = getenv("OLD") ? device : device == -1 ? 2 : device << 32 | 1;
        prefetch(argv, 4, where);
        advise(argv, 4, 3, where);
    }
}"""


@pytest.mark.slow
def test_a_refused_hint_is_a_note_and_a_wrong_device_an_error(nvcc_kernel):
    (nvcc_kernel.folder / "gpu.c").write_text(ONE_GPU_THAT_REFUSES)
    (nvcc_kernel.folder / "hints.cpp").write_text(HINTS)
    nvcc_kernel.ok("!nvcc hints.cpp gpu.c -Xlinker -zmuldefs -o hints")

    for hints in ("./hints", "OLD=1 ./hints"):
        cell = nvcc_kernel.ok(f"!{hints} 0 -1")
        assert cell.stderr == "" and cell.notes.count("takes no hints") == 2
        assert f"hints.cpp:{line_of(HINTS, 'prefetch(argv')}: cudaMemPrefetchAsync" in cell.notes
        cell = nvcc_kernel.fails("CudaError", f"!{hints} 0 3")
        assert cell.traceback.count("there is no device 3; this program sees 1") == 2
    assert "takes no hints" not in nvcc_kernel.fails("CudaError", "!CONCURRENT=1 ./hints 0").shown
