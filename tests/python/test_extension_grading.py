"""%%cu --test in a Python notebook."""

import pytest
from client import CPU
from test_extension import start_python

pytestmark = pytest.mark.slow


def test_what_python_sets_does_not_reach_a_test(tmp_path):
    python = start_python(tmp_path, CPU)
    try:
        python.ok("%%cu\nint twice(int x) { return 2 * x; }\nint main() {}")
        python.ok("os.environ['NVCC_APPEND_FLAGS'] = '-Dtwice=thrice -Dx=1'\n%errors continue")
        passed = python.ok('%%cu --test\nfputs("said", stderr);\ntwice(2)')
        assert (passed.stdout, passed.stderr, passed.result) == ("said", "", "")
        python.fails("Crash", "%%cu --test\nassert(twice(2) == 5);")
    finally:
        python.close()
