"""The kernel's own time and memory grow in proportion to a cell. With -s, prints the figures."""

import pytest
from processes import MB, cpu_seconds, peak_memory

MAIN = "int main() {}"


def repeated(text, count):
    return "".join(text.replace("@", str(i)) for i in range(count))


def chain(count):
    """Each calls the next, and the first is what the following cell uses."""
    calls = "".join(f"inline int f{i}() {{ return 0 ? f{i + 1}() : 1; }}\n" for i in range(count))
    return repeated("inline int f@();\n", count + 1) + calls + "inline int first() { return f0(); }"


# Each is the text for a size, and the error that it ends in.
SHAPES = {
    "one long line": (lambda n: "int a[] = {" + "1," * 10 * n + "};" + MAIN, None),
    "many lines": (lambda n: "// some words\n\n" * 10 * n + MAIN, None),
    "functions": (lambda n: repeated("inline int f@(int x) { return x; }\n", n), None),
    "a chain of calls": (lambda n: chain(n // 2), None),
    "variables": (lambda n: repeated("int v@ = 1;\n", n) + "int first() { return v0; }", None),
    "one declaration": (lambda n: "int " + repeated("v@, ", n) + "last;", None),
    "macros": (lambda n: repeated("#define M@ 1\n#undef U@\n", n), None),
    "types": (
        lambda n: repeated("struct T@ { int f(); }; inline int T@::f() { return 1; }\n", n // 2),
        None,
    ),
    "statements": (lambda n: "void f(int);\n" + repeated("static_cast<void>(@);\n", n), None),
    "device variables": (lambda n: repeated("__device__ int v@;\n", n) + MAIN, None),
    "loops in a kernel": (
        lambda n: "__global__ void k() {" + "for (; 0;) {}\n" * n + "}" + MAIN,
        None,
    ),
    "warnings": (lambda n: repeated("#warning w@\n", n) + MAIN, None),
    "nested brackets": (lambda n: "int x = " + "(" * 9 * n + ")" * 9 * n + ";", "CompileError"),
    "unclosed functions": (lambda n: "__device__ void f() {\n" * n, "CompileError"),
    "nested launches": (lambda n: "k<<<" * n + "1, 1" + ">>>()" * n + ";", "CompileError"),
    "only qualifiers": (lambda n: "__device__ " * 2 * n + MAIN, "CompileError"),
    "magics": (lambda n: "%errors stop\n" * 10 * n, None),
    "a file": (lambda n: "%%writefile a.cu\n" + "int\u00a0x;\n" * 10 * n, None),
    "a script": (lambda n: "%%bash\n" + ": /content/a\n" * 10 * n, None),
}


def cost(kernel, code, ename):
    """Runs it, runs it again over its own definitions, uses those, and asks for help in it."""
    before = cpu_seconds(kernel.process.pid)
    assert kernel.run(code, cell_id="a").ename == ename
    if kernel.ok("%who").displays.count("\n") > 9:
        kernel.ok(code, cell_id="b")
    if "int first()" in code:
        assert kernel.ok("first()").result == "1"
    for kind, end in [
        ("complete", "v"),
        ("complete", "v."),
        ("inspect", "f(v"),
        ("is_complete", ""),
    ]:
        assert kernel.ask(f"{kind}_request", code=f"{code}\n{end}")["status"] != "error"
    kernel.ok("%reset")
    return cpu_seconds(kernel.process.pid) - before, peak_memory(kernel.process.pid)


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_ten_times_the_cell_costs_about_ten_times_as_much(cpu_kernel, shape):
    text, ename = SHAPES[shape]
    _, idle = cost(cpu_kernel, "%errors", None)
    seconds, memory = cost(cpu_kernel, text(800), ename)
    seconds_10, memory_10 = cost(cpu_kernel, text(8000), ename)
    print(
        f"\n{shape}: {len(text(8000)) >> 10} KB, {seconds:.2f} s to {seconds_10:.2f} s, "
        f"{(memory - idle) / MB:.0f} MB to {(memory_10 - idle) / MB:.0f} MB"
    )
    assert seconds_10 < 20 * seconds + 0.2
    assert memory_10 - idle < 15 * (memory - idle) + 16 * MB
