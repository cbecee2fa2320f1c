"""Code across cells: definitions, snippets, and the magics that manage them."""

import pytest
from client import line_of, program

SCALE = "__global__ void scale(float *v) { v[threadIdx.x] *= FACTOR; }"
USES_SCALE = """float h[2] = {1, 2}, *d;
cudaMalloc(&d, sizeof h);
cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
scale<<<1, 2>>>(d);
cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
h"""


@pytest.mark.slow
def test_kernel_from_earlier_cells_in_a_snippet_and_a_program(kernel):
    assert kernel.ok("#define FACTOR 3").displays == "Defined macro FACTOR"
    assert kernel.ok(SCALE).displays == "Defined kernel scale(float*)"
    assert kernel.ok(USES_SCALE).result == "{3, 6}"
    kernel.ok("#define FACTOR 10")
    assert kernel.ok(program(USES_SCALE + '[0] = 0; printf("%g", h[1]);')).stdout == "20"


def test_every_kind_of_definition_carries_over(kernel):
    kernel.ok(
        """#include <vector>
        using namespace std;
        typedef float Real;
        enum Colour { RED = 5, GREEN };
        constexpr int WIDTH = 4, HEIGHT = 2;
        struct Vec { Real x; Real twice() const; static int made; };
        __constant__ int offset = 100;
        __device__ int counter;
        namespace shapes {
        template <class T> __host__ __device__ T area(T w) { return w * HEIGHT; }
        }"""
    )
    kernel.ok(
        """Real Vec::twice() const { return 2 * x; }
        int Vec::made = 9;
        __host__ __device__ Vec operator+(Vec a, Vec b) { return {a.x + b.x}; }
        int pick(int) { return 1; }
        #define DEFINE_KERNEL(x, op) __global__ void x##_kernel(int n) { counter = n op offset; }"""
    )
    kernel.ok("int pick(double) { return 2; }\nDEFINE_KERNEL(add, +)\nconstexpr int WIDTH = 7;")
    cell = kernel.ok(
        """int got;
        add_kernel<<<1, 1>>>(shapes::area(WIDTH));
        cudaMemcpyFromSymbol(&got, counter, sizeof got);
        int sum = (Vec{1} + Vec{2}).twice();
        vector<int> all = {got, GREEN, sum, Vec::made, pick(1), pick(1.0)};
        all"""
    )
    assert cell.result == "{114, 6, 6, 9, 1, 2}"


@pytest.mark.slow
def test_definition_errors_show_at_once_and_change_nothing(host_kernel):
    host_kernel.ok("static int answer() { return 1; }")
    cell = host_kernel.fails("CompileError", "\nint answer() { return nonsense; }\nint other;")
    assert cell.reply["evalue"].startswith("In[2]:2:")
    cell = host_kernel.ok("answer()")
    assert (cell.result, cell.remarks) == ("1", "")
    assert "other" not in host_kernel.ok("%who").displays


@pytest.mark.slow
def test_failed_snippet_and_program_leave_nothing(cpu_kernel):
    cpu_kernel.fails("ExitStatus", "int lifted() { return 3; }\nreturn lifted();")
    cpu_kernel.ok(program("return helper();", "int helper() { return 0; }"))
    assert cpu_kernel.ok("%who").displays == "Nothing is defined."


@pytest.mark.slow
def test_complete_program_is_built_as_written(host_kernel):
    host_kernel.ok(
        "#define N 9\n#define DEBUG\nint abs(const char *) { return 0; }\nstruct S { int a; };"
    )
    code = program(
        'int N = 2; S s = {N};\n#ifdef DEBUG\nputs("debug");\n#endif\nprintf("%g", s.b);',
        "struct S { double b; };".replace("double b", "S(int v) : b(v) {} double b"),
    )
    assert host_kernel.ok(code).stdout == "2"


def test_remembered_macro_serves_its_kernel_and_spares_a_variable(cpu_kernel):
    cpu_kernel.ok('#define N 9\n__global__ void show() { printf("%d ", N); }')
    body = 'int N = 2; show<<<1, 1>>>(); cudaDeviceSynchronize(); printf("%d", N);'
    assert cpu_kernel.ok(program(body)).stdout == "9 2"
    assert cpu_kernel.ok(body).stdout == "9 2"
    assert cpu_kernel.ok(program(body.replace("int N = 2;", ""), "int N = 3;")).stdout == "9 3"


def test_cells_own_definition_reaches_remembered_code(cpu_kernel):
    cpu_kernel.ok("const int SIZE = 1;\nint doubled() { return 2 * SIZE; }")
    assert cpu_kernel.ok(program('printf("%d", doubled());', "const int SIZE = 21;")).stdout == "42"
    assert cpu_kernel.ok("doubled()").result == "2"


