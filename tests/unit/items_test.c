/* The cell splitter: examples, and properties over seeded random notebooks. */
#include "base/text.h"
#include "notebook/state/definitions.h"
#include "source/compose/compose.h"
#include "source/compose/order.h"
#include "source/compose/snippet.h"
#include "source/compose/split.h"
#include "unit.h"

#include <stdio.h>

enum { SEEDS = 300, CELLS = 4, NAMES = 6 };

static struct items split_alone(const char *code, struct cell_name cell)
{
    return split_items((struct cursor){code, 1}, cell, &(struct surroundings){0});
}

TEST(each_form_is_recognised)
{
    static const struct {
        const char *code;
        enum item_kind kind;
        const char *name;
    } cases[] = {
        {"template <int N = 2> __global__ void __launch_bounds__(256) k(T *p) {}", ITEM_KERNEL,
         "k"},
        {"extern \"C\" __global__ void k() {}", ITEM_KERNEL, "k"},
        {"HOST_DEVICE inline Vec<float, 3> f(Vec<float, 3> v) { return v; }", ITEM_FUNCTION, "f"},
        {"auto f(int x) -> std::pair<int, int> { return {x, x}; }", ITEM_FUNCTION, "f"},
        {"P::P(int a) : x{a}, y(2) {}", ITEM_FUNCTION, "P"},
        {"P::~P() {}", ITEM_FUNCTION, "~P"},
        {"HOST_DEVICE P::~P() {}", ITEM_FUNCTION, "~P"},
        {"int (*pick(int n))(int) { return f; }", ITEM_FUNCTION, "pick"},
        {"template <int N> enable_if_t<N < 3, int> f() { return N; }", ITEM_FUNCTION, "f"},
        {"template <int N> enable_if_t<N >= 3, int> f() { return N; }", ITEM_FUNCTION, "f"},
        {"__global__ void restrict(float *restrict p) {}", ITEM_KERNEL, "restrict"},
        {"float f(Vec v);", ITEM_FUNCTION, "f"},
        {"std::ostream &operator<<(std::ostream &o, P p) { return o; }", ITEM_OPERATOR,
         "operator<<"},
        {"float P::operator()(int i) const { return i; }", ITEM_OPERATOR, "operator()"},
        {"struct __align__(8) P final : Base<int> { int x; };", ITEM_TYPE, "P"},
        {"typedef struct { int x; } P;", ITEM_TYPE, "P"},
        {"typedef float (*Op)(float);", ITEM_TYPE, "Op"},
        {"template <class T> using Row = T[4];", ITEM_TYPE, "Row"},
        {"namespace cg = cooperative_groups;", ITEM_TYPE, "cg"},
        {"enum { RED = 1 << 2 };", ITEM_TYPE, "RED"},
        {"static const size_t N = sizeof(int) << 20;", ITEM_CONSTANT, "N"},
        {"const int n = rand();", ITEM_VARIABLE, "n"},
        {"__constant__ float t[2] = {1, 2};", ITEM_DEVICE_VARIABLE, "t"},
        {"float *__device__ p;", ITEM_DEVICE_VARIABLE, "p"},
        {"__device__ P p(N);", ITEM_DEVICE_VARIABLE, "p"},
        {"float *restrict p = q;", ITEM_VARIABLE, "p"},
        {"int P::*member = &P::x;", ITEM_VARIABLE, "member"},
        {"dim3 grid(*p);", ITEM_VARIABLE, "grid"},
        {"dim3 block(n, n);", ITEM_VARIABLE, "block"},
        {"std::vector<float> v(a * b);", ITEM_VARIABLE, "v"},
        {"std::map<int, int> m = std::map<int, int>();", ITEM_VARIABLE, "m"},
        {"auto f = [](int x) { return x; };", ITEM_VARIABLE, "f"},
        {"__device__ int x(N);", ITEM_DEVICE_VARIABLE, "x"},
        {"template <class T> constexpr T pi = T(3);", ITEM_CONSTANT, "pi"},
        {"template <> constexpr int pi<int> = 3;", ITEM_CONSTANT, "pi"},
        {"template <class T> concept Small = sizeof(T) < 4;", ITEM_TYPE, "Small"},
        {"template <class T> requires requires(T a) { a + a; } T f(T a) { return a; }",
         ITEM_FUNCTION, "f"},
        {"template <class T> T f(T a) requires requires { a + a; } { return a; }", ITEM_FUNCTION,
         "f"},
        {"template <class T> W(T *) -> W<T>;", ITEM_FUNCTION, "W"},
        {"#define N 4", ITEM_MACRO, "N"},
        {"using namespace std;", ITEM_USING, NULL},
        {"k<float><<<1, 2>>>(p);", ITEM_STATEMENT, NULL},
        {"std::cout << a << std::endl;", ITEM_STATEMENT, NULL},
        {"CHECK(cudaFree(p));", ITEM_STATEMENT, NULL},
        {"free(*p);", ITEM_STATEMENT, NULL},
        {"row(**p)[0] = 1;", ITEM_STATEMENT, NULL},
        {"x *= 2;", ITEM_STATEMENT, NULL},
        {"h[0] = a < b ? c : d > e;", ITEM_STATEMENT, NULL},
        {"for (int i = 0; i < n; i++) { f(); }", ITEM_STATEMENT, NULL},
        {"a * b", ITEM_RESULT, NULL},
        {"a & b", ITEM_RESULT, NULL},
        {"(a + b)", ITEM_RESULT, NULL},
        {"sizeof(P)", ITEM_RESULT, NULL},
        {"dim3{1, 2}", ITEM_RESULT, NULL},
        {"float(3) / 2", ITEM_RESULT, NULL},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct items found = split_alone(cases[i].code, cell_name_of(""));

        if (found.count != 1 || found.items[0].kind != cases[i].kind ||
            (cases[i].name && !set_has(&found.items[0].defines, cases[i].name)))
            fail_msg("misread: %s", cases[i].code);
        items_release(&found);
    }
}

