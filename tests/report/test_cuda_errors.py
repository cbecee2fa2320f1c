"""CUDA calls, launches and kernels that fail in programs which check nothing."""

import re
import subprocess
from pathlib import Path

import pytest
from client import DATA, DAWDLE, cli, line_of, program

STORE = "__global__ void store(int *p) { p[threadIdx.x] = 1; }"
PRINTS = '__global__ void k() { printf("block %d thread %d\\n", blockIdx.x, threadIdx.x); }'


def fault(name):
    code = (DATA / "faults" / f"{name}.cu").read_text()
    return code, f"In[1]:{line_of(code, '// BUG')}"


def test_too_many_threads(kernel):
    code, place = fault("too_many_threads")
    evalue = kernel.fails("CudaError", code).reply["evalue"]
    assert evalue.startswith(f"{place}: the launch of square failed with cudaError")
    assert "2000 threads per block; this device allows 1024" in evalue


@pytest.mark.gpu
def test_host_pointer_in_a_kernel(nvcc_kernel):
    code, place = fault("host_pointer")
    evalue = nvcc_kernel.fails("CudaError", code).reply["evalue"]
    assert evalue.startswith(f"{place}: kernel twice failed with cudaErrorIllegalAddress")
    assert "argument 1 of twice is a pointer to host memory" in evalue


@pytest.mark.gpu
def test_device_pointer_on_the_host(nvcc_kernel):
    code, place = fault("device_deref")
    evalue = nvcc_kernel.fails("Crash", code).reply["evalue"]
    assert evalue.startswith(f"{place}: segmentation fault")
    assert "device memory (4 bytes, allocated at In[1]:10)" in evalue


def test_unsynchronised_printf_is_shown_with_a_note(kernel):
    cell = kernel.ok(program("k<<<4,2>>>(); return 0;", PRINTS.replace("{", "{" + DAWDLE)))
    assert sorted(cell.stdout.splitlines()) == [
        f"block {b} thread {t}" for b in range(4) for t in range(2)
    ]
    assert "In[1]:4" in cell.notes and "cudaDeviceSynchronize()" in cell.notes


@pytest.mark.slow
def test_no_note_where_none_is_needed(kernel):
    body = "int *p; cudaMalloc(&p, 4); k<<<1,1>>>(); cudaDeviceSynchronize(); store<<<1,1>>>(p);"
    cell = kernel.ok(program(body, STORE + PRINTS))
    assert (cell.stdout, cell.remarks) == ("block 0 thread 0\n", "")


@pytest.mark.parametrize("ending", ["return 0;", "cudaDeviceReset();", "cudaDeviceSynchronize();"])
def test_faulting_kernel_is_picked_from_its_neighbours(kernel, ending):
    code = program(
        f"""int *p; cudaMalloc(&p, 128);
        before<<<1, 32>>>(p);
        store<<<1, 32>>>(nullptr);
        after<<<1, 32>>>(p);
        {ending}""",
        STORE + STORE.replace("store", "before") + STORE.replace("store", "after"),
    )
    cell = kernel.fails("CudaError", code)
    assert "kernel store failed with cudaErrorIllegalAddress" in cell.reply["evalue"]
    assert f"In[1]:{line_of(code, 'store<<<')}" in cell.traceback
    assert cell.traceback.count("cudaErrorIllegalAddress") == 1


@pytest.mark.parametrize("flags", ["", "-O3 --default-stream per-thread"])
def test_causes_of_refused_launches(kernel, flags):
    causes = {
        "store<<<1, dim3(64, 32)>>>(p);": "2048 threads per block (64 x 32 x 1)",
        "store<<<0, 32>>>(p);": "the grid has 0 blocks in x",
        "store<<<dim3(1, 70000), 1>>>(p);": "70000 blocks in y; this device allows 65535",
        "store<<<1, dim3(1, 1, 65)>>>(p);": "65 threads in z; this device allows 64",
        "store<<<1, 1, 1 << 20>>>(p);": "1048576 bytes of shared memory",
        "typed<float><<<1, 4096>>>(1);": "4096 threads",
    }
    body = "int *p; cudaMalloc(&p, 4096);\n" + "\n".join(causes)
    top = STORE + " template <class T> __global__ void typed(T) {}"
    code = f"%%cu {flags}\n" + program(body, top)
    lines = kernel.fails("CudaError", code).traceback.splitlines()
    for launch, cause in causes.items():
        assert any(f"In[1]:{line_of(code, launch)}: " in each and cause in each for each in lines)


