/* Holds what we know of nvcc to the nvcc that is installed: its options, archs and macros. */
#include "unit.h"

#include "device/cpu/nvcc_macros.h"
#include "report/occupancy.h"
#include "runtime/common/arch_table.h"
#include "toolchain/arch.h"
#include "toolchain/toolkit_search.h"

/* Its output, to be freed. Skips the test if there is no nvcc. */
static char *ask_nvcc(const char *arguments)
{
    struct tool tool = {0};
    struct buf why_not = BUF_INIT;
    char *nvcc = toolkit_search(&why_not);

    buf_release(&why_not);
    if (!nvcc)
        skip();

    struct loop *loop = loop_new();
    strv_take(&tool.argv, nvcc);
    strv_split(&tool.argv, arguments, " ");
    tool_run(loop, &tool);

    char *output = xstrdup(buf_text(&tool.output));
    tool_release(&tool);
    loop_free(loop);
    return output;
}

static struct flags parsed(const char *line)
{
    struct strv words = STRV_INIT;
    struct flags flags = {0};
    struct error err;

    strv_split(&words, line, " ");
    if (!flags_parse(&flags, &words, &err))
        fail_msg("%s: %s", line, err.message);
    strv_release(&words);
    return flags;
}

/* Its help shows no value for a few that take one. */
static bool nvcc_wants_value(const char *option)
{
    char *output = ask_nvcc(option);
    bool wants = strstr(output, "argument expected after") != NULL;

    free(output);
    return wants;
}

static void assert_known(const char *spelling, const char *brief, bool shows_value)
{
    char *line = xasprintf("%s word", spelling);
    struct flags flags = parsed(line);
    struct strv words = STRV_INIT;
    bool takes_value = flags.count == 1;

    if (flags.items[0].kind != FLAG_OPTION)
        fail_msg("%s is not in the table", spelling);
    if (takes_value != shows_value && takes_value != nvcc_wants_value(spelling))
        fail_msg("%s %s a value", spelling, takes_value ? "does not take" : "takes");
    flags_to_words(&flags, &words);
    words.items[0][strcspn(words.items[0], "=")] = '\0';
    assert_string_equal(words.items[0], brief);
    strv_release(&words);
    flags_release(&flags);
    free(line);
}

/* entry = "--" long-name [ value ] "(-" short-name ")" */
TEST(every_option_in_the_help_is_known_by_both_names)
{
    char *help = ask_nvcc("--help");
    struct strv lines = STRV_INIT;
    size_t count = 0;

    strv_split(&lines, help, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        struct strv words = STRV_INIT;

        if (!text_starts(lines.items[i], "--") || strstr(lines.items[i], "--options-file"))
            continue;
        strv_split(&words, lines.items[i], " ()");
        assert_known(words.items[0], words.items[words.count - 1], words.count > 2);
        assert_known(words.items[words.count - 1], words.items[words.count - 1], words.count > 2);
        strv_release(&words);
        count++;
    }
    assert_true(count > 100);
    strv_release(&lines);
    free(help);
}

TEST(every_arch_is_in_the_table_with_its_variants)
{
    char *codes = ask_nvcc("--list-gpu-code"), *help = ask_nvcc("--help");
    struct strv names = STRV_INIT;

    strv_split(&names, codes, "\n");
    assert_true(strv_contains(&names, "sm_90"));
    for (size_t i = 0; i < names.count; i++) {
        int number = arch_number(names.items[i]);

        if (occupancy_of(number, 256, 32, 0).share <= 0)
            fail_msg("%s has no limits", names.items[i]);
        for (const char *variant = "af"; *variant; variant++) {
            char *quoted = xasprintf("'%s%c'", names.items[i], *variant);

            if (strstr(help, quoted) && !strchr(jc_arch_find(number)->variants, *variant))
                fail_msg("%s is missing", quoted);
            free(quoted);
        }
    }
    strv_release(&names);
    free(help);
    free(codes);
}

/* The CPU device, and a machine with no toolkit, go by that release. */
static void skip_unless_13_0(void)
{
    char *version = ask_nvcc("--version");
    bool is_13_0 = strstr(version, "release 13.0") != NULL;

    free(version);
    if (!is_13_0)
        skip();
}

