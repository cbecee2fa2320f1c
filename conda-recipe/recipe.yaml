# rattler-build build --recipe conda-recipe --output-dir _build/conda
package:
  name: jupyter-cuda
  version: 0.1.0  # as in configure.ac

source:
  path: ..

build:
  number: 0
  skip: not linux
  # Hatchling by itself, because pip's way ends in auditwheel, which would copy conda's libraries.
  script:
    - ${{ PYTHON }} -m hatchling build --target wheel --directory wheel
    - ${{ PYTHON }} -m pip install --no-deps --no-index wheel/*.whl

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ stdlib("c") }}
    - autoconf
    - automake
    - make
    - pkg-config
  host:
    - python
    - pip
    - hatchling >=1.27
    - zeromq
    - jansson
    - openssl
    - libpng
    - zlib
    - libjpeg-turbo
    - libexif
  run:
    - python
    - jupyter_client >=6.1
    - pyzmq >=22
    # Cells are built where they run. A GPU also needs cuda-nvcc, in a version that suits its driver.
    - gxx >=11
    - binutils

tests:
  - python:
      imports:
        - jupyter_cuda
  - script:
      - JUPYTER_CUDA_DEVICE=cpu jupyter-cuda doctor

about:
  summary: A Jupyter kernel for CUDA C and C++ that also runs without a GPU
  license: MIT AND BSD-3-Clause
  license_file:
    - LICENSE
    - src/runtime/sobol/LICENSE
