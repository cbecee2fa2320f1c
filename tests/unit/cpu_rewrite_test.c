/* The CPU device's rewriter, on text that no compiler has to accept. */
#include "base/text.h"
#include "device/cpu/rewrite/rewrite.h"
#include "device/cpu/rewrite/token_editor.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

/* It needs the headers above. */
#include <cmocka.h>

#define HOOKS_DECLARED "# 1 \"counting.h\" 3\nvoid jc_count_statement();\n# 1 \"a.cu\"\n"

static struct cpu_rewrite rewritten(const char *source, enum cpu_pass pass)
{
    struct cpu_rewrite result = {0};
    struct buf errors = BUF_INIT;

    assert_true(cpu_rewrite(source, strlen(source), pass, &result, &errors));
    return result;
}

/* Compares tokens, and so overlooks white space and line markers. */
static void assert_becomes(const char *source, enum cpu_pass pass, const char *part)
{
    struct cpu_rewrite result = rewritten(source, pass);
    struct buf joined = BUF_INIT;
    struct token_editor text;

    token_editor_open(&text, buf_text(&result.text), result.text.length);
    for (size_t i = 0; i < text.syntax.tokens.count; i++)
        buf_add(&joined, text.syntax.tokens.items[i].text, text.syntax.tokens.items[i].length);
    if (!strstr(buf_text(&joined), part))
        fail_msg("%s\nbecame\n%s\nwhich lacks\n%s", source, buf_text(&joined), part);
    buf_release(&joined);
    token_editor_release(&text);
    cpu_rewrite_release(&result);
}