/* In these, A and B stand for names from a small pool, and @ for a mark of the line it is on. */
static const char *const definitions[] = {
    "#define A (B + @)\n",
    "#define A(x) \\\n ((x) * @)\n",
    "const int A = @;",
    "__device__ float A[@];",
    "__global__ void A(int *p) {\n p[@] = B;\n\n if (p) { *p = @; }\n}",
    "template <class T>\nT A(T v = @) { return v < B ? \"};\"[0] : @; }",
    "struct A {\n int x = @;\n int f() { return B; }\n};",
    "A operator+(A l, B r) { return @; }",
    "namespace space { int A() {\n return @; } }",
    "#if 1\nint A = @;\n#else\nint A = @;\n#endif\n",
    "const char *A = R\"(\n};)\" + @;",
};
static const char *const statements[] = {
    "A<<<@, 2>>>(B);",
    "int v@ =\n A, w@ = @;",
    "for (int i = 0; i < @; i++) {\n B(i, @);\n}",
    "if (A) f(@);\nelse g(@);",
};
static const char *const gaps[] = {" ", "\n", "\n\n  ", " // };\n", " /* {\n */ "};

struct writer {
    uint64_t random;
    int cell, marks;
    struct buf text;
};

static size_t pick(struct writer *writer, size_t count)
{
    writer->random = writer->random * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(writer->random >> 33) % count;
}

static int current_line(const struct buf *text)
{
    int line = 1;

    for (size_t at = 0; at < text->length; at++)
        line += text->data[at] == '\n';
    return line;
}

static void write_form(struct writer *writer, const char *form)
{
    size_t a = pick(writer, NAMES), b = pick(writer, NAMES);

    buf_adds(&writer->text, form[0] == '#' ? "\n" : gaps[pick(writer, COUNT_OF(gaps))]);
    for (; *form; form++) {
        if (*form == '@')
            buf_addf(&writer->text, "mark_%d_%d_%d", writer->cell, current_line(&writer->text),
                     writer->marks++);
        else if (*form == 'A' || *form == 'B')
            buf_addf(&writer->text, "name%zu", *form == 'A' ? a : b);
        else
            buf_addc(&writer->text, *form);
    }
}

static struct cell_name name_of(int cell)
{
    struct cell_name name;

    snprintf(name.text, sizeof name.text, "cell-%012d", cell % 1000);
    return name;
}

static struct items write_cell(struct writer *writer, int cell, bool with_statements)
{
    writer->cell = cell;
    writer->marks = 0;
    buf_truncate(&writer->text, 0);
    for (size_t count = 1 + pick(writer, 5); count--;) {
        write_form(writer, definitions[pick(writer, COUNT_OF(definitions))]);
        if (with_statements)
            write_form(writer, statements[pick(writer, COUNT_OF(statements))]);
    }
    return split_alone(writer->text.data, name_of(cell));
}

static void remember_earlier_cells(struct writer *writer, struct definitions *known)
{
    for (int cell = 0; cell < CELLS; cell++) {
        struct items items = write_cell(writer, cell, false);
        struct lineup lineup = {.cell = &items};

        order_arrange(&lineup, &known->current);
        definitions_remember(known, &lineup);
        order_release(&lineup);
        items_release(&items);
    }
}

/* Releases the cell. */
static char *composed(struct definitions *known, struct items *cell, bool is_program)
{
    struct lineup lineup = {.cell = cell, .role = ROLE_PROGRAM};
    struct selection selection = {.lineup = &lineup, .circumstances = ""};
    struct set early = {0};

    if (!is_program)
        lineup.role =
            snippet_place(cell, &known->current, &early) ? ROLE_SNIPPET : ROLE_DEFINITIONS;
    order_arrange(&lineup, &known->current);
    selection_choose(&selection);

    char *source = compose(&selection, &(struct additions){0});
    selection_release(&selection);
    order_release(&lineup);
    set_release(&early);
    items_release(cell);
    return source;
}

