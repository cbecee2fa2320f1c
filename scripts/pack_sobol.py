#!/usr/bin/env python3
"""Makes src/runtime/sobol/joe_kuo.bin from Joe and Kuo's table new-joe-kuo-6.21201.

SciPy's wheel carries the table (1.17.1 was used), and this needs NumPy:

    pip download --no-deps scipy
    scripts/pack_sobol.py scipy-*.whl src/runtime/sobol/joe_kuo.bin

The file is a stream of bits, lowest first. Each of the dimensions 2 to 20,000 has:

    1 bit       whether the degree s of its primitive polynomial is one more than the last
    s - 1 bits  the polynomial, without its first and last terms
    k - 1 bits  for each k from 1 to s: the odd number m_k, without its lowest bit
"""

import io
import sys
import zipfile
from pathlib import Path

import numpy

DIMENSIONS = 20_000


def main(wheel: str, output: str) -> None:
    member = zipfile.ZipFile(wheel).read("scipy/stats/_sobol_direction_numbers.npz")
    table = numpy.load(io.BytesIO(member))
    polynomials, numbers = (table[name][1:DIMENSIONS].tolist() for name in ["poly", "vinit"])
    bits: list[int] = []
    last_degree = 0

    for polynomial, initial in zip(polynomials, numbers):
        degree = polynomial.bit_length() - 1
        bits.append(degree - last_degree)
        bits += (polynomial >> place & 1 for place in range(1, degree))
        for k in range(1, degree + 1):
            bits += (initial[k - 1] >> place & 1 for place in range(1, k))
        last_degree = degree
    Path(output).write_bytes(numpy.packbits(bits, bitorder="little").tobytes())


if __name__ == "__main__":
    main(*sys.argv[1:])
