"""Cells that the tests of live notebooks share."""

from processes import descendants, name_of

SET_UP = """int n = 1000;
std::vector<float> h(n, 2);
float *d;
cudaMalloc(&d, n * sizeof(float));
cudaMemcpy(d, h.data(), n * sizeof(float), cudaMemcpyHostToDevice);"""
LAUNCH = "change<<<4, 256>>>(d, n);"


def change(statement):
    return f"""__global__ void change(float *v, int n) {{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {statement};
}}"""


def elements(kernel, pointer="d"):
    """What a pointer as a result shows between its braces."""
    return kernel.ok(pointer).result.partition("{")[2].rstrip("}")


def all_are(value):
    return f"{value}, {value}, {value}, ..., {value}, {value}, {value}"


def live_processes(kernel):
    return [pid for pid in descendants(kernel.process.pid) if name_of(pid).startswith("live-")]


def interrupt(kernel, code):
    cell = kernel.send(code)
    kernel.wait(lambda: cell.stdout or cell.stderr or cell.reply)
    kernel.manager.interrupt_kernel()
    assert kernel.finish(cell).ename == "KeyboardInterrupt", cell
    return cell
