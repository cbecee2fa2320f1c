"""nbconvert's way to a PDF keeps pictures' titles, and fits tables to the page."""

import re
import shutil
import subprocess

import nbformat
import pytest
from notebook_files import new_notebook, run_module
from servers import lacks, need_modules
from views import TRANSPOSES

ODD = r"50% of $x_1^2 & {#a} ~ \input{x} <<'b'>> --c"
PICTURES = r"""#include <notebook.h>
static float grid[40][40], wide[2][30];
for (int i = 0; i < 1600; i++) grid[i / 40][i % 40] = i;
for (int i = 0; i < 60; i++) wide[i / 30][i % 30] = 100000 + i;
const char *rows[] = {"*first", "[second]"};
nb_image(grid[0], 40, 40, {.title = R"(ODD)"});
for (const char *title : {"Frame one", "Frame two"})
    nb_matrix(grid, 40, 40, {.title = title, .id = "plate"});
for (const char *title : {"Gone", ""}) nb_image(grid[0], 40, 40, {.title = title, .id = "plain"});
nb_plot(wide[0], 30, {.title = "A line"});
nb_table(NULL, rows, wide[0], 2, 30, {.title = "Thirty columns"});""".replace("ODD", ODD)
# nbconvert would ask for Inkscape, which is many times the size.
CONFIG = """c.SVG2PDFPreprocessor.command = [
    "rsvg-convert", "-f", "pdf", "-o", "{to_filename}", "{from_filename}"]"""


def export(folder, cells, form):
    need_modules("nbconvert")
    for program in ("pandoc", "rsvg-convert"):
        if not shutil.which(program):
            lacks(program)
    nbformat.write(new_notebook(cells), folder / "in.ipynb")
    (folder / "config.py").write_text(CONFIG)
    run_module(folder, "nbconvert", "--config=config.py", "--execute", f"--to={form}", "in.ipynb")


def assert_in_order(text, *parts):
    assert re.search(".*".join(map(re.escape, parts)), text, re.DOTALL), text


def test_latex_has_the_titles_and_tables_that_fit(tmp_path):
    export(tmp_path, [PICTURES, "%%cu --profile" + TRANSPOSES], "latex")
    tex = (tmp_path / "in.tex").read_text().partition(r"\begin{document}")[2]
    shown = re.sub(r"\\begin\{tcolorbox}.*?\\end\{tcolorbox}", "", tex, flags=re.DOTALL)
    shown = shown.replace("\\ ", " ").replace(r"\mbox{}", "")

    title = r"50\% of \$x\_1\textasciicircum{}2 \& \{\#a\} \textasciitilde{} \textbackslash{}input"
    assert_in_order(shown, title, ".png", "Frame two", "from 0 to 1599", ".png", "A line", ".pdf")
    assert "Frame one" not in shown and "Gone" not in shown
    assert re.search(r"naive.* & global write & 32 & 4 & +& uncoalesced & ", shown)
    assert all(f"& {100000 + i}" in shown for i in range(60))
    tables = re.findall(r"\\fontsize\{(\d+)}.*\n.*\n\\begin\{longtable}(.*)", shown)
    assert len(tables) >= 5
    for size, columns in tables:
        ems = [float(width) for width in re.findall(r"p\{([\d.]+)em}", columns)]
        assert int(size) * (sum(ems) + 1.07 * (len(ems) - 1)) <= 6.5 * 72.27


@pytest.mark.slow
@pytest.mark.skipif(
    not (shutil.which("xelatex") and shutil.which("pdftotext")),
    reason="needs xelatex and pdftotext, which no script installs",
)
def test_the_pdf_can_be_read(tmp_path):
    export(tmp_path, [PICTURES, "%%cu --profile" + TRANSPOSES], "pdf")

    def pdftotext(option):
        return subprocess.check_output(["pdftotext", option, tmp_path / "in.pdf", "-"], text=True)

    text = pdftotext("-layout")
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert {ODD, "Frame two", "A line", "Thirty columns"} <= set(lines)
    assert re.search(r"^ *naive.* In\[2]:\d+ +global write +32 +4 +uncoalesced ", text, re.M), text
    assert re.search(r"^ *\[second] .* 100059$", text, re.M)
    edges = re.findall(r'<word .*xMax="([\d.]+)"', pdftotext("-bbox"))
    assert max(map(float, edges)) <= 7.5 * 72 + 1
