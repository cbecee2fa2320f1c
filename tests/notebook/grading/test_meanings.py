"""In a test, the student's code means what it meant when its own cell ran."""

import pytest

# In a case, | separates cells, ~ is a line break, and a last M is a main. The last cell is the test.
F = "int f() { return K; }"
IS_8 = "assert(f() == 8);"
BY_H = "int f() { return h(); }"
V = "struct V { int x; };"
SUM = "V a{1}, b{3}; assert((a + b).x == 4);"
PLUS = "V operator+(V a, V b) { return {a.x + b.x}; }"
BAD_PLUS = "V operator+(V a, V b) { return {0}; }"
STD = "#include <iostream>~using namespace std;"

PROGRAMS = [
    f"#define K 8~{F} M | #define K 32 M | {IS_8}",
    f"int h() {{ return 8; }} {BY_H} M | int h() {{ return 0; }} M | {IS_8} assert(!h());",
    f"int h() {{ return 0; }} {BY_H} M | int h() {{ return 8; }} M | {IS_8} => Crash",
    f"#define K 32~int g() {{ return K; }} M | #ifndef K~#define K 8~#endif~{F} M"
    f" | {IS_8} assert(g() == 32);",
    "#define BUG~#define int long long~long g() { return sizeof(int); }~signed main() {}"
    " | #ifdef BUG~int f() { return 0; }~#else~int f() { return 2 * sizeof(int); }~#endif M"
    f" | {IS_8} assert(g() == 8 && sizeof(int) == 4);",
    f"#define K 8 | int g() {{ return K; }} | #define K 3~int f() {{ return g(); }} M"
    " | assert(f() == 3 && g() == 8);",
    f"const int K = 8; | {F} M | const int K = 3; | {IS_8} assert(K == 3);",
    f"#define K 3 | #ifndef K~#define K 8~#endif~{F} M | {IS_8}",
    "int n; int f() { return ++n; } M | int n; int g() { return ++n; } M | assert(f() == g());",
]
DEFINITIONS = [
    f"#define K 8 | #define K 32 M | {F} | {IS_8}",
    f"const int K = 8; | const int K = 32; M | {F} | {IS_8} assert(K == 32);",
    f"#define K 8 M | !{F} | {IS_8} assert(K); => CompileError",
    f"const int K = 8; M | !{F} | {IS_8} assert(K); => CompileError",
    f"int f() {{ return 8; }} | !%nosuch~int f() {{ return 0; }} | {IS_8} => Crash",
]
TESTS_OWN = [
    f"#define K 8~{F} | #define K 50~{IS_8} assert(K == 50);",
    f"const int K = 8; {F} | const int K = 50; int own() {{ return K; }} {IS_8} assert(own() == 50);",
    "#define CHECK(x) (x)~void check(bool bad) { assert(!bad); }"
    "~int f() { check(false); return CHECK(8); }"
    " | #define CHECK(a, b) check(a == b)~void check(bool ok) { assert(ok); } CHECK(f(), 8);",
    f"int h() {{ return 0; }} {BY_H} | int h() {{ return 8; }} assert(f() == h()); => Crash",
    "bool same(int *a, int *b) { return true; } | int f() { return 0; }"
    " | bool same(const int *a, const int *b) { return *a == *b; }"
    " int g = f(), e = 8; assert(same(&g, &e)); => Crash",
    f"{STD} int f() {{ return 8; }} M | const int size = 8; int want() {{ return size; }}"
    " struct Box { int size; int get() { return size; } };"
    ' assert(f() == want() && Box{2}.get() == std::string("ab").size());',
    "#define K 2~#define AREA (K * h())~int h() { return 4; } M"
    " | #define K 50~int h() { return 0; } assert(AREA == 8 && K == 50 && !h());",
    "namespace ref { int f() { return 8; } } | int f() { return 0; } M"
    " | namespace own { int f() { return 1; } } assert(ref::f() == 8 && !f() && own::f());",
]
TYPES = [
    f"{V} {BAD_PLUS} M | struct V {{ int x; V operator+(V b) {{ return {{x + b.x}}; }} }}; M | {SUM}",
    f"{V} | {BAD_PLUS} M | {PLUS} M | {SUM}",
    f"{V} int f(V v) {{ return v.x; }} M | {V} M | assert(f(V{{8}}) == 8);",
    f"{V} {BAD_PLUS} int f() {{ return (V{{4}} + V{{4}}).x; }} M | {V} {PLUS} M"
    f" | {SUM} assert(!f());",
    f"{V} {BAD_PLUS} int f() {{ return (V{{4}} + V{{4}}).x; }} | {PLUS} {SUM} assert(!f());",
    "struct S { int get(); }; int S::get() { return 0; } | int S::get() { return 8; } S s; M"
    " | assert(S().get() == 8);",
]
DRAFTS = [
    "int f(int *p) { return 0; } | int f(const int *p) { return 8; } | int v; assert(f(&v) == 8);",
    "int f(int n) { return 8; } | int f(size_t n) { return 0; } | assert(f(1) == 8); => Crash",
    "int f(int n) { return 0; } | template <class T> T f(T n) { return 8; } | assert(f(1) == 8);",
]