@pytest.mark.slow
def test_prototype_finds_its_definition(cpu_kernel):
    cpu_kernel.ok("bool is_odd(int);\nbool is_even(int n) { return !n || is_odd(n - 1); }")
    cpu_kernel.ok("bool is_odd(int n) { return n && is_even(n - 1); }")
    assert cpu_kernel.ok(program('printf("%d", is_even(6));', "bool is_even(int);")).stdout == "1"
    assert cpu_kernel.ok("is_odd(6)").result == "false"


@pytest.mark.slow
def test_running_a_cell_again_replaces_all_that_it_defined(cpu_kernel):
    cpu_kernel.ok("int base() { return 1; }\nint dropped;", cell_id="a")
    cpu_kernel.ok("int twice() { return 2 * base(); }", cell_id="b")
    cpu_kernel.ok("int later() { return 20; }", cell_id="c")
    cpu_kernel.ok("int base(int more = 1) { return later() + more; }", cell_id="a")
    assert cpu_kernel.ok("twice()").result == "42"
    assert "dropped" not in cpu_kernel.ok("%who").displays


@pytest.mark.slow
def test_colab_has_its_own_place_for_the_cell_id(cpu_kernel):
    for name in ("first", "second"):
        cpu_kernel.ok(f"#define {name}", metadata={"colab": {"cell_id": "same"}})
    listed = cpu_kernel.ok("%who").displays
    assert "second" in listed and "first" not in listed


def test_without_cell_ids_name_and_signature_decide(cpu_kernel):
    cpu_kernel.ok(
        "int f(const int a[], int n) { return 1; }\ntemplate <class T> int g(T) { return 1; }"
    )
    cpu_kernel.ok("long f(const int *p, const int m = 0) { return 2; }\nint f(float) { return 3; }")
    cpu_kernel.ok("template <typename U> int g(U value) { return 4; }")
    assert cpu_kernel.ok("100 * f((int *)0, 0) + 10 * f(1.f) + g('x')").result == "234"


@pytest.mark.slow
def test_error_in_remembered_code_points_at_its_cell(host_kernel):
    code = "// first\ntemplate <class T> int size_of(T t) {\n    return t.size();\n}"
    host_kernel.ok(code)
    cell = host_kernel.fails("CompileError", "size_of(1)")
    assert cell.reply["evalue"].startswith(f"In[1]:{line_of(code, 't.size')}:")


@pytest.mark.slow
def test_crash_in_remembered_code_points_at_its_cell(cpu_kernel):
    cpu_kernel.ok("\nvoid store(volatile int *p) { *p = 1; }")
    traceback = cpu_kernel.fails("Crash", "int unused;\nstore(0);").traceback
    assert "at In[1]:2 in store" in traceback and "called from In[2]:2" in traceback


def test_snippet_lifts_its_definitions_and_not_its_variables(cpu_kernel):
    cell = cpu_kernel.ok(
        """const int n = 3;
        int calls = 0, total = 0;
        int next() { return ++calls; }
        #pragma unroll
        for (int i = 0; i < n; i++) { total += next(); }
        const int copy = total;
        if (copy > 100) puts("no"); else printf("%d", copy);"""
    )
    assert cell.stdout == "6"
    assert cell.displays.endswith("\nDefined constant n, variable calls, function next()")
    assert cpu_kernel.ok("n + next()").result == "4"
    assert "total was a local variable" in cpu_kernel.fails("CompileError", "total + 1").traceback


@pytest.mark.slow
def test_earlier_local_variable_is_explained_with_nvcc(nvcc_kernel):
    nvcc_kernel.ok('int count = 4; printf("%d", count);')
    assert "count was a local variable" in nvcc_kernel.fails("CompileError", "count++;").traceback


RESULTS = {
    "1.0f / 3": "0.33333334",
    "1ull << 63": "9223372036854775808",
    "2 > 1": "true",
    "'c'": "'c'",
    '"text é"': '"text é"',
    "dim3(4, 2)": "(4, 2, 1)",
    "make_float4(1, 2, 3, .5f)": "(1, 2, 3, 0.5)",
    "cudaSuccess": "cudaSuccess",
    '(std::vector<std::string>{"a", "b"})': '{"a", "b"}',
    "__float2half(1.5f)": "1.5",
}


