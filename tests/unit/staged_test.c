/* Reading nvcc's plan, and taking a prelude off a source. */
#include "unit.h"

#include "base/files.h"
#include "base/text.h"
#include "device/gpu/staged/plan.h"
#include "source/cxx/prelude.h"

static bool recognises(const char *version, const char *old_text, const char *new_text,
                       struct plan *plan)
{
    const char *sources = getenv("srcdir") ? getenv("srcdir") : ".";
    char *path = xasprintf("%s/tests/data/recorded/plan-%s.txt", sources, version);
    struct buf text = BUF_INIT;

    assert_true(file_read(path, &text));
    if (old_text) {
        assert_non_null(strstr(text.data, old_text));
        buf_replace(&text, old_text, new_text);
    }

    bool ok = plan_read(plan, text.data, "/tmp/build");
    buf_release(&text);
    free(path);
    return ok;
}

TEST(plans_of_both_toolkits_move_to_another_folder)
{
    for (int i = 0; i < 2; i++) {
        struct tool tool = {0};
        struct plan plan;

        assert_true(recognises(i ? "13" : "12", NULL, NULL, &plan));
        plan_fill(&plan, STAGE_TRANSLATE_DEVICE, "/elsewhere", &tool);
        assert_true(text_ends(tool.argv.items[0], "/nvvm/bin/cicc"));
        assert_string_equal(*plan_preprocessed(&tool.argv), "/elsewhere/unit.cpp1.ii");
        tool_release(&tool);
        plan_release(&plan);
    }
}

TEST(a_plan_of_another_shape_is_refused)
{
    static const char *const changes[][2] = {
        {"#$ ptxas", "#$ newtool x\n#$ ptxas"},
        {"#$ cudafe++", "#$ rm"},
        {"--gen_module_id_file", ""},
        {"#$ ptxas ", "#$ ptxas $MORE "},
        {"#$ g++", "#$ rm"},
    };

    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        struct plan plan;

        assert_false(recognises("13", changes[i][0], changes[i][1], &plan));
        plan_release(&plan);
    }
}

static void assert_splits(const char *source, const char *prelude, const char *rest)
{
    struct strv own = {(char *[]){"own.h", NULL}, 1};
    struct buf got_prelude = BUF_INIT, got_rest = BUF_INIT;

    assert_true(prelude_split(source, &own, &got_prelude, &got_rest));
    buf_replace(&got_prelude, "__COUNTER__\n", "");
    assert_string_equal(buf_text(&got_prelude), prelude);
    assert_string_equal(buf_text(&got_rest), rest);
    buf_release(&got_prelude);
    buf_release(&got_rest);
}

TEST(a_prelude_ends_at_whatever_could_change_a_header)
{
    assert_splits("#line 2 \"c\"\n// x\n#include <a>\n#include \"b.h\"\nint i;",
                  "#include <a>\n#include \"b.h\"\n", "#line 2 \"c\"\n// x\n\n\nint i;");
    assert_splits("#include <a>\n#define N\n#include <b>\n", "#include <a>\n",
                  "\n#define N\n#include <b>\n");
    assert_splits("#include \"own.h\"\n#include <b>\n", "", "#include \"own.h\"\n#include <b>\n");
    assert_splits("#include <a> /*\n*/\n", "", "#include <a> /*\n*/\n");
    assert_splits("", "", "");
}

TEST(macros_come_back_with_their_origins)
{
    static const char TRACED[] = "# 0 \"<built-in>\"\n#define KEPT 1\n#define GONE 1\n"
                                 "# 1 \"/usr/include/a.h\" 1 3 4\n#define F(x) x\n#undef GONE\n"
                                 "int a;\n# 1 \"b.h\" 1\n#define POPPED 2\n#undef POPPED\n1\n";
    struct buf text = BUF_INIT, macros = BUF_INIT;

    assert_true(prelude_digest(TRACED, "#define KEPT 1\n#define F(x) x\n#define POPPED 1\n", &text,
                               &macros));
    assert_string_equal(text.data, "# 0 \"<built-in>\"\n\n\n# 1 \"/usr/include/a.h\" 1 3 4\n\n\n"
                                   "int a;\n# 1 \"b.h\" 1\n\n\n");
    assert_string_equal(macros.data, "#undef GONE\n# 1 \"prelude\" 3 4\n#define F(x) x\n"
                                     "# 1 \"prelude\"\n#define POPPED 1\n"
                                     "#if __COUNTER__\n#endif\n");
    buf_release(&text);
    buf_release(&macros);
}

TEST(what_may_pop_a_macro_of_the_prelude_is_noticed)
{
    struct buf prelude = BUF_INIT, rest = BUF_INIT;

    assert_false(prelude_is_popped_by("#pragma push_macro(\"A\")\n#pragma pop_macro(\"A\")\n"));
    assert_true(prelude_is_popped_by("#pragma pop_macro(\"A\")\n#pragma push_macro(\"A\")\n"));
    assert_true(prelude_is_popped_by("#pragma push_macro(\"AB\")\n#pragma pop_macro(\"A\")\n"));
    assert_true(prelude_is_popped_by("push_macro(\"A\") pop_macro(\"A\") pop_macro(\"A\")"));
    assert_false(prelude_split("#include <a>\n_Pragma(\"pop_macro(\\\"A\\\")\")", &STRV_INIT,
                               &prelude, &rest));
    buf_release(&prelude);
    buf_release(&rest);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plans_of_both_toolkits_move_to_another_folder),
        cmocka_unit_test(a_plan_of_another_shape_is_refused),
        cmocka_unit_test(a_prelude_ends_at_whatever_could_change_a_header),
        cmocka_unit_test(macros_come_back_with_their_origins),
        cmocka_unit_test(what_may_pop_a_macro_of_the_prelude_is_noticed),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