def grade(kernel, case):
    """Returns all the cells. One that starts with ! is to fail."""
    text, _, error = case.partition(" => ")
    *cells, test = text.replace("~", "\n").split(" | ")
    kernel.ok("%reset")
    ran = []
    for cell in cells:
        code = cell.removesuffix(" M") + "\nint main() {}" if cell.endswith(" M") else cell
        if code.startswith("!"):
            ran.append(kernel.fails("UsageError" if "%" in code else "CompileError", code[1:]))
        else:
            ran.append(kernel.ok(code))
    test = f"%%cu --test\n{test}"
    ran.append(kernel.fails(error, test) if error else kernel.ok(test))
    assert "no longer builds" not in ran[-1].notes, case
    return ran


@pytest.mark.parametrize(
    "cases",
    [PROGRAMS, DEFINITIONS, TESTS_OWN, TYPES],
    ids=["programs", "definitions", "the test's own", "types and operators"],
)
def test_each_cell_keeps_its_meaning(cpu_kernel, cases):
    for case in cases:
        grade(cpu_kernel, case)


def test_a_draft_is_not_graded_and_a_note_names_both_lines(cpu_kernel):
    overloads = (
        "int f(int n) { return 1; } | int f(float n) { return 2; } | assert(f(0) + f(0.f) == 3);"
    )
    for case in [*DRAFTS, overloads]:
        older, newer, test = grade(cpu_kernel, case)
        assert f"{older.label}:1" in test.notes and f"{newer.label}:1" in test.notes


def test_reports_have_the_users_own_names(kernel):
    answer = "__global__ void fill(int *x) { x[threadIdx.x] = 1; } void f(int *x) { fill<<<1, 4>>>(x); }"
    test = (
        "__global__ void fill(int *x) { *x = 0; } int *x; cudaMallocManaged(&x, 4);"
        " fill<<<1, 1>>>(x); f(x); cudaDeviceSynchronize();"
    )
    program, report = grade(kernel, f"{answer} M | {test} => CheckError")
    assert "fill" in report.traceback and f"{program.label}:1" in report.traceback
    assert "_jc" not in str(report)
    for use, error in (("assert(h() == f());", "Crash"), ("h(f());", "CompileError")):
        test = f"%%cu --test\nint h() {{ return 1; }}\n{use}"
        kernel.ok(f"int h() {{ return 0; }} {BY_H}")
        report = kernel.fails(error, test)
        assert "h()" in report.stdout + report.traceback and "_jc" not in str(report)


def test_headers_go_with_the_cell_that_includes_them(cpu_kernel):
    cpu_kernel.ok("%%cuda_group_save -n u.h -g shared\n#pragma once\n#define K 8")
    grade(
        cpu_kernel,
        f'%%cuda~#include "u.h"~{F} M | #ifndef K~#define K 3~#endif~int g() {{ return K; }} M'
        f" | const int K = 1; {IS_8} assert(g() == 3 && K == 1);",
    )
    cpu_kernel.ok("%%writefile a.cu\nint h() { return 8; }")
    assert '#include "a.cu"' in cpu_kernel.fails("CompileError", "%%cu --test\nh();").traceback