@pytest.mark.slow
def test_results_of_many_types(host_kernel):
    """One build for all of them: a pair shows both its halves."""
    nested, shown = "0", "0"
    for expression, value in RESULTS.items():
        nested, shown = f"std::make_pair({expression}, {nested})", f"({value}, {shown})"
    assert host_kernel.ok(nested).result == shown


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "stdout", "result"),
    [
        ("int a = 6, b = 7;\na * b // the answer", "", "42"),
        ('std::cout << "hi" << std::endl', "hi\n", ""),
        ("void nothing() {}\nnothing()", "", ""),
        ('__global__ void k() { printf("k"); }\nk<<<1, 1>>>()', "k", ""),
        ('#define X 1\nprintf("%d", X);\n#undef X\n#define X 2\nX', "1", "2"),
        ("6 * 7;", "", ""),
        ("void f() {}\nf", "", "(a function; call it to see a value)"),
    ],
)
def test_last_expression(cpu_kernel, code, stdout, result):
    cell = cpu_kernel.ok(code)
    assert (cell.stdout, cell.result, cell.remarks) == (stdout, result, "")


def test_who_forget_and_reset(cpu_kernel):
    cpu_kernel.ok(
        "#include <vector>\nstruct P { int x; };\n__global__ void k(const P *p, int n) {}"
    )
    rows = [" ".join(row.split()) for row in cpu_kernel.ok("%who").displays.splitlines()]
    assert rows == ["include vector In[1]:1", "type P In[1]:2", "kernel k(const P*, int) In[1]:3"]
    assert "Did you mean vector?" in cpu_kernel.fails("UsageError", "%forget k vectr").traceback
    assert "kernel" not in cpu_kernel.ok("%forget k\n%who").displays
    cpu_kernel.fails("CompileError", "k<<<1, 1>>>(0, 0);")
    assert cpu_kernel.ok("%reset\n%who").displays == "Nothing is defined."


def test_forget_takes_what_who_lists(cpu_kernel):
    cpu_kernel.ok(
        """#include <utility>
        using namespace std;
        struct A { int f() const; int g(); };
        int A::f() const { return 1; }
        int A::g() { return 1; }
        void k(const float *, int) {}
        void k() {}"""
    )
    cell = cpu_kernel.ok("%forget std, A::f() const A::g k(const float*, int) utility\n%who")
    assert [row.split()[1] for row in cell.displays.splitlines()] == ["A", "k()"]


@pytest.mark.slow
def test_template_can_change_under_its_specialisation(cpu_kernel):
    cpu_kernel.ok("template <class T> T grow(T x) { return 2 * x; }\nvoid f(unsigned n) {}")
    cpu_kernel.ok("template <> int grow<int>(int x) { return 7; }")
    cpu_kernel.ok("template <class U> U grow(U x) { return 3 * x; }\nvoid f(unsigned int n) {}")
    assert cpu_kernel.ok("f(1);\ngrow(1) + grow(10.0)").result == "37"


@pytest.mark.slow
def test_type_can_change_before_its_operators_do(cpu_kernel):
    cpu_kernel.ok("struct P { int x; };")
    cpu_kernel.ok("int operator-(P p) { return -p.x; }")
    cpu_kernel.ok("struct P { int y; };")
    cpu_kernel.ok("int operator-(P p) { return -p.y; }")
    assert cpu_kernel.ok("-P{4}").result == "-4"


def test_lifting_never_moves_an_initialiser_above_a_statement(cpu_kernel):
    cpu_kernel.ok("int n = 4;\n#define SAME n")
    assert cpu_kernel.ok("n = 8;\nconst int a = n, b = SAME;\n10 * a + b").result == "88"
    cpu_kernel.fails("CompileError", "n = 8;\nint z = n;\nint get() { return z; }\nget()")


@pytest.mark.slow
def test_names_that_libraries_also_have(cpu_kernel):
    assert cpu_kernel.ok("const float gamma = 2, y1 = 3;\ngamma * y1").result == "6"
    cpu_kernel.ok("#include <utility>\nusing namespace std;\nconst int count = 3;")
    assert cpu_kernel.ok("count").result == "3"


@pytest.mark.slow
def test_copy_of_a_cell_gives_the_name_back_when_renamed(cpu_kernel):
    cpu_kernel.ok("int f() { return 1; }", cell_id="original")
    cpu_kernel.ok("int f() { return 2; }", cell_id="copy")
    cpu_kernel.ok("int f2() { return 2; }", cell_id="copy")
    assert cpu_kernel.ok("10 * f() + f2()").result == "12"


def test_unclosed_comment_and_disabled_main(cpu_kernel):
    cell = cpu_kernel.fails("CompileError", '\n/* open\nputs("lost");')
    assert cell.reply["evalue"].startswith("In[1]:2:")
    cell = cpu_kernel.ok("#if 0\nint main() {}\n#endif\nint z() { return 1; }")
    assert cell.displays == "Defined function z()"
