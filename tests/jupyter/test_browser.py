"""The kernel in real JupyterLab and Chromium.

JUPYTER_CUDA_TEST_SCREENSHOT names a file for the README's picture.
"""

import os
import re

import pytest
from client import program
from lab import open_lab

pytestmark = pytest.mark.slow

WAVE = """#include <notebook.h>
__global__ void wave(float *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = expf(-i / 300.0f) * cosf(i / 20.0f);
}"""
PLOT = """float *y;
cudaMalloc(&y, 1000 * sizeof(float));
wave<<<4, 256>>>(y, 1000);
nb_plot(y, 1000, {.x_label = "thread"});"""
MISTAKE = """float *y;
cudaMalloc(&y, 2048 * sizeof(float));
wave<<<1, 2048>>>(y, 2048);"""


def show_a_plot_and_a_mistake(lab):
    lab.run(WAVE)
    plot = lab.run(PLOT).locator("img")
    lab.expect(plot).to_be_visible()
    assert plot.evaluate("image => image.decode().then(() => image.naturalWidth)") > 300
    lab.expect(lab.run(MISTAKE)).to_contain_text(
        re.compile(r"CudaError: In\[\d+\]:3: .*2048 threads per block")
    )


def check_highlighting(lab):
    def colour(word):
        token = lab.panel.locator(".cm-line span").get_by_text(word, exact=True).first
        return token.evaluate("token => getComputedStyle(token).color")

    assert len({colour("#include"), colour("if"), colour('"thread"')}) == 3


def check_arch_and_completion(lab):
    lab.run("%arch sm_80")
    lab.expect(lab.run("%arch")).to_contain_text("sm_80")
    cell = lab.type("cudaDeviceS")
    lab.wait_until_idle()
    lab.page.keyboard.press("Tab")
    lab.page.locator(".jp-Completer-item", has_text="cudaDeviceSynchronize").click()
    lab.expect(cell.locator(".cm-content")).to_have_text("cudaDeviceSynchronize")
    lab.page.keyboard.insert_text("?")
    lab.enter()
    lab.expect(cell.locator(".jp-OutputArea")).to_contain_text("cudaError_t")


def check_streaming_input_and_interrupt(lab):
    body = 'int n; printf("Number? "); scanf("%d", &n); printf("Twice is %d", 2 * n); pause();'
    output = lab.run(program(body, "#include <unistd.h>"))
    lab.expect(output).to_contain_text("Number?")
    output.locator(".jp-Stdin-input").fill("21")
    output.locator(".jp-Stdin-input").press("Enter")
    # The program never ends, so this can only have been streamed.
    lab.expect(output).to_contain_text("Twice is 42")
    lab.press("notebook:interrupt-kernel")
    lab.expect(output).to_contain_text("KeyboardInterrupt")
    lab.expect(output).to_contain_text("Twice is 42")


def check_restart(lab):
    lab.expect(lab.run("%who")).to_contain_text("wave")
    lab.press("notebook:restart-kernel")
    with lab.page.expect_response("**/restart*"):
        lab.page.locator(".jp-Dialog .jp-mod-accept").click()
    lab.wait_until_idle()
    output = lab.run("%who\n%arch")
    lab.expect(output).to_contain_text("sm_75")
    lab.expect(output).not_to_contain_text("wave")


def check_live_kernel(lab):
    lab.open_launcher()
    lab.new_notebook("CUDA C (live)")
    lab.run("int n = 20; n += 1;")
    result = lab.run("n * 2").locator(".jp-OutputArea-executeResult .jp-OutputArea-output")
    lab.expect(result).to_have_text("42")


def test_a_session_in_jupyterlab(tmp_path):
    with open_lab(
        tmp_path, viewport={"width": 900, "height": 1000}, device_scale_factor=1.5
    ) as lab:
        for title in ("CUDA C", "CUDA C (live)"):
            logo = lab.card(title).locator("img")
            assert logo.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
        lab.new_notebook()
        lab.page.keyboard.press("Control+b")
        show_a_plot_and_a_mistake(lab)
        check_highlighting(lab)
        if file := os.environ.get("JUPYTER_CUDA_TEST_SCREENSHOT"):
            lab.wait_until_idle()
            last = lab.panel.locator(".jp-OutputArea").nth(2).bounding_box()
            shown = {"x": 0, "y": 0, "width": 900, "height": last["y"] + last["height"] + 8}
            lab.page.screenshot(path=file, clip=shown)
        check_arch_and_completion(lab)
        check_streaming_input_and_interrupt(lab)
        check_restart(lab)
        check_live_kernel(lab)
