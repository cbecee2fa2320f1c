"""The public jupyter_kernel_test suite."""

import os
from unittest import mock

import jupyter_kernel_test
from client import CPU, program


class TestPublicSuite(jupyter_kernel_test.KernelTests):
    kernel_name = "cuda-c"
    language_name = "cuda-cpp"
    file_extension = ".cu"

    code_hello_world = program('printf("hello, world\\n");')
    code_stderr = program('fprintf(stderr, "oops\\n");')
    code_generate_error = "int main() { return nothing; }"
    code_execute_result = [{"code": "6 * 7", "result": "42"}]
    code_display_data = [{"code": "%errors", "mime": "text/plain"}]
    code_history_pattern = "6 *"
    supported_history_operations = ("tail", "range", "search")
    code_inspect_sample = "cudaMemcpy"
    completion_samples = [{"text": "__syncwar", "matches": {"__syncwarp"}}]
    complete_code_samples = ["int x = 1;", "%arch", "void f() {\n}", "%%cu\nint x;\n"]
    incomplete_code_samples = ["void f() {", "/* open", "int x =", "%%cu\nint x;"]
    invalid_code_samples = ["f(1];", "}"]

    @classmethod
    def setUpClass(cls):
        with mock.patch.dict(os.environ, CPU):
            super().setUpClass()
