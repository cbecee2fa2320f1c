"""The example assignment through the real nbgrader, from its release to the feedback."""

import os
import subprocess
import sys

import nbformat
import pytest
from client import CPU, PATIENCE, cli
from servers import need_modules

NOTEBOOK = "reductions/reductions.ipynb"
MAIN = '\n#include <stdio.h>\nint main() { puts("tried"); }'


def nbgrader(course, *words, env=CPU):
    # It runs alembic by name.
    path = os.environ["PATH"] + os.pathsep + os.path.dirname(sys.executable)
    done = subprocess.run(
        [sys.executable, "-m", "nbgrader", *words],
        cwd=course,
        env=os.environ | env | {"PATH": path, "JUPYTER_CONFIG_DIR": str(course / "no-config")},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def read_cells(path):
    notebook = nbformat.read(path, as_version=4)
    return notebook, {cell.metadata.nbgrader.grade_id: cell for cell in notebook.cells}


def submit(course, student, answers):
    notebook, cells = read_cells(course / "release" / NOTEBOOK)
    for name, source in answers.items():
        cells[name].source = source
    path = course / "submitted" / student / NOTEBOOK
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)


def marks_of(course, student):
    from nbgrader.api import Gradebook  # noqa: PLC0415

    with Gradebook(f"sqlite:///{course}/gradebook.db") as book:
        grades = book.find_submission_notebook("reductions", "reductions", student).grades
        return {grade.name.removesuffix("-test"): grade.auto_score for grade in grades}


def errors_of(course, student):
    _, cells = read_cells(course / "autograded" / student / NOTEBOOK)
    return {
        name.removesuffix("-test"): f"{output.ename}: {output.evalue}"
        for name, cell in cells.items()
        for output in cell.get("outputs", [])
        if name.endswith("-test") and output.output_type == "error"
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    "env",
    [CPU, pytest.param({"JUPYTER_CUDA_DEVICE": "gpu"}, marks=pytest.mark.gpu)],
    ids=["cpu", "gpu"],
)
def test_the_example_is_released_graded_and_returned(tmp_path, env):
    need_modules("nbgrader")
    assert cli("nbgrader", "--example", tmp_path).returncode == 0
    nbgrader(tmp_path, "generate_assignment", "reductions")
    right = {name: c.source for name, c in read_cells(tmp_path / "source" / NOTEBOOK)[1].items()}
    blank = {name: c.source for name, c in read_cells(tmp_path / "release" / NOTEBOOK)[1].items()}
    assert "#error No answer yet" in blank["sum"] and "__shared__" not in blank["sum"]
    assert blank["sum-test"].startswith("%%cu --test\n") and "1000" not in blank["sum-test"]

    submit(
        tmp_path,
        "ada",
        {
            "square": right["square"] + MAIN,
            # Its numbers are right on the CPU device.
            "count": right["count"].replace("atomicAdd(count, 1)", "*count += 1"),
            "sum": right["sum"].replace("step = 64", "step = 32"),
        },
    )
    submit(
        tmp_path,
        "ben",
        {
            "square": right["square"].replace("if (i < n)", "while (i < n) atomicAdd(out + i, 1);"),
            "count": right["count"].replace("{", '{\nint unused;\nprintf("");', 1),
            "sum": "%flags -DNDEBUG\n" + blank["sum"],
        },
    )
    nbgrader(tmp_path, "autograde", "reductions", env=env)

    assert marks_of(tmp_path, "ada") == {"square": 2, "count": 0, "sum": 0}
    assert marks_of(tmp_path, "ben") == {"square": 0, "count": 3, "sum": 0}
    assert "race" in errors_of(tmp_path, "ada")["count"]
    assert "nb_check" in errors_of(tmp_path, "ada")["sum"]
    assert "stopped after 10 s" in errors_of(tmp_path, "ben")["square"]
    assert "No answer yet" in errors_of(tmp_path, "ben")["sum"]

    nbgrader(tmp_path, "generate_feedback", "reductions", "--student", "ada")
    feedback = (tmp_path / "feedback/ada/reductions/reductions.html").read_text()
    assert "2.0 / 10.0" in feedback and "atomicAdd" in feedback
    assert "Success!" in nbgrader(tmp_path, "validate", f"source/{NOTEBOOK}", env=env)


@pytest.mark.slow
def test_a_course_keeps_its_settings_and_the_stubs_of_other_languages(tmp_path):
    need_modules("nbgrader")
    from traitlets.config import PyFileConfigLoader  # noqa: PLC0415

    config = tmp_path / "nbgrader_config.py"
    config.write_text('c.Execute.timeout = 9\nc.ClearSolutions.code_stub = {"julia": "todo()"}')
    assert cli("nbgrader", cwd=tmp_path).returncode == 0
    loaded = PyFileConfigLoader(str(config)).load_config()
    assert loaded.Execute.timeout == 9
    assert {"julia", "python", "cuda-cpp", "cuda"} <= set(loaded.ClearSolutions.code_stub)


def test_preparing_a_course_again_changes_nothing(tmp_path):
    course = tmp_path / "new" / "course"
    assert cli("nbgrader", "--example", course).returncode == 0
    config = (course / "nbgrader_config.py").read_text()
    (course / "source" / NOTEBOOK).write_text("edited")
    assert cli("nbgrader", course, "--example").returncode == 0
    assert (course / "nbgrader_config.py").read_text() == config
    assert (course / "source" / NOTEBOOK).read_text() == "edited"


def test_a_course_that_cannot_be_prepared_is_an_error(tmp_path):
    (tmp_path / "nbgrader_config.py").mkdir()
    assert "cannot read" in cli("nbgrader", tmp_path).stderr
    assert cli("nbgrader", "--exampel", cwd=tmp_path).returncode == 2
