"""Runs Jupyter's own servers on loopback, for the tests that `scripts/test --all` sets up."""

import contextlib
import importlib.util
import json
import os
import secrets
import socket
import subprocess
import sys
import urllib.request
from dataclasses import dataclass

import pytest
from client import CPU, PATIENCE, wait_until

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def lacks(what):
    """Skips, except where the set-up has promised that nothing is lacking."""
    if os.environ.get("JUPYTER_CUDA_TEST_ALL"):
        pytest.fail(f"scripts/test --all did not install {what}")
    pytest.skip(f"needs {what}, which scripts/test --all installs")


def need_modules(*names):
    for name in names:
        if not importlib.util.find_spec(name):
            lacks(name)


@dataclass
class Server:
    port: int
    token: str

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def headers(self):
        return {"Authorization": f"token {self.token}"}

    def call(self, method, path, body=None):
        data = json.dumps(body or {}).encode() if method == "POST" else None
        request = urllib.request.Request(self.url + path, data, self.headers, method=method)
        with DIRECT.open(request, timeout=PATIENCE) as response:
            text = response.read()
        return json.loads(text) if text.startswith((b"{", b"[")) else text

    def answers(self):
        with contextlib.suppress(OSError):
            return self.call("GET", "/api")
        return False


@contextlib.contextmanager
def serving(folder, module, *options):
    """In `options`, {port} and {token} are filled in. No setting of the user's is read."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        server = Server(probe.getsockname()[1], secrets.token_hex(16))
    private = folder / f".{module}"
    private.mkdir(parents=True)
    env = {f"JUPYTER_{name}_DIR": str(private / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    options = [option.format(port=server.port, token=server.token) for option in options]
    log = private / "log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", module, "--ip=127.0.0.1", f"--port={server.port}", *options],
            cwd=folder,
            env=os.environ | CPU | env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        wait_until(lambda: process.poll() is not None or server.answers(), PATIENCE)
        assert process.poll() is None, log.read_text()
        yield server
    finally:
        process.terminate()
        try:
            process.wait(30)
        finally:
            process.kill()


def jupyter_server(folder, module, *options):
    return serving(
        folder,
        module,
        "--IdentityProvider.token={token}",
        "--ServerApp.port_retries=0",
        "--no-browser",
        "--allow-root",
        *options,
    )
