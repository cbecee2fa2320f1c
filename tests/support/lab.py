"""Works JupyterLab in Chromium with keys and clicks, as a person would."""

import contextlib
import json
import shutil
from pathlib import Path

from client import PATIENCE
from servers import jupyter_server, lacks, need_modules

SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "completer-extension/manager": {"providerTimeout": PATIENCE * 1000},
    # Cells that are scrolled out of sight stay in the page.
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@contextlib.contextmanager
def open_lab(folder, settings=None, **page_options):
    need_modules("jupyterlab", "playwright")
    from playwright.sync_api import expect, sync_playwright

    for name, values in (SETTINGS | (settings or {})).items():
        file = folder / ".settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    options = [
        f"--LabApp.user_settings_dir={folder}/.settings",
        f"--LabApp.workspaces_dir={folder}/.workspaces",
        # Nothing is fetched from outside.
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    expect.set_options(timeout=PATIENCE * 1000 // 2)
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or playwright.chromium.executable_path
        if not Path(program).exists():
            lacks("Chromium")
        with (
            jupyter_server(folder, "jupyterlab", *options) as server,
            playwright.chromium.launch(executable_path=program) as browser,
        ):
            page = browser.new_page(**page_options)
            page.set_default_timeout(PATIENCE * 1000 // 2)
            page.goto(f"{server.url}/lab?token={server.token}")
            try:
                yield Lab(page, server, expect)
            except Exception:
                page.screenshot(path=folder / "failure.png")
                print(f"The page at the failure: {folder}/failure.png")
                raise


class Lab:
    def __init__(self, page, server, expect):
        self.page, self.server, self.expect = page, server, expect
        # The newest, since a notebook behind another tab counts as visible too.
        self.panel = page.locator(".jp-NotebookPanel:visible").last
        self.kernel_title = None

    def card(self, title):
        label = self.page.get_by_text(title, exact=True)
        return self.page.locator(".jp-LauncherCard[data-category=Notebook]:visible", has=label)

    def open_launcher(self):
        self.page.locator("#jp-main-dock-panel .lm-TabBar-addButton").click()

    def new_notebook(self, title="CUDA C"):
        self.card(title).click()
        self.kernel_title = title
        self.wait_until_idle()

    def wait_until_idle(self):
        bar = self.page.locator("#jp-main-statusbar")
        self.expect(bar).to_contain_text(f"{self.kernel_title} | Idle")

    def type(self, code):
        """Into the last cell, which is returned."""
        cells = self.panel.locator(".jp-CodeCell")
        cell = cells.nth(cells.count() - 1)
        cell.locator(".cm-content").click()
        self.page.keyboard.insert_text(code)
        return cell

    def enter(self):
        cells = self.panel.locator(".jp-CodeCell")
        before = cells.count()
        self.page.keyboard.press("Shift+Enter")
        self.expect(cells).to_have_count(before + 1)

    def run(self, code):
        """Returns the cell's output area, without waiting for the cell to end."""
        cell = self.type(code)
        self.enter()
        return cell.locator(".jp-OutputArea")

    def press(self, command):
        self.panel.locator(f".jp-Toolbar [data-command='{command}']").click()
