/* Spellings of archs, and which GPU runs which, for GPUs that no test machine has. */
#include "toolchain/arch.h"
#include "unit.h"

static char *names[] = {"sm_75", "sm_80", "sm_86", "sm_90", "sm_90a", "sm_100", "sm_100f", NULL};
static const struct strv supported = {names, COUNT_OF(names) - 1};

static void assert_resolves(int gpu, const char *typed, const char *expected, size_t note_count)
{
    struct strv notes = STRV_INIT;
    struct error err;
    char *name = arch_resolve(&(struct arch_context){&supported, gpu, NULL}, typed, &notes, &err);

    assert_string_equal(name ? name : "refused", expected);
    assert_int_equal(notes.count, note_count);
    strv_release(&notes);
    free(name);
}

TEST(spellings)
{
    static const char *const of_sm_90[] = {"sm_90", "90", "9.0", "SM_90", "sm90", "sm-90"};
    static const char *const refused[] = {"sm_",    "sm_9",  "9", "sm_80a",
                                          "sm_90x", "sm_36", "",  "-90"};

    for (size_t i = 0; i < COUNT_OF(of_sm_90); i++)
        assert_resolves(0, of_sm_90[i], "sm_90", 0);
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_resolves(0, refused[i], "refused", 0);
    assert_resolves(0, "Compute_90A", "compute_90a", 0);
}

TEST(default_follows_the_gpu)
{
    assert_resolves(0, NULL, "sm_75", 0);
    assert_resolves(86, "native", "sm_86", 0);
    assert_resolves(89, NULL, "sm_86", 0);
    assert_resolves(120, NULL, "compute_100", 0);
    assert_resolves(86, "sm_37", "sm_86", 1);
    assert_resolves(86, "compute_60", "compute_86", 1);
    /* Retired since, but newer than this toolkit. */
    assert_resolves(86, "sm_101", "refused", 0);
}

TEST(what_a_gpu_can_run)
{
    static const struct {
        const char *flags;
        int gpu;
        bool driver_takes_ptx, runs;
    } cases[] = {
        {"-arch=sm_80", 86, false, true},
        {"-arch=sm_80", 90, true, true},
        {"-arch=sm_80", 90, false, false},
        {"-arch=sm_90", 86, true, false},
        {"-arch=sm_90a", 100, true, false},
        {"-arch=sm_100f", 103, true, true},
        {"-arch=sm_100f", 120, true, false},
        {"-arch=all", 90, false, true},
        {"-arch=compute_80 -code=sm_80", 90, true, false},
        {"-gencode arch=compute_80,code=sm_80", 90, true, false},
        {"-gencode code=[sm_80,compute_80],arch=compute_80", 90, true, true},
        {"-gencode arch=compute_35,code=sm_35 -gencode arch=compute_100,code=sm_100", 90, true,
         true},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct arch_context context = {&supported, cases[i].gpu, NULL};
        struct strv words = STRV_INIT, notes = STRV_INIT;
        struct flags flags = {0};
        struct error err;

        strv_split(&words, cases[i].flags, " ");
        assert_true(flags_parse(&flags, &words, &err));
        assert_true(arch_resolve_flags(&context, &flags, &notes, &err));
        if (arch_runs(&context, &flags, cases[i].driver_takes_ptx, &err) != cases[i].runs)
            fail_msg("%s on sm_%d", cases[i].flags, cases[i].gpu);
        flags_release(&flags);
        strv_release(&notes);
        strv_release(&words);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings),
        cmocka_unit_test(default_follows_the_gpu),
        cmocka_unit_test(what_a_gpu_can_run),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
