/* What the text around a line is taken to show. */
#include "source/cxx/lines.h"

#include "unit.h"

static struct syntax read_text(const char *text)
{
    return syntax_of(tokens_read(text, strlen(text)));
}

TEST(only_a_result_that_nothing_can_read_is_ignored)
{
    static const struct {
        const char *text;
        int line;
        bool is_ignored;
    } cases[] = {
        {"f(1);", 1, true},
        {"%%cu --check\nf(1);", 2, true},
        {"#include <a>\nf_v2(1,\n2);", 3, true},
        {"if (a) f(1); else g();", 1, true},
        {"for (;;) { f(1); }", 1, true},
        {"int s = f(1);", 1, true},
        {"int s;\ns = f(1);\ns = g();", 2, true},
        {"#include <stdio.h>\nint h = f(1);", 2, true},
        {"#define sum 1\nint s = f(1);", 2, true},
        {"int s = f(1); return s;", 1, false},
        {"#define TEST if (s) exit(1)\ns = f(1); TEST;", 2, false},
        {"while (s == 0)\ns = f(1);", 2, false},
        {"*s = f(1);", 1, false},
        {"r.s = f(1);", 1, false},
        {"(void)f(1);", 1, false},
        {"return\nf(1);", 2, false},
        {"CHECK(\nf(1));", 2, false},
        {"f(1); CHECK(f(2));", 1, false},
        {"f(1)", 1, false},
        {"f(1);\nCALL(1);", 2, false},
        {"f(", 1, false},
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct syntax syntax = read_text(cases[i].text);

        if (lines_ignore_result(&syntax, cases[i].line, "f") != cases[i].is_ignored)
            fail_msg("%s", cases[i].text);
        syntax_release(&syntax);
    }
}

TEST(an_array_is_named_unless_another_could_be_meant)
{
    struct syntax syntax = read_text("int a[4], b[4], *p;\n"
                                     "p[i] = a[i];\n"
                                     "a[i] = b[i];\n"
                                     "p[i] = 0;");

    assert_true(token_is(lines_find_array(&syntax, 2, 0), "a"));
    assert_true(token_is(lines_find_array(&syntax, 3, 4), "a"));
    assert_true(token_is(lines_find_array(&syntax, 3, 11), "b"));
    assert_null(lines_find_array(&syntax, 3, 0));
    assert_null(lines_find_array(&syntax, 4, 4));
    syntax_release(&syntax);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_result_that_nothing_can_read_is_ignored),
        cmocka_unit_test(an_array_is_named_unless_another_could_be_meant),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
