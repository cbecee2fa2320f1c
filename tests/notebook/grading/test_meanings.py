"""In a test, the student's code means what it meant when its own cell ran.

Builds are what takes the time, so each notebook holds several cases, under names of their own.
"""

TEST = "%%cu --test\n"
MAIN = "\nint main() {}"


def grade(kernel, *cells):
    """The last is the test, and all are to succeed."""
    ran = [kernel.ok(cell) for cell in (*cells[:-1], TEST + cells[-1])]
    assert "no longer builds" not in ran[-1].notes
    return ran


def test_a_program_keeps_its_own_names(cpu_kernel):
    older = """#define K 8
#define TILE 32
#define BUG
int by_macro() { return K; }
int right() { return 8; }
int by_right() { return right(); }
int wrong() { return 0; }
int by_wrong() { return wrong(); }
int calls;
int count_old() { return ++calls; }
#define int long long
int wide() { return sizeof(int) + TILE; }
signed main() {}"""
    newer = """#define K 32
#ifndef TILE
#define TILE 8
#endif
#ifdef BUG
int tile() { return 0; }
#else
int tile() { return TILE + sizeof(int); }
#endif
int right() { return 0; }
int wrong() { return 8; }
int calls;
int count_new() { return ++calls; }"""
    test = """assert(by_macro() == 8 && K == 32);
assert(by_right() == 8 && right() == 0);
assert(by_wrong() == 0 && wrong() == 8);
assert(wide() == 40 && tile() == 12 && sizeof(int) == 4);
assert(count_old() == 1 && count_new() == 1);"""
    grade(cpu_kernel, older, newer + MAIN, test)


def test_definitions_and_programs_see_what_they_saw(cpu_kernel):
    given = """#define K 8
#define DEFAULT 3
const int N = 8, LATE = 8;
int given() { return K; }
namespace hw { struct V { int x; }; }"""
    borrows = """#define K 32
const int N = 32;
int borrowed() { return given() + LATE; }
namespace hw { int get(V v) { return v.x; } }"""
    alone = "#ifndef DEFAULT\n#define DEFAULT 8\n#endif\nint alone() { return DEFAULT; }"
    answer = "const int LATE = 1;\nint answer() { return K + N; }"
    test = """assert(answer() == 16 && given() == 8 && K == 32 && N == 32);
assert(borrowed() == 40 && LATE == 1 && alone() == 8);
assert(hw::get(hw::V{8}) == 8);"""
    grade(cpu_kernel, given, borrows + MAIN, alone + MAIN, answer, test)


def test_an_answer_gets_nothing_from_an_earlier_program(cpu_kernel):
    cpu_kernel.ok("#define TILE 8\nconst int N = 8;" + MAIN)
    answer = cpu_kernel.fails("CompileError", "int f() { return TILE; }\nint g() { return N; }")
    report = cpu_kernel.fails("CompileError", TEST + "assert(f() == TILE && g() == N);").traceback
    assert f"{answer.label}:1" in report and f"{answer.label}:2" in report


def test_what_a_test_defines_is_for_its_own_code(cpu_kernel):
    answer = """#define K 8
#define AREA (K * h())
#define CHECK(x) (x)
const int N = 8;
void check(bool bad) { assert(!bad); }
int h() { return 2; }
int f() { check(false); return CHECK(K) + N + h(); }
bool same(int *a, int *b) { return true; }
bool calls_same() { return same(0, 0); }
namespace ref { int f2() { return 8; } }"""
    test = """#define K 50
#define CHECK(a, b) check((a) == (b))
const int N = 50;
void check(bool ok) { assert(ok); }
int h() { return N; }
bool same(const int *a, const int *b) { return *a == *b; }
namespace own { int f2() { return 1; } }
int got = f(), due = 8;
CHECK(got, 18);
assert(K == 50 && h() == 50 && AREA == 16);
assert(!same(&got, &due) && calls_same());
assert(ref::f2() == 8 && own::f2() == 1 && f2() == 0);"""
    grade(cpu_kernel, answer, "int f2() { return 0; }" + MAIN, test)


def test_a_students_using_directive_breaks_no_name_of_the_test(host_kernel):
    answer = (
        "#include <string>\nusing namespace std;\nint h() { return 8; }\nint f() { return h(); }"
    )
    test = """const int size = 8;
int h() { return size - 1; }
struct Box { int size; int get() { return size; } };
assert(f() == h() + 1 && Box{2}.get() == (int)string("ab").size());"""
    grade(host_kernel, answer + MAIN, test)


