"""New code runs on old data, and no old body runs unannounced."""

import os
import uuid

import pytest
from client import WAYS, wait_until
from live_cells import LAUNCH, SET_UP, all_are, change, elements, live_processes
from processes import MB, compilers, memory

EDITS = int(os.environ.get("JUPYTER_CUDA_TEST_EDITS", "0"))


def test_an_edited_kernel_runs_on_the_old_data(live):
    live.ok(SET_UP)
    live.ok("#define STEP 1\n__device__ float step() { return STEP; }")
    live.ok(change("v[i] += step()"), cell_id="kernel")
    live.ok("void run(float *v, int n) { change<<<4, 256>>>(v, n); }")
    for edit, expected in [
        ("", 3),
        (change("v[i] += 10 * step()"), 13),
        ("#define STEP 2", 33),
        ("__device__ float step() { return -STEP; }", 13),
    ]:
        live.ok(edit, cell_id="kernel" if "change" in edit else None)
        live.ok("run(d, n);")
        assert elements(live) == all_are(expected)
    live.fails("CompileError", change("v[i] = missing"), cell_id="kernel")
    live.fails("ExitStatus", change("v[i] = 0") + "\nreturn 1;")
    live.ok(LAUNCH)
    assert elements(live) == all_are(-7)
    live.ok("%forget step")
    assert "step" in live.fails("CompileError", LAUNCH).traceback


def test_a_launch_is_not_built_again_for_a_new_body(live):
    live.ok(SET_UP)
    live.ok("constexpr int BLOCK = 256;\n" + change("v[i] = 1"))
    launch = "change<<<4, BLOCK>>>(d, n);"
    live.ok(launch)
    live.ok("// edited\nconstexpr int BLOCK = 256;\n" + change("v[i] = 7"))
    live.ok(launch)
    assert elements(live) == all_are(7)
    (process,) = live_processes(live)
    with open(f"/proc/{process}/maps") as maps:
        modules = {line.split()[-1] for line in maps if "/module-" in line}
    # The set-up, two kernels, one launch and the look.
    assert len(modules) == 5


def test_pointers_to_functions_find_the_new_body(live):
    live.ok(SET_UP)
    live.ok(change("v[i] = 1") + "\nint answer() { return 1; }")
    live.ok(
        """auto *kernel = change;
        std::vector<int (*)()> table{answer};
        std::function<int()> wrapped = [] { return answer(); };
        void *arguments[] = {&d, &n};
        n = 1000;"""
    )
    live.ok(change("v[i] = 5") + "\nint answer() { return 2; }")
    cell = live.ok(
        "cudaLaunchKernel((void *)kernel, 4, 256, arguments, 0, 0); table[0]() + wrapped()"
    )
    assert (cell.result, cell.notes) == ("4", "")
    assert elements(live) == all_are(5)


def test_code_that_a_variable_holds_is_announced(live):
    capture = f"""cudaStream_t stream;
        cudaStreamCreate(&stream);
        cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
        {LAUNCH.replace("256", "256, 0, stream")}
        cudaGraph_t graph;
        cudaStreamEndCapture(stream, &graph);"""
    instantiate = "cudaGraphExec_t ready; cudaGraphInstantiate(&ready, graph, 0);"
    use = "cudaGraphLaunch(ready, stream); shape->sides()"
    live.ok(SET_UP)
    live.ok(change("v[i] = 1") + "\nstruct Shape { virtual int sides() = 0; };")
    live.ok("struct Square : Shape { int sides() override { return 3; } };")
    live.ok(capture)
    live.ok(instantiate + "Shape *shape = new Square;")
    assert not live.ok(use).notes

    live.ok(change("v[i] = 9") + "\nstruct Square : Shape { int sides() override { return 4; } };")
    notes = live.ok(use).notes
    assert "ready of In[5]:1 got its value before change changed" in notes
    assert "shape of In[5]:1 got its value before Square changed" in notes
    live.ok(capture)
    live.ok(instantiate + "shape = new Square;")
    cell = live.ok(use)
    assert (cell.result, cell.notes, elements(live)) == ("4", "", all_are(9))


def test_a_function_that_is_only_declared(live_host):
    live_host.ok("int later(int);\nint earlier() { return later(1); }")
    failure = live_host.fails("CompileError", "int n = 0;\nn = later(2);")
    assert "In[2]:2: error: undefined reference to `later(int)'" in failure.traceback
    live_host.ok("int later(int n) { return n + 1; }", cell_id="later")
    assert live_host.ok("earlier()").result == "2"
    live_host.ok("int other;", cell_id="later")
    assert "undefined reference" in live_host.fails("CompileError", "earlier()").traceback


def test_an_error_names_the_cell_of_a_constant(live_cpu):
    live_cpu.ok("typedef int Number;\nconstexpr Number TWO = 2;")
    live_cpu.ok("%forget Number")
    assert "In[1]:2" in live_cpu.fails("CompileError", "TWO").traceback


@pytest.mark.slow
def test_edits_over_headers_that_were_read_while_idle(start_kernel, tmp_path_factory):
    temporary = tmp_path_factory.mktemp("t")
    live = start_kernel(WAYS["cpu"] | {"JUPYTER_CUDA_LIVE": "on", "TMPDIR": str(temporary)})
    live.ok("#include <vector>\nstd::vector<int> v(3);")
    live.ok(f'v[0] = 1; puts("{uuid.uuid4()}");')  # never found in the cache
    wait_until(lambda: any(temporary.rglob("*.gch")) and not compilers(live))
    assert live.ok("v[1] = 2;\nv").result == "{1, 2, 0}"
    cell = live.fails("CompileError", "v[2] = 3;\nv.missing();")
    assert f"{cell.label}:2" in cell.traceback
    assert live.ok("#include <list>\nstd::list<int>(v.begin(), v.end())").result == "{1, 2, 0}"


@pytest.mark.skipif(not EDITS, reason="JUPYTER_CUDA_TEST_EDITS says how many edits to make")
def test_edits_take_little_memory(live):
    held = "size_t available, total; cudaMemGetInfo(&available, &total); total - available"
    live.ok(SET_UP)
    live.ok(change("v[i] = 0"))
    live.ok(LAUNCH)
    (process,) = live_processes(live)
    device = int(live.ok(held).result)
    host = memory(process) + memory(live.process.pid)
    for edit in range(1, EDITS + 1):
        live.ok(change(f"v[i] = {edit}"))
        live.ok(LAUNCH)
    assert elements(live) == all_are(EDITS)
    host = memory(process) + memory(live.process.pid) - host
    device = int(live.ok(held).result) - device
    print(f"{EDITS} edits: {host / MB:.1f} MB on the host, {device / MB:.1f} MB on the device")
    assert host <= 100 * MB * EDITS / 500
    assert device <= 20 * MB * EDITS / 500


def test_a_function_that_only_a_pointer_reaches(live):
    live.ok("#define STEP 1\n__device__ int count;\nint step(int) { return STEP; }", cell_id="step")
    live.ok("__global__ void bump() { count++; }")
    live.ok("auto *function = step; auto *kernel = bump; kernel<<<1, 1>>>();")
    live.ok("#define STEP 2")
    use = "kernel<<<1, 1>>>(); int n; cudaMemcpyFromSymbol(&n, count, 4); 10 * n + function(0)"
    assert live.ok(use).result == "22"
    live.ok("%forget step")
    assert "got its value before step changed" in live.ok("function(0)").notes
