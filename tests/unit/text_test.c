/* Bytes, words and magic lines. */
#include "base/utf8.h"
#include "source/cell/shell_script.h"
#include "source/cell/steps.h"
#include "source/cell/words.h"
#include "source/cxx/lexer.h"
#include "toolchain/flags.h"
#include "unit.h"

#define BAD "\xEF\xBF\xBD"

static void assert_joined(struct strv *list, const char *expected)
{
    struct buf joined = BUF_INIT;

    strv_join(list, "|", &joined);
    assert_string_equal(buf_text(&joined), expected);
    buf_release(&joined);
    strv_release(list);
}

TEST(repair_replaces_each_bad_byte_and_keeps_the_rest)
{
    static const char *const cases[][2] = {
        {"a\xE2\x82\xAC\xF0\x9F\x98\x80", "a\xE2\x82\xAC\xF0\x9F\x98\x80"},
        {"\xC0\x80", BAD BAD},
        {"\xE0\x80\x80", BAD BAD BAD},
        {"\xED\xA0\x80", BAD BAD BAD},
        {"\xF4\x90\x80\x80", BAD BAD BAD BAD},
        {"\xE2\x82z", BAD BAD "z"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buf repaired = BUF_INIT;

        utf8_repair(&repaired, cases[i][0], strlen(cases[i][0]));
        assert_string_equal(repaired.data, cases[i][1]);
        buf_release(&repaired);
    }
}

TEST(only_the_start_of_a_character_is_an_incomplete_tail)
{
    assert_int_equal(utf8_incomplete_tail("a\xF0\x9F\x98", 4), 3);
    assert_int_equal(utf8_incomplete_tail("a\xE2\x82\xAC", 4), 0);
    assert_int_equal(utf8_incomplete_tail("a\x82", 2), 0);
    assert_int_equal(utf8_incomplete_tail("", 0), 0);
}

TEST(words_split_as_in_a_shell)
{
    static const char *const cases[][2] = {
        {" a  'b c'd \"e\\\"f\" g\\ h ''", "a|b cd|e\"f|g h|"},
        {"$SET ${SET}x '$SET' $UNSET_HERE $", "v w|v wx|$SET|$UNSET_HERE|$"},
        {"a#b c # comment", "a#b|c"},
        {"-I/a//b // comment", "-I/a//b"},
    };
    struct error err;

    setenv("SET", "v w", 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct strv words = STRV_INIT, again = STRV_INIT;
        struct buf quoted = BUF_INIT;

        assert_true(words_split(cases[i][0], &words, &err));
        words_join(&quoted, &words);
        assert_true(words_split(quoted.data, &again, &err));
        assert_joined(&words, cases[i][1]);
        assert_joined(&again, cases[i][1]);
        buf_release(&quoted);
    }
}

TEST(every_spelling_of_a_flag_means_the_same)
{
    struct strv words = STRV_INIT, normal = STRV_INIT;
    struct flags flags = {0};
    struct error err;

    strv_split(&words,
               "-O1 --optimize 3 -lm -l dl --library=z -lineinfo -DA=1 -D B -std c++17 "
               "-Xcompiler -fPIC a.cu --novel",
               " ");
    assert_true(flags_parse(&flags, &words, &err));
    flags_to_words(&flags, &normal);
    assert_joined(&normal, "-O=3|-l=m|-l=dl|-l=z|-lineinfo|-D=A=1|-D=B|-std=c++17|"
                           "-Xcompiler=-fPIC|a.cu|--novel");
    assert_int_equal(flags.items[flags.count - 1].kind, FLAG_UNKNOWN);
    flags_release(&flags);
    strv_release(&words);
}

TEST(lexer_is_not_fooled_by_literals_and_comments)
{
    static const char text[] = "a/*\n*/1'000.e+3f R\"x()\")x\" '\\'' // \\\n hidden\n"
                               "  # define X \"/*\" \\\n y\nk<<<u8\"s\"->";
    struct tokens tokens = tokens_read(text, strlen(text));
    struct strv texts = STRV_INIT;

    for (size_t i = 0; i < tokens.count; i++)
        strv_take(&texts, token_text(&tokens.items[i]));
    assert_joined(&texts,
                  "a|1'000.e+3f|R\"x()\")x\"|'\\''|# define X \"/*\" \\\n y|k|<|<|<|u8\"s\"|->");
    assert_int_equal(tokens.items[5].line, 6);
    assert_false(tokens.unfinished);
    tokens_release(&tokens);
}

TEST(steps_end_where_code_begins)
{
    static const struct {
        const char *text;
        int steps, code_line;
    } cases[] = {
        {"# include the data\n!ls\n#include <x>\n", 1, 3},
        {"%%cu\n# a remark\n# define N 4\nint a[N];", 1, 3},
        {"cd dir\npip install x\ncd = 1;", 2, 3},
        {"/* a */ int x;\n%arch", 0, 1},
        {"what?\nx ? y : z", 1, 2},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct cursor cursor = {cases[i].text, 1};
        struct step step;
        int steps = 0;

        for (; (step = steps_next(&cursor)).kind > STEP_CODE; steps++)
            step_release(&step);
        assert_int_equal(step.kind, STEP_CODE);
        assert_int_equal(steps, cases[i].steps);
        assert_int_equal(cursor.line, cases[i].code_line);
    }
}

TEST(content_is_redirected_under_any_quoting)
{
    char *script =
        shell_script_redirect_content("a /content \"/content/b\" '/content' -I/content", "C");

    assert_string_equal(script, "a \"${C}\" \"${C}/b\" ''\"${C}\"'' -I\"${C}\"");
    assert_null(shell_script_redirect_content("ls /contents ./content http://a/content", "C"));
    free(script);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repair_replaces_each_bad_byte_and_keeps_the_rest),
        cmocka_unit_test(only_the_start_of_a_character_is_an_incomplete_tail),
        cmocka_unit_test(words_split_as_in_a_shell),
        cmocka_unit_test(every_spelling_of_a_flag_means_the_same),
        cmocka_unit_test(lexer_is_not_fooled_by_literals_and_comments),
        cmocka_unit_test(steps_end_where_code_begins),
        cmocka_unit_test(content_is_redirected_under_any_quoting),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
