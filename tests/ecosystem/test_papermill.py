"""papermill's parameters replace those of the notebook, and keep their types."""

import json
import re

import nbformat
import pytest
from client import NVCC, PREFIX, TESTS
from notebook_files import code, new_notebook, printed, read, run_module
from servers import need_modules

pytestmark = pytest.mark.slow

TEXT = 'a "b" \\n \\ ??/ ???= é€😀\u00a0\u202e1\n%%cu\n*/ // \t\x017 $(x) {y}\'\\'
DECLARED = r"""#include <array>
#include <map>
#include <string>
#include <vector>
#define TILE 2  // the side of a tile
#define GAIN 1.0f
#define FILE_NAME "http://x" /* where, really */
const int N = 4;  // how many
constexpr int TWICE = 2 * N;
const float alpha = 0.5f, kept = 7;
float low = 0;
constexpr auto rate = 1.5f;
int helper(int N) { int alpha = N; return alpha; }
int prototype(int);
struct Shape { int rows; float scale; };
Shape shape = {1, 1};
bool verbose = false;
size_t big{1};
const char *label = "a;b", *missing = "";
std::string title = R"(int fake = 1;)";
char mark = 'x';
__constant__ float weights[3] = {1,
                                 1, 1};
dim3 block(1, 1);
std::vector<int> sizes;
std::array<std::array<int, 2>, 1> pairs;
std::map<std::string, double> costs = {{"a", 1}};"""
USES = r"""#include <type_traits>
#define HAS_TYPE(x, ...) static_assert(std::is_same<decltype(x), __VA_ARGS__>::value, #x)
__global__ void show() {
    __shared__ int tile[TILE][N];
    tile[2][7] = sizeof tile;
    printf("%d %g %g %g %s %d\n", tile[2][7], alpha / 4, weights[2], GAIN / 2, note, fresh);
}
int main() {
    HAS_TYPE(alpha, const float); HAS_TYPE(rate, const float); HAS_TYPE(GAIN, float);
    HAS_TYPE(fresh, const int); HAS_TYPE(least, const long long); HAS_TYPE(third, const double);
    HAS_TYPE(most, const unsigned long long); HAS_TYPE(grid, const double[2][2]);
    HAS_TYPE(flag, const bool);
    int host[N];
    printf("%d %d %g %g %g %s\n", (int)sizeof host, TWICE, kept, low, rate, FILE_NAME);
    printf("%d %g %d %zu %d %c\n", shape.rows, shape.scale, verbose, big, !missing, mark);
    printf("%d %d %d %g\n", block.y, (int)sizes.size(), pairs[0][1], costs["b c"]);
    printf("%lld %llu %.17g %g %g %d\n", least, most, third, odd, grid[1][0], nothing == nullptr);
    printf("%s %g %s %s\n", options.name, options.inner.steps[1], names[1], digits);
    printf("%s|%s\n", label, title.c_str());
    LAUNCH;
}"""
FROM_FILE = {
    "shape": {"rows": 3, "scale": 0.1},
    "weights": [1, 2, 2.5],
    "block": [4, 8],
    "sizes": [],
    "pairs": [[5, 6]],
    "costs": {"b c": 2},
    "grid": [[1, 2], [3.5, 4]],
    "options": {"name": "sgd", "inner": {"steps": [1, 0.25]}},
    "title": TEXT,
}
PLAIN = {
    **{"TILE": 3, "GAIN": 3, "FILE_NAME": "b.png", "N": 8, "alpha": 2, "low": "-inf", "rate": 2},
    **{"verbose": "true", "big": 2**40, "label": TEXT, "missing": None, "mark": "'", "fresh": -5},
    **{"least": -(2**63), "most": 2**64 - 1, "third": 1 / 3, "odd": "nan", "nothing": None},
    **{"note": "hi", "flag": True},
}
ON_THE_HOST = f"""32 16 7 -inf 2 b.png
3 0.1 1 {2**40} 1 '
8 0 6 2
{-(2**63)} {2**64 - 1} {1 / 3:.17g} nan 3.5 1
sgd 0.25 no 007
{TEXT}|{TEXT}
"""


@pytest.fixture(autouse=True)
def plugin(monkeypatch, tmp_path):
    """The staged package, with the entry point that pip would write. test_packaging.py uses pip."""
    need_modules("papermill")
    project = (TESTS.parent / "pyproject.toml").read_text()
    group, entry = re.search(r'entry-points\."(papermill.*)"\]\n(.*)', project).groups()
    folder = tmp_path / "site" / "jupyter_cuda-0.dist-info"
    folder.mkdir(parents=True)
    (folder / "entry_points.txt").write_text(f"[{group}]\n" + entry.replace('"', ""))
    monkeypatch.setenv("PYTHONPATH", f"{PREFIX}/lib/jupyter-cuda/python:{folder.parent}")


def papermill(folder, cells, *words, kernel="cuda-c", **options):
    nbformat.write(new_notebook(cells, kernel), folder / "in.ipynb")
    return run_module(folder, "papermill", "in.ipynb", "out.ipynb", *words, **options)