@pytest.mark.gpu
def test_causes_of_failed_memory_calls(nvcc_kernel):
    causes = {
        "cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);": "the destination has only 16",
        "cudaMemcpy(h, 0, 4, cudaMemcpyDeviceToHost);": "the source is a null pointer",
        "cudaMemset(h, 0, 4);": "host memory",
        "cudaFree(d + 1);": "4 bytes into an allocation",
        "cudaFree(d); cudaFree(d);": "already freed",
        "cudaFree(h);": "host memory",
        "cudaSetDevice(77);": "there is no device 77",
    }
    code = program("static int h[1 << 20]; int *d; cudaMalloc(&d, 16);\n" + "\n".join(causes))
    lines = nvcc_kernel.fails("CudaError", code).traceback.splitlines()
    for call, cause in causes.items():
        assert any(f"In[1]:{line_of(code, call)}: " in each and cause in each for each in lines)


@pytest.mark.gpu
def test_structures_pass_through_the_watcher(nvcc_kernel):
    body = """cudaPitchedPtr volume; cudaExtent extent = make_cudaExtent(8, 3, 2);
        unsigned char last = 0;
        cudaMalloc3D(&volume, extent);
        cudaMemset3DAsync(volume, 7, extent, 0);
        cudaMemcpy(&last, (char *)volume.ptr + volume.pitch * 5 + 7, 1, cudaMemcpyDeviceToHost);
        printf("%d", last);"""
    assert nvcc_kernel.ok(program(body)).stdout == "7"


@pytest.mark.slow
def test_repeated_error_is_reported_once_with_a_count(kernel):
    code = program("for (int i = 0; i < 5000; i++) store<<<1, 2048>>>(0);", STORE)
    cell = kernel.fails("CudaError", code)
    assert cell.traceback.count("2048 threads") == 1
    assert "5000 times" in cell.traceback


@pytest.mark.slow
@pytest.mark.parametrize(
    "look",
    [
        'store<<<1, 2048>>>(0); if (cudaGetLastError()) puts("seen");',
        'store<<<1, 2048>>>(0); if (cudaPeekAtLastError()) puts("seen");',
        'if (cudaGetErrorString(cudaSetDevice(77))) puts("seen");',
        'for (int i = 0; i < 999; i++) cudaGetErrorName(cudaSetDevice(77)); puts("seen");',
    ],
)
def test_error_that_was_looked_at_is_one_note(kernel, look):
    cell = kernel.ok(program(look, STORE))
    assert cell.stdout == "seen\n"
    assert len(cell.notes.splitlines()) == 1
    assert cell.notes.startswith("Note: In[1]:4: ")


@pytest.mark.slow
def test_a_look_covers_only_what_came_before(kernel):
    code = program("store<<<1, 2048>>>(0); cudaGetLastError();\nstore<<<1, 4096>>>(0);", STORE)
    cell = kernel.fails("CudaError", code)
    assert "2048" in cell.notes and "2048" not in cell.traceback
    assert "4096" in cell.traceback


@pytest.mark.nvcc
@pytest.mark.slow
def test_a_toolkit_headers_look_does_not_count(nvcc_kernel):
    body = "cudaSetDevice(77); thrust::cuda_category().message(cudaErrorInvalidDevice);"
    body += "thrust::cuda_category().message(cudaErrorInsufficientDriver);"
    nvcc_kernel.fails("CudaError", program(body, "#include <thrust/system/cuda/error.h>"))


@pytest.mark.slow
def test_probing_gets_notes_only(kernel):
    body = """void *p; cudaDeviceProp properties;
        cudaMalloc(&p, 1ull << 50);
        cudaGetDeviceProperties(&properties, 77);"""
    notes = kernel.ok(program(body)).notes.splitlines()
    assert len(notes) == 2
    assert "cudaErrorMemoryAllocation" in notes[0] and "cudaErrorInvalidDevice" in notes[1]


@pytest.mark.gpu
def test_not_ready_is_never_reported(nvcc_kernel):
    top = "__global__ void slow() { for (long long t = clock64(); clock64() - t < 1e8;) {} }"
    body = 'slow<<<1, 1>>>(); int n = 0; while (cudaStreamQuery(0)) n++; printf("%d", n > 0);'
    cell = nvcc_kernel.ok(program(body, top))
    assert (cell.stdout, cell.remarks) == ("1", "")


