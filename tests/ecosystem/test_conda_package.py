"""The recipe builds from conda-forge alone, and its package works in a fresh environment."""

import os
import re
import subprocess

import nbformat
import pytest
from client import CPU, TESTS, cli
from notebook_files import code, new_notebook, printed, read

RECIPE = TESTS.parent.resolve() / "conda-recipe"
CONDA = os.environ.get("JUPYTER_CUDA_TEST_CONDA")
CLEAN = {
    name: value for name, value in os.environ.items() if not name.startswith(("JUPYTER", "MAKE"))
}
SQUARES = r"""__global__ void square(int *x) { x[threadIdx.x] = threadIdx.x * threadIdx.x; }
int *x;
cudaMallocManaged(&x, N * sizeof *x);
square<<<1, N>>>(x);
cudaDeviceSynchronize();
printf("%d\n", x[N - 1]);
nb_image(x, N, 1);"""
FROM_PYTHON = """%%py
import jupyter_cuda, numpy
x = numpy.zeros(4, numpy.int32)
jupyter_cuda.cu.square[1, 4](x)
print(x)"""


def conda(*words, **options):
    subprocess.run([CONDA, *words], env=CLEAN | CPU, check=True, **options)


def create(prefix, *words):
    conda("create", "-qy", "--prefix", prefix, "--override-channels", *words, "-c", "conda-forge")


def test_the_recipe_has_the_version_of_the_program():
    version = re.search(r"^  version: (\S+)", (RECIPE / "recipe.yaml").read_text(), re.M)[1]
    assert version == cli("--version").stdout.split()[1]


@pytest.mark.slow
@pytest.mark.toolchains
@pytest.mark.skipif(not CONDA, reason="needs JUPYTER_CUDA_TEST_CONDA=micromamba, mamba or conda")
def test_the_package_runs_notebooks(tmp_path):
    builder, channel, prefix = (tmp_path / name for name in ("builder", "channel", "environment"))
    create(builder, "rattler-build")
    build = ["build", "--recipe", RECIPE, "--channel", "conda-forge", "--output-dir", channel]
    conda("run", "--prefix", builder, "rattler-build", *build)
    create(prefix, "jupyter-cuda", "papermill", "ipykernel", "numpy", "-c", channel.as_uri())

    cells = [code("const int N = 2;", "parameters"), SQUARES, FROM_PYTHON, "%device"]
    for kernel in ("cuda-c", "cuda-c-live"):
        nbformat.write(new_notebook(cells, kernel), tmp_path / "in.ipynb")
        papermill = ["python", "-m", "papermill", "in.ipynb", "out.ipynb", "-p", "N", "8"]
        conda("run", "--prefix", prefix, *papermill, cwd=tmp_path)
        result = read(tmp_path / "out.ipynb")
        assert printed(result) == "49\n[0 1 4 9]\n"
        assert any("image/png" in output.get("data", {}) for output in result.cells[2].outputs)
        assert re.search(f"Compiler: .*{prefix}", result.cells[-1].outputs[0].data["text/plain"])

    loaded = subprocess.check_output(["ldd", prefix / "bin/jupyter-cuda"], text=True)
    for library in ("libzmq", "libjansson", "libcrypto"):
        assert re.search(rf"{library}\S* => {prefix}", loaded), loaded