@pytest.mark.parametrize(
    ("name", "env", "launches"),
    [
        ("cuda-c", {}, True),
        ("cuda-c-live", {}, True),
        pytest.param("cuda-c", NVCC, False, marks=pytest.mark.nvcc),
        pytest.param("cuda-c-live", NVCC, True, marks=pytest.mark.gpu),
    ],
    ids=["cpu", "cpu-live", "nvcc", "gpu-live"],
)
def test_every_kind_of_value_arrives(tmp_path, name, env, launches):
    uses = USES.replace("LAUNCH", "show<<<1, 1>>>(); cudaDeviceSynchronize()" if launches else "")
    if name == "cuda-c-live":  # a main would leave the live process
        uses = uses.replace("int main() {", "").removesuffix("}")
    (tmp_path / "values.json").write_text(json.dumps(FROM_FILE, ensure_ascii=False))
    words = [word for key, value in PLAIN.items() for word in ("-p", key, str(value))]
    words += ["-f", "values.json", "-r", "digits", "007", "-y", "names: [a, 'no']"]
    env = env and env | {"JUPYTER_CUDA_NVCC": ""}
    done = papermill(tmp_path, [code(DECLARED, "parameters"), uses], *words, kernel=name, env=env)

    result = read(tmp_path / "out.ipynb")
    assert printed(result) == ON_THE_HOST + "96 0.5 2.5 1.5 hi -5\n" * launches
    assert printed(result, "stderr") == ""
    unknown = re.findall(r"Passed unknown parameter: (\w+)", done.stderr)
    assert "fresh" in unknown and not {"N", "TILE", "missing", "block", "costs"} & set(unknown)


def test_help_lists_the_parameters_and_nothing_else(tmp_path):
    shown = papermill(tmp_path, [code(DECLARED, "parameters")], "--help-notebook").stdout
    assert " ".join(re.findall(r"^  (\w+): ", shown, re.M)) == (
        "TILE GAIN FILE_NAME N TWICE alpha kept low rate shape verbose big label missing title "
        "mark weights block sizes pairs costs"
    )
    for line in (
        "N: const int (default 4) how many",
        'FILE_NAME: macro (default "http://x") where, really',
        'missing: const char * (default "")',
        "weights: __constant__ float[3] (default {1, 1, 1})",
    ):
        assert line in " ".join(shown.split())


def test_a_value_that_its_type_cannot_hold_fails_the_run(tmp_path):
    cells = [code("const int N = 4;", "parameters")]
    done = papermill(tmp_path, cells, "-p", "N", "2.5", succeeds=False)
    assert "CompileError" in done.stderr and "narrowing" in done.stderr
    papermill(tmp_path, cells, "-p", "N", "1e3")
    assert "N = {1000};" in read(tmp_path / "out.ipynb").cells[1].source


def test_python_parameters_stay_python(with_python, tmp_path):
    papermill(tmp_path, [code("%%py\nn = 1", "parameters"), "%%py\nprint(n / 2)"], "-p", "n", "5")
    assert printed(read(tmp_path / "out.ipynb")) == "2.5\n"


# Each run comes after a look at another notebook, whose types must not reach it.
PREPARE = """
import json, sys, nbformat, papermill
for notebook, values in json.loads(sys.argv[1]):
    papermill.inspect_notebook("other.ipynb")
    nbformat.write(nbformat.from_dict(notebook), "in.ipynb")
    try:
        print(papermill.execute_notebook("in.ipynb", None, values, prepare_only=True).cells[0])
    except papermill.PapermillException as error:
        print(error)
"""
PREPARED = [
    (None, {"x": 1}, "constexpr int x = {1};"),
    (None, {"a-b": 1}, "'a-b' is not a C++ name"),
    (None, {"x = 1; int y": 1}, "is not a C++ name"),
    (None, {"x": {"a b": 1}}, "'a b' is not a C++ name"),
    (None, {"class": 1}, "'class' is a word of CUDA C++"),
    (None, {"x": 2**64}, "does not fit in 64 bits"),
    (None, {"x": [1, "a"]}, "items have one type and size"),
    (None, {"x": [[1], [1, 2]]}, "items have one type and size"),
    (None, {"x": []}, "an empty list has no type"),
    (None, {"x": "a\0b"}, "NUL"),
    ("int x = 1;", {"x": "1; abort()"}, "declared as a number"),
    ("#define x 1", {"x": 1.5}, "declared as an integer"),
    ("#define x 1u", {"x": -1}, "it is unsigned"),
    ('const char *x = "";', {"x": 0}, "Give it with -r"),
    ("std::string x;", {"x": None}, "cannot be None"),
    ("bool x;", {"x": "no"}, "neither True nor False"),
    ("int x[3];", {"x": [1, 2]}, "declared with 3 items, and was given 2"),
    ("int x = 1;\nint main() {}", {"x": 2}, "has a main"),
]


def test_what_cannot_be_passed_is_refused_with_the_reason(tmp_path):
    nbformat.write(new_notebook([code("float x;", "parameters")]), tmp_path / "other.ipynb")
    runs = [
        (new_notebook([code(cell, "parameters")] if cell else []), values)
        for cell, values, _ in PREPARED
    ]
    (tmp_path / "prepare.py").write_text(PREPARE)
    lines = run_module(tmp_path, "prepare", json.dumps(runs)).stdout.splitlines()
    assert len(lines) == len(PREPARED)
    assert [(line, row) for line, row in zip(lines, PREPARED) if row[2] not in line] == []
