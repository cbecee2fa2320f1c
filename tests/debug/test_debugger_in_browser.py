"""JupyterLab's own debugger, in Chromium.

JUPYTER_CUDA_TEST_DEBUGGER_SCREENSHOT names a file for the manual's picture.
"""

import os
import re

import pytest
from client import TESTS, line_of
from lab import open_lab

pytestmark = pytest.mark.slow

MANUAL = (TESTS.parent / "docs" / "debugger.md").read_text()
CODE = re.search(r"```cpp\n(.*?)\n```", MANUAL, re.DOTALL)[1]


def variable(lab, name):
    label = lab.page.locator(".jp-DebuggerVariables-name").get_by_text(name, exact=True)
    return label.locator("xpath=..")


def press(lab, command):
    """Playwright cannot tell that one of JupyterLab's own buttons is disabled."""
    button = f"#jp-debugger-sidebar [data-command='debugger:{command}']:not(.disabled)"
    lab.page.locator(button).click()


def expect_stop(lab, text):
    cell = lab.panel.locator(".jp-CodeCell").first
    lab.expect(cell.locator(".jp-DebuggerEditor-highlight")).to_contain_text(text)
    lab.expect(lab.page.locator(".jp-DebuggerCallstackFrame")).to_contain_text("mirrorCell [")


def drag(lab, start, end):
    lab.page.mouse.move(*start)
    lab.page.mouse.down()
    lab.page.mouse.move(*end)
    lab.page.mouse.up()


def make_room_for_variables(lab):
    sidebar = lab.page.locator("#jp-debugger-sidebar")
    for title in ("Kernel Sources", "Breakpoints"):
        sidebar.locator(".lm-AccordionPanel-titleLabel", has_text=title).click()
    handle = sidebar.locator(".lm-SplitPanel-handle").first.bounding_box()
    drag(lab, (handle["x"] + 50, handle["y"]), (handle["x"] + 50, handle["y"] + 100))
    left = sidebar.bounding_box()["x"]
    drag(lab, (left - 2, 300), (left - 170, 300))


def test_a_breakpoint_a_variable_and_a_step(tmp_path):
    with open_lab(
        tmp_path, viewport={"width": 1150, "height": 600}, device_scale_factor=1.5
    ) as lab:
        lab.new_notebook()
        lab.page.keyboard.press("Control+b")
        cell = lab.type(CODE)
        lab.panel.locator(".jp-DebuggerBugButton").click()
        lab.expect(cell.locator(".cm-gutter.cm-breakpoint-gutter")).to_be_visible()
        gutter = cell.locator(".cm-gutter.cm-breakpoint-gutter").bounding_box()
        line = cell.locator(".cm-line").nth(line_of(CODE, "__syncthreads") - 1).bounding_box()
        lab.page.mouse.click(gutter["x"] + gutter["width"] / 2, line["y"] + line["height"] / 2)
        lab.expect(lab.page.locator(".jp-DebuggerBreakpoint")).to_have_count(1)
        make_room_for_variables(lab)
        cell.locator(".cm-content").click()
        lab.enter()

        expect_stop(lab, "__syncthreads")
        lab.expect(variable(lab, "threadIdx")).to_contain_text("x = 37")
        lab.expect(variable(lab, "i")).to_contain_text("229")
        for text in ("float v =", "if (i % 2)", "v = -v"):
            press(lab, "next")
            expect_stop(lab, text)
        lab.expect(variable(lab, "v")).to_contain_text("218")
        lab.expect(cell.locator(".jp-OutputArea")).to_contain_text(
            "thread (37,0,0) of block (3,0,0)"
        )
        if file := os.environ.get("JUPYTER_CUDA_TEST_DEBUGGER_SCREENSHOT"):
            lab.page.screenshot(path=file)

        lab.page.locator("#jp-debugger-sidebar select").select_option("Warp")
        variable(lab, "v").click()
        lab.expect(variable(lab, "lane 0")).to_contain_text("223 (waits at line 10)")

        lab.page.keyboard.press("Control+s")
        lab.page.locator(".jp-Dialog .jp-mod-accept").click()
        lab.expect(lab.page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
        lab.page.reload()
        lab.expect(variable(lab, "v")).to_contain_text("218")
        lab.expect(lab.page.locator(".jp-DebuggerBreakpoint")).to_have_count(1)
        press(lab, "next")
        expect_stop(lab, "data[i] = v")
        press(lab, "continue")
        lab.expect(lab.run("6 * 7")).to_contain_text("42")