@pytest.mark.slow
def test_all_failures_are_shown_and_the_gravest_is_named(kernel):
    cell = kernel.fails("Crash", program("store<<<1, 2048>>>(0); *(volatile int *)0 = 1;", STORE))
    assert "CudaError: In[1]:4" in cell.traceback
    cell = kernel.fails("CudaError", program("store<<<1, 2048>>>(0); return 5;", STORE))
    assert "status 5" in cell.traceback


@pytest.mark.no_gpu
@pytest.mark.parametrize(
    ("path", "flags"), [("", ""), ("", "-O2 --default-stream per-thread"), ("plain", "")]
)
def test_launch_without_a_driver(nvcc_kernel, path, flags):
    nvcc_kernel.ok(f"%env JUPYTER_CUDA_BUILD={path}", store_history=False)
    code = f"%%cu --device gpu {flags}\n" + program(
        "k<<<1, 1>>>();\ncudaDeviceSynchronize();", PRINTS
    )
    cell = nvcc_kernel.fails("CudaError", code)
    assert cell.reply["evalue"].startswith("In[1]:5: the launch of k failed")
    assert "there is no driver" in cell.reply["evalue"]
    assert "1 later call" in cell.traceback


@pytest.mark.slow
@pytest.mark.no_gpu
def test_program_that_checks_for_a_driver_gets_a_note(nvcc_kernel):
    body = "int n; cudaGetDeviceCount(&n); void *p; puts(cudaGetErrorName(cudaMalloc(&p, 4)));"
    cell = nvcc_kernel.ok(program(body))
    assert cell.stdout == "cudaErrorInsufficientDriver\n"
    assert len(cell.notes.splitlines()) == 2


@pytest.mark.slow
@pytest.mark.nvcc
def test_every_function_that_returns_a_status_is_watched(nvcc_kernel):
    """The headers say what returns a status; the watcher's list comes from the library."""
    root = Path(re.search(r"CUDA \S+, (\S+)/bin/nvcc", cli("doctor").stdout)[1])
    (header,) = {p.resolve() for p in root.glob("**/include/cuda_runtime_api.h")}
    library = next(root.glob("**/libcudart_static.a"))
    text = " ".join(path.read_text(errors="replace") for path in header.parent.glob("cuda*.h"))
    with_status = set(re.findall(r"cudaError_t\s+CUDARTAPI\s+(cuda\w+)\s*\(", text))
    others = set(re.findall(r"(?<!cudaError_t)\s+CUDARTAPI\s+(cuda\w+)\s*\(", text)) - with_status

    def symbols(path):
        listing = subprocess.check_output(["nm", "--defined-only", path], text=True)
        return {line.split()[-1] for line in listing.splitlines() if " t " in line.lower()}

    nvcc_kernel.ok(program('return system("cp /proc/$PPID/exe built");', "#include <stdlib.h>"))
    built = symbols(nvcc_kernel.folder / "built")
    exported = symbols(library)
    expected = {name for name in exported if name.split("_")[0] in with_status}
    expected |= {name for name in exported if name.startswith("__cudaLaunchKernel")}
    assert len(expected) > 300 and {"cudaMemcpy_ptds", "cudaMemcpyAsync_ptsz"} <= expected
    assert {name for name in expected if f"__wrap_{name}" not in built} == set()
    wrongly = {name for name in others if f"__wrap_{name}" in built}
    assert wrongly == {"cudaGetErrorName", "cudaGetErrorString"}


@pytest.mark.slow
@pytest.mark.parametrize("end", ["cudaStreamEndCapture(a, &graph);", ""], ids=["ended", "open"])
def test_a_capture_hides_no_launch_on_another_stream(kernel, end):
    top = f'__global__ void say(int n) {{ {DAWDLE} printf("%d", n); if (n == 3) __trap(); }}'
    body = """cudaStream_t a, b; cudaGraph_t graph;
        cudaStreamCreateWithFlags(&a, cudaStreamNonBlocking);
        cudaStreamCreateWithFlags(&b, cudaStreamNonBlocking);
        say<<<1, 1, 0, a>>>(0); cudaDeviceSynchronize();
        cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal);
        say<<<1, 1, 0, a>>>(1);
        say<<<1, 1, 0, b>>>(REAL);
        """
    cell = kernel.ok(program(body.replace("REAL", "2") + end, top))
    assert cell.stdout == "02" and "In[1]:10: the program ended before" in cell.notes
    cell = kernel.fails("CudaError", program(body.replace("REAL", "3") + end, top))
    assert "kernel say failed" in cell.reply["evalue"]