/* Follows #line as a compiler would. Returns how many marks of `own_cell` there are. */
static int check_marks(const char *source, int own_cell)
{
    struct set seen = {0};
    long line = 1, cell = -1;
    int own = 0;

    for (const char *at = source; *at; at++) {
        char *rest;

        if (text_starts(at, "#line ")) {
            line = strtol(at + strlen("#line "), &rest, 10) - 1;
            cell = text_starts(rest, " \"cell-") ? strtol(rest + strlen(" \"cell-"), NULL, 10) : -1;
        } else if (text_starts(at, "mark_")) {
            char *mark = xstrndup(at, strspn(at, "mark_0123456789"));

            assert_int_equal(strtol(at + strlen("mark_"), &rest, 10), cell);
            assert_int_equal(strtol(rest + 1, NULL, 10), line);
            /* A directive between statements is written both before main and inside it. */
            own += set_add(&seen, mark) && cell == own_cell;
            free(mark);
        }
        line += *at == '\n';
    }
    set_release(&seen);
    return own;
}

TEST(every_line_maps_back_to_its_cell_and_none_is_lost)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct writer writer = {.random = seed};
        struct definitions known = {0};

        remember_earlier_cells(&writer, &known);

        struct items cell = write_cell(&writer, CELLS, true);
        char *source = composed(&known, &cell, false);
        assert_int_equal(check_marks(source, CELLS), writer.marks);
        free(source);
        buf_release(&writer.text);
        definitions_release(&known);
    }
}

/* The code's tokens, less the directives that composing adds and the reopening of namespaces. */
static char *essence(const char *code)
{
    struct tokens tokens = tokens_read(code, strlen(code));
    struct buf text = BUF_INIT;

    for (const struct token *token = tokens.items; token->kind != TOKEN_END; token++)
        if (token->kind != TOKEN_DIRECTIVE || text_starts(token->text, "#define own"))
            buf_addf(&text, "%.*s ", (int)token->length, token->text);
    buf_replace(&text, "namespace space { } ", "");
    tokens_release(&tokens);
    return buf_detach(&text);
}

TEST(program_comes_out_unchanged_below_what_it_borrows)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct writer writer = {.random = seed};
        struct definitions known = {0};

        remember_earlier_cells(&writer, &known);

        struct items cell = write_cell(&writer, CELLS, false);
        items_release(&cell);
        buf_replace(&writer.text, "name", "own");
        buf_adds(&writer.text, "\nint main(int name0) {\n float name1 = 1, *name2 = &name1;\n"
                               " for (int name3 = 0; name3 < name0;) { auto name4 = *name2; }\n}");
        assert_true(split_has_main(writer.text.data));

        struct cursor code = {writer.text.data, 1};
        char *as_written = compose_as_written(code, name_of(CELLS));
        assert_memory_equal(strchr(as_written, '\n') + 1, code.at, writer.text.length);
        assert_int_equal(check_marks(as_written, CELLS), writer.marks);

        cell = split_alone(code.at, name_of(CELLS));
        char *source = composed(&known, &cell, true);
        char *before = essence(code.at), *after = essence(source);
        if (!text_ends(after, before))
            fail_msg("%s\nbecame\n%s", before, after);
        free(after);
        free(before);
        free(source);
        free(as_written);
        buf_release(&writer.text);
        definitions_release(&known);
    }
}

/* Half-typed code must still reach the compiler, which is what explains it. */
TEST(damaged_code_loses_no_line)
{
    for (uint64_t seed = 0; seed < 10 * SEEDS; seed++) {
        struct writer writer = {.random = seed};
        struct items cell = write_cell(&writer, 0, true);

        items_release(&cell);
        for (int damage = 0; damage < 3; damage++) {
            char *byte = &writer.text.data[pick(&writer, writer.text.length)];

            if (strchr("(){}[]<>;,=", *byte))
                *byte = " (){}[]<>;,="[pick(&writer, 12)];
        }

        struct tokens tokens = tokens_read(writer.text.data, writer.text.length);
        cell = split_alone(writer.text.data, name_of(0));

        char *source = composed(&(struct definitions){0}, &cell, false);
        for (const struct token *token = tokens.items; token->kind != TOKEN_END; token++) {
            char *text = token_text(token);

            if (token->kind == TOKEN_NAME && strstr(text, "mark_") && !text_has_word(source, text))
                fail_msg("%s is missing from:\n%s\nwhich came from:\n%s", text, source,
                         writer.text.data);
            free(text);
        }
        free(source);
        tokens_release(&tokens);
        buf_release(&writer.text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_is_recognised),
        cmocka_unit_test(every_line_maps_back_to_its_cell_and_none_is_lost),
        cmocka_unit_test(program_comes_out_unchanged_below_what_it_borrows),
        cmocka_unit_test(damaged_code_loses_no_line),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