static void launch_takes_its_whole_callee_and_no_more(void **state)
{
    static const char *const cases[][2] = {
        {"if (a) k<<<1, 2>>>(x);", "if(a)(jc_launch_configure(1,2),k(x),jc_launch_finish());"},
        {"else ::n::k<T, (1 > 2)><<<g, b>>>();",
         "else(jc_launch_configure(g,b),::n::k<T,(1>2)>(),"},
        {"while (a) (*p)<<<1, 1>>>();", "while(a)(jc_launch_configure(1,1),(*p)(),"},
        {"return t.all[i]->k<<<1, f<int>()>>>();",
         "return(jc_launch_configure(1,f<int>()),t.all[i]->k(),"},
        {"{ k << <n >> 1, v<v<int>>>> >(); }", "{(jc_launch_configure(n>>1,v<v<int>>),k(),"},
        {"k<N << 2, N >= 2><<<1, 1>>>();", "(jc_launch_configure(1,1),k<N<<2,N>=2>(),"},
        {"case 1: T::template k<A<B>><<<1, 1>>>();",
         "case1:(jc_launch_configure(1,1),T::templatek<A<B>>(),"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_becomes(cases[i][0], CPU_PASS_HOST, cases[i][1]);
}

static void what_only_looks_like_cuda_is_left_alone(void **state)
{
    static const char source[] =
        "friend S &operator<<<T>(S &, T); const char *s = \"k<<<1, 1>>>()\";\n"
        "void f() __attribute__((__noinline__)); void g() { asm(\"nop\"); }\n";
    struct cpu_rewrite result = rewritten(source, CPU_PASS_DEVICE);

    (void)state;
    assert_string_equal(buf_text(&result.text), source);
    cpu_rewrite_release(&result);
}

static void every_parameter_is_passed_on_by_name(void **state)
{
    (void)state;
    assert_becomes(
        "__global__ void k(const T, unsigned u, struct S *, n::T<1, 2> t, int (*f)(int, int),"
        " float a[][2], int d = g(1, 2), R... rest) {}",
        CPU_PASS_DEVICE, "{},jc_parameter_1,u,jc_parameter_3,t,f,a,d,rest...);}");
    assert_becomes("__global__ void k(class S s, class S, int (*)(int), A<N < 3> a, int S::*m,"
                   " typename T::template X<int> x, decltype(a)::T, int = 3, T &&...) {}",
                   CPU_PASS_DEVICE,
                   "{},s,jc_parameter_2,jc_parameter_3,a,m,x,jc_parameter_7,jc_parameter_8,"
                   "jc_parameter_9...);}");
}

static void alignas_after_a_qualifier_is_dropped(void **state)
{
    (void)state;
    assert_becomes("__shared__ alignas(16) float a[4]; alignas(8) int b;", CPU_PASS_DEVICE,
                   "((used))floata[4];alignas(8)intb;");
}

static void names_need_not_be_ascii(void **state)
{
    (void)state;
    assert_becomes("__global__ R k(int \\U00006570a\\U00006570) {}", CPU_PASS_DEVICE,
                   "{},\\U00006570a\\U00006570);}");
}

static void variables_are_told_from_functions(void **state)
{
    static const char *const expected[] = {"a", "b", "pointer", "literal", "object", "tile"};
    struct cpu_rewrite result =
        rewritten("__device__ int a = f(1, 2), b[2] = {1, 2};\n"
                  "__device__ int (*pointer)(int);\n"
                  "__device__ S::S(int) : x{1} {} __device__ bool operator<(S, S);\n"
                  "__constant__ float literal(2);\n"
                  "__device__ __managed__ struct { int x; } object;\n"
                  "__device__ V<int(char)> f() { __shared__ V<1, 2> tile[4]; }",
                  CPU_PASS_DEVICE);

    (void)state;
    assert_int_equal(result.variable_count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(result.variables[i].name, expected[i]);
    assert_int_equal(result.variables[4].kind, CPU_MANAGED);
    assert_int_equal(result.variables[5].line, 6);
    assert_string_equal(result.variables[5].function, "f");
    cpu_rewrite_release(&result);
}

/* Each variable as "name", or as "function:name". */
static void assert_variables(const char *source, const char *expected)
{
    struct cpu_rewrite result = rewritten(source, CPU_PASS_DEVICE);
    struct buf found = BUF_INIT;

    for (size_t i = 0; i < result.variable_count; i++) {
        const struct cpu_variable *variable = &result.variables[i];

        buf_addf(&found, "%s%s%s%s", i ? " " : "", variable->function ? variable->function : "",
                 variable->function ? ":" : "", variable->name);
    }
    if (!text_equal(buf_text(&found), expected))
        fail_msg("%s\ndeclares \"%s\" and not \"%s\"", source, buf_text(&found), expected);
    buf_release(&found);
    cpu_rewrite_release(&result);
}

static void variables_are_found_wherever_the_qualifier_stands(void **state)
{
    static const char *const cases[][2] = {
        {"float __device__ x; float *__device__ p; V<int> __shared__ a, b;", "x p a b"},
        {"struct S { int x; } __device__ object; struct __device__ T {};", "object"},
        {"__device__ Op (*table[2])(int), (**p)(int); __device__ int (S::*m)(int);", "table p m"},
        {"__device__ T x __attribute__((aligned(16))), y; __device__ decltype(x)::T z;", "x y z"},
        {"__device__ float x(-1.f); __device__ S s(&x); __constant__ float c(PI);", "x s c"},
        {"__shared__ A<N << 2, 1 << 3> a; __shared__ A<N < 3> b;", "a b"},
        {"__device__ bool a = x < y, b = z >= w;", "a b"},
        {"__device__ float f(Vec); typedef __device__ float (*Op)(float);", ""},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_variables(cases[i][0], cases[i][1]);
}

static void every_kind_of_function_has_its_body_found(void **state)
{
    static const char *const cases[][2] = {
        {"explicit __device__ S(T) : a{1}, B<T>(2)", "S:s"},
        {"__host__ __device__ S<T>::~S()", "S:s"},
        {"__device__ operator bool() const", "operator:s"},
        {"__device__ typename S<T>::template R<int> S<T>::operator()(int) &", "operator:s"},
        {"[[nodiscard]] __device__ T __attribute__((noinline)) f()", "f:s"},
        {"__device__ int (*pick(int))(int)", "pick:s"},
        {"__device__ T (max)(T a, T b)", "max:s"},
        {"__device__ enable_if_t<N < 3, int> f()", "f:s"},
        {"__device__ enable_if_t<N >= 3 && sizeof(T) < 8 && is<T>{}> f()", "f:s"},
        {"__device__ int f() requires C<T> && N == 3", "f:s"},
        {"__global__ void restrict(int restrict)", "restrict:s"},
        {"[=] __host__ __device__ (auto... x) mutable -> V<1, 2>", "s"},
        {"[x = v[0]] __device__", "s"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *source = xasprintf("%s { __shared__ int s; asm(\"trap;\"); }", cases[i][0]);

        assert_variables(source, cases[i][1]);
        assert_becomes(source, CPU_PASS_DEVICE, "jc_trap();");
        free(source);
    }
}

static void extern_is_seen_across_an_attribute(void **state)
{
    (void)state;
    assert_becomes("__device__ void f() { extern __attribute__((aligned(16))) __shared__ T s[]; }",
                   CPU_PASS_DEVICE,
                   "{__attribute__((aligned(16)))T(&s)[]=jc_cpu::DynamicShared();");
}

static size_t column_of(const struct token_editor *text, size_t index)
{
    const char *token = text->syntax.tokens.items[index].text, *start = token;

    while (start > text->start && start[-1] != '\n')
        start--;
    return (size_t)(token - start);
}

/* Each name is "at_LINE_COLUMN". */
static void tokens_keep_their_lines_and_columns(void **state)
{
    struct cpu_rewrite result = rewritten("# 7 \"cell\"\n"
                                          "__global__ void k(int) { __shared__ int at_7_40; }\n"
                                          "void f() { at_8_11<<<at_8_21,\n"
                                          "  1>>>(at_9_7); at_9_16; }",
                                          CPU_PASS_DEVICE);
    struct token_editor text;
    int found = 0;

    (void)state;
    token_editor_open(&text, buf_text(&result.text), result.text.length);
    for (size_t i = 0; i < text.syntax.tokens.count; i++) {
        char *place = xasprintf("at_%d_%zu", token_editor_line(&text, i), column_of(&text, i));

        found += token_is(&text.syntax.tokens.items[i], place);
        free(place);
    }
    assert_int_equal(found, 5);
    token_editor_release(&text);
    cpu_rewrite_release(&result);
}

static void any_tokens_give_text_or_an_error(void **state)
{
    static const char *const words[] = {
        "__global__",
        "__device__",
        "__shared__",
        "__launch_bounds__",
        "extern",
        "void",
        "int",
        "main",
        "k",
        "for",
        "if",
        "else",
        "do",
        "switch",
        "case",
        "volatile",
        "asm",
        "operator",
        "template",
        "(",
        ")",
        "(",
        ")",
        "{",
        "}",
        "[",
        "]",
        "<",
        ">",
        "<<<",
        ">>>(",
        ",",
        ";",
        "=",
        "*",
        "::",
        ":",
        "...",
        "\"s\"",
        "1",
        "\n# 3 \"f\"\n",
    };
    unsigned seed = 1;

    (void)state;
    for (int round = 0; round < 20000; round++) {
        struct buf source = BUF_INIT, errors = BUF_INIT;
        struct cpu_rewrite result = {0};

        buf_adds(&source, round % 4 ? "" : HOOKS_DECLARED);
        buf_adds(&source, round % 3 ? "" : "__global__ void k(");
        buf_adds(&source, round % 6 ? "" : ") { ");
        for (int count = rand_r(&seed) % 16; count > 0; count--)
            buf_addf(&source, "%s ", words[rand_r(&seed) % COUNT_OF(words)]);
        buf_adds(&source, round % 3 ? "" : round % 6 ? ") {}" : "}");

        bool ok = cpu_rewrite(buf_text(&source), source.length,
                              round % 5 ? CPU_PASS_DEVICE : CPU_PASS_HOST, &result, &errors);
        assert_int_equal(ok, errors.length == 0);
        cpu_rewrite_release(&result);
        buf_release(&source);
        buf_release(&errors);
    }
}

/* The tokens run together, with @ for a statement's hook, ^ for a turn's and $ for a function's. */
static char *hooked(const char *code, enum cpu_pass pass)
{
    char *source = xasprintf(HOOKS_DECLARED "%s", code);
    struct cpu_rewrite result = rewritten(source, pass);
    struct buf joined = BUF_INIT;
    struct token_editor text;

    token_editor_open(&text, buf_text(&result.text), result.text.length);
    for (size_t i = 0; i < text.syntax.tokens.count; i++) {
        const struct token *token = syntax_at(&text.syntax, i);

        if (syntax_is(&text.syntax, i + 1, "jc_caller jc_count")) {
            buf_adds(&joined, token_is(token, "auto")       ? "$"
                              : token_is(token + 3, "turn") ? "^"
                                                            : "@");
            i = syntax_find(&text.syntax, i, text.syntax.tokens.count, ";");
        } else {
            buf_add(&joined, token->text, token->length);
        }
    }
    token_editor_release(&text);
    cpu_rewrite_release(&result);
    free(source);
    return buf_detach(&joined);
}

static void every_kind_of_statement_gets_its_hook(void **state)
{
    static const char *const cases[][2] = {
        {"a; { b; } ; using T = int;", "{$@a;{@b;};usingT=int;}"},
        {"if (a) if (b) c; else d; e;", "{$@if(a){@if(b){@c;}else{@d;}}@e;}"},
        {"if constexpr (a) [[likely]] { b; }", "{$@ifconstexpr(a){[[likely]]{@b;}}}"},
        {"for (;;) if (a) continue;", "{$@for(;;){@if(a){^continue;}^}}"},
        {"do a; while (b); while (c);", "{$@do{@a;^}while(b);@while(c){;^}}"},
        {"switch (a) { int b; case c ? 1 : 2: case N::d: e; default: f; }",
         "{$@switch(a){{intb;casec?1:2:caseN::d:@e;default:@f;}}}"},
        {"again: goto again;", "{$again:@gotoagain;}"},
        {"g([&](int i) { return i; }, new T *[2]{p, q});",
         "{$@g([&](inti){$@returni;},newT*[2]{p,q});}"},
        {"g([]() constexpr { return 1; });", "{$@g([]()constexpr{return1;});}"},
        {"a; try { b; } catch (...) {}", "{a;try{b;}catch(...){}}"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *code = xasprintf("template <class T> __device__ void f() { %s }", cases[i][0]);
        char *text = hooked(code, CPU_PASS_DEVICE);

        assert_string_equal(strchr(text, '{'), cases[i][1]);
        free(text);
        free(code);
    }
}

static void only_the_users_device_code_gets_hooks(void **state)
{
    static const char code[] = "constexpr __device__ int c() { return 1; }\n"
                               "void h() { a; g([] { b; }, [] __device__ () { d; }); }\n"
                               "# 1 \"library.h\" 3\n__device__ void s() { e; }";
    char *device = hooked(code, CPU_PASS_DEVICE), *host = hooked(code, CPU_PASS_HOST);

    (void)state;
    assert_non_null(strstr(device, "c(){return1;}voidh(){a;g([]{b;},[](){$@d;});}voids(){e;}"));
    assert_null(strpbrk(host, "$@"));
    free(device);
    free(host);
}

static void hooks_move_no_token_and_part_no_pragma_from_its_loop(void **state)
{
    struct cpu_rewrite result = rewritten(HOOKS_DECLARED "__global__ void k() { a;\n"
                                                         "#pragma GCC unroll 2\n"
                                                         "for (;;) last; }",
                                          CPU_PASS_DEVICE);
    struct token_editor text;
    size_t last = 0;

    (void)state;
    assert_non_null(strstr(buf_text(&result.text), "unroll 2\nfor (;;)"));
    assert_non_null(strstr(buf_text(&result.text), "statement(\"a.cu\", 3, "));
    token_editor_open(&text, buf_text(&result.text), result.text.length);
    while (last < text.syntax.tokens.count && !syntax_is(&text.syntax, last, "last"))
        last++;
    assert_int_equal(token_editor_line(&text, last), 3);
    assert_non_null(strstr(buf_text(&result.text), "\n         last;"));
    token_editor_release(&text);
    cpu_rewrite_release(&result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(launch_takes_its_whole_callee_and_no_more),
        cmocka_unit_test(what_only_looks_like_cuda_is_left_alone),
        cmocka_unit_test(every_parameter_is_passed_on_by_name),
        cmocka_unit_test(names_need_not_be_ascii),
        cmocka_unit_test(alignas_after_a_qualifier_is_dropped),
        cmocka_unit_test(variables_are_told_from_functions),
        cmocka_unit_test(variables_are_found_wherever_the_qualifier_stands),
        cmocka_unit_test(every_kind_of_function_has_its_body_found),
        cmocka_unit_test(extern_is_seen_across_an_attribute),
        cmocka_unit_test(tokens_keep_their_lines_and_columns),
        cmocka_unit_test(any_tokens_give_text_or_an_error),
        cmocka_unit_test(every_kind_of_statement_gets_its_hook),
        cmocka_unit_test(only_the_users_device_code_gets_hooks),
        cmocka_unit_test(hooks_move_no_token_and_part_no_pragma_from_its_loop),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