def test_types_and_operators(cpu_kernel):
    def plus(name, value):
        return f"{name} operator+({name} a, {name} b) {{ return {{{value}}}; }}\n"

    def total(name):
        return f"({name}{{1}} + {name}{{3}}).x"

    given = "struct Given { int x; };\nstruct Tests { int x; };\n"
    given += "struct S { int get(); };\nint S::get() { return 0; }\n"
    given += plus("Tests", 0) + f"int own() {{ return {total('Tests')}; }}"
    both = "struct Alike { int x; };\nstruct Twice { int x; };\n"
    older = both + "struct V { int x; };\n" + plus("V", 0) + plus("Given", 0) + plus("Twice", 0)
    older += f"int old(Alike a) {{ return a.x + {total('Twice')}; }}"
    newer = both + "struct V { int x; V operator+(V b) { return {x + b.x}; } };\n"
    newer += plus("Given", "a.x + b.x") + plus("Twice", "a.x + b.x") + "int S::get() { return 8; }"
    test = plus("Tests", "a.x + b.x")
    test += "".join(f"assert({total(name)} == 4);\n" for name in ("V", "Given", "Twice", "Tests"))
    test += "assert(old(Alike{8}) == 8 && own() == 0 && S().get() == 8);"
    grade(cpu_kernel, given, older + MAIN, newer + MAIN, test)


def test_a_draft_is_not_graded_and_a_note_names_both_lines(cpu_kernel):
    older = """int by_const(int *p) { return 0; }
int by_size(int n) { return 0; }
int by_template(int n) { return 0; }
int overload(int n) { return 1; }
int helper(int *p) { return 1; }"""
    newer = """int by_const(const int *p) { return 8; }
int by_size(size_t n) { return 8; }
template <class T> T by_template(T n) { return 8; }
int overload(float n) { return 2; }
int helper(const int *p) { return helper((int *)p); }"""
    test = """int v = 0;
assert(by_const(&v) == 8 && by_size(v) == 8 && by_template(v) == 8);
assert(overload(0) == 1 && overload(0.f) == 2 && helper((const int *)&v) == 1);"""
    first, second, test = grade(cpu_kernel, older, newer, test)
    for line in range(1, 6):
        assert f"{first.label}:{line}" in test.notes and f"{second.label}:{line}" in test.notes


def test_reports_have_the_users_own_names(kernel):
    answer = kernel.ok(
        "__global__ void fill(int *x) { x[threadIdx.x] = 1; }\nint h() { return 0; }\n"
        "int f(int *x) { fill<<<1, 4>>>(x); cudaDeviceSynchronize(); return h(); }"
    )
    test = TEST + "void fill() {}\nint h() { return 1; }\nint *x;\n"
    for use, error, shown in (
        ("cudaMallocManaged(&x, 4); f(x);", "CheckError", f"{answer.label}:1"),
        ("cudaMallocManaged(&x, 16); assert(h() == f(x));", "Crash", "h() == f(x)"),
        ("h(f(x));", "CompileError", "h(f(x))"),
    ):
        report = kernel.fails(error, test + use)
        assert shown in report.stdout + report.traceback and "_jc0x" not in str(report)


def test_a_header_goes_with_the_cell_that_includes_it(cpu_kernel):
    cpu_kernel.ok("%%cuda_group_save -n u.h -g shared\n#pragma once\n#define K 8")
    grade(
        cpu_kernel,
        '%%cuda\n#include "u.h"\nint f() { return K; }' + MAIN,
        "#ifndef K\n#define K 3\n#endif\nint g() { return K; }" + MAIN,
        "const int K = 1;\nassert(f() == 8 && g() == 3 && K == 1);",
    )


def test_an_answer_below_a_bad_magic_counts_and_one_in_a_file_is_pointed_out(cpu_kernel):
    cpu_kernel.fails("UsageError", "%nosuch\nint f() { return 8; }")
    cpu_kernel.ok("%%writefile a.cu\nint h() { return 8; }")
    report = cpu_kernel.fails("CompileError", TEST + "f();\nh();").traceback
    assert '#include "a.cu"' in report and "'f'" not in report
