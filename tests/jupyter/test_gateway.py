"""The kernel behind a real Jupyter Kernel Gateway, reached through a server with no kernel."""

import os
import pwd
import urllib.error
from unittest import mock

import pytest
from client import CPU, is_alive, program, wait_until
from remote import Remote
from servers import Server, jupyter_server, need_modules, serving

pytestmark = pytest.mark.slow


@pytest.fixture
def gateway(tmp_path):
    need_modules("kernel_gateway", "jupyter_server", "websocket")
    passed_on = ",".join([*CPU, "XDG_CACHE_HOME"])
    with (
        mock.patch.dict(os.environ, KG_ENV_PROCESS_WHITELIST=passed_on, KG_PORT_RETRIES="0"),
        serving(
            tmp_path / "gpu-machine", "kernel_gateway", "--KernelGatewayApp.auth_token={token}"
        ) as server,
    ):
        yield server


@pytest.fixture
def laptop(tmp_path, gateway):
    options = [f"--gateway-url={gateway.url}", f"--GatewayClient.auth_token={gateway.token}"]
    with (
        mock.patch.dict(os.environ, JUPYTER_PATH=str(tmp_path / "no-kernels")),
        jupyter_server(tmp_path / "laptop", "jupyter_server", *options) as server,
    ):
        yield server


def test_a_session_through_a_gateway(tmp_path, gateway, laptop):
    with pytest.raises(urllib.error.HTTPError, match="40[13]"):
        Server(gateway.port, "wrong").call("POST", "/api/kernels", {"name": "cuda-c"})
    specs = laptop.call("GET", "/api/kernelspecs")["kernelspecs"]
    assert specs["cuda-c"]["spec"]["display_name"] == "CUDA C"
    assert specs["cuda-c-live"]["spec"]["display_name"] == "CUDA C (live)"
    remote = Remote(laptop)
    assert remote.run("%pwd").displays == str(tmp_path / "gpu-machine")
    assert remote.run("%env JUPYTER_CUDA_DEVICE").displays == "cpu"
    # The gateway withholds it, and the cache is found through it.
    assert remote.run("%env HOME").displays == pwd.getpwuid(os.getuid()).pw_dir

    top = "#include <notebook.h>\n#include <unistd.h>\n__global__ void k(float *y) { y[1] = 4; }"
    body = """float *y; cudaMallocManaged(&y, 8); y[0] = 0; k<<<1, 1>>>(y); nb_plot(y, 2);
    int n; scanf("%d", &n); printf("%g", n * y[1]); pause();"""
    cell = remote.start(program(body, top))
    remote.wait(cell, lambda: cell.prompts)
    remote.send("stdin", "input_reply", value="3")
    assert remote.wait(cell, lambda: cell.stdout).stdout == "12"
    assert "image/svg+xml" in cell.contents("display_data")[-1]["data"]
    laptop.call("POST", f"{remote.path}/interrupt")
    assert remote.wait(cell, lambda: False).ename == "KeyboardInterrupt"

    remote.run("%errors continue")
    laptop.call("POST", f"{remote.path}/restart")
    # As JupyterLab does: only on a new connection does the server wait for the kernel's output.
    remote.socket.close()
    remote.connect()
    assert remote.run("%errors").displays == "stop"

    # The shell's parent is the reaper, whose parent is the kernel.
    pid = int(remote.run("!cut -d' ' -f4 /proc/$PPID/stat").stdout)
    assert is_alive(pid)
    remote.socket.close()
    laptop.call("DELETE", remote.path)
    wait_until(lambda: not is_alive(pid))