TEST(the_current_archs_are_those_of_cuda_13)
{
    skip_unless_13_0();

    char *help = ask_nvcc("--help");
    struct strv current = STRV_INIT;

    arch_list_current(&current);
    for (size_t i = 0; i < JC_ARCH_COUNT; i++) {
        for (const char *const *variant = (const char *const[]){"", "a", "f", NULL}; *variant;
             variant++) {
            char *name = xasprintf("sm_%d%s", jc_archs[i].number, *variant);
            char *quoted = xasprintf("'%s'", name);

            if (strv_contains(&current, name) != (strstr(help, quoted) != NULL))
                fail_msg("%s", name);
            free(quoted);
            free(name);
        }
    }
    strv_release(&current);
    free(help);
}

/* Sorted, and without those that the CPU device has reason to differ in. */
static char *macros_among(const struct strv *words)
{
    struct strv macros = STRV_INIT;
    struct buf text = BUF_INIT;

    for (size_t i = 0; i < words->count; i++)
        if (text_starts(words->items[i], "-D") && !strstr(words->items[i], "VER_BUILD") &&
            !strstr(words->items[i], "ATOMIC_BUILTINS") && !strstr(words->items[i], "__NV_LEGACY"))
            strv_push_unique(&macros, words->items[i]);
    strv_sort(&macros);
    strv_join(&macros, " ", &text);
    strv_release(&macros);
    return buf_detach(&text);
}

/* Compares with the command that preprocesses for the host, or for that arch. */
static void assert_same_macros(const char *plan, const struct build_spec *spec, enum cpu_pass pass)
{
    struct strv lines = STRV_INIT, theirs = STRV_INIT, ours = STRV_INIT;
    char *mark =
        pass == CPU_PASS_HOST ? xstrdup(".cpp4.ii") : xasprintf("-D__CUDA_ARCH__=%d0 ", spec->arch);

    strv_split(&lines, plan, "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (strstr(lines.items[i], " -E ") && strstr(lines.items[i], mark))
            strv_split(&theirs, lines.items[i], " ");
    nvcc_macros_cuda(spec, pass, &ours);

    char *expected = macros_among(&theirs), *got = macros_among(&ours);
    assert_string_equal(got, expected);
    free(got);
    free(expected);
    free(mark);
    strv_release(&ours);
    strv_release(&theirs);
    strv_release(&lines);
}

TEST(the_cpu_device_defines_the_macros_that_nvcc_does)
{
    static const struct {
        const char *flags;
        int arch;
    } cases[] = {
        {"-arch=sm_75 --use_fast_math -g -lineinfo --default-stream legacy -rdc=false", 75},
        {"-arch=sm_80 --extended-lambda -G -rdc=true", 80},
        {"-arch=sm_90a --expt-extended-lambda -G -dopt=on -ewp", 90},
        {"-arch=sm_100f --expt-relaxed-constexpr --default-stream per-thread", 100},
        {"-arch=sm_86 -dlto", 86},
        {"-gencode arch=compute_100,code=sm_100 -gencode code=sm_80,arch=compute_80", 100},
        {"-arch=all-major", 75},
        {"-arch=all", 75},
    };

    skip_unless_13_0();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct build_spec spec = {.flags = parsed(cases[i].flags), .arch = cases[i].arch};
        char *arguments = xasprintf("--dryrun -c unit.cu %s", cases[i].flags);
        char *plan = ask_nvcc(arguments);

        assert_same_macros(plan, &spec, CPU_PASS_HOST);
        assert_same_macros(plan, &spec, CPU_PASS_DEVICE);
        free(plan);
        free(arguments);
        flags_release(&spec.flags);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_option_in_the_help_is_known_by_both_names),
        cmocka_unit_test(every_arch_is_in_the_table_with_its_variants),
        cmocka_unit_test(the_current_archs_are_those_of_cuda_13),
        cmocka_unit_test(the_cpu_device_defines_the_macros_that_nvcc_does),
    };

    unsetenv("NVCC_PREPEND_FLAGS");
    unsetenv("NVCC_APPEND_FLAGS");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
