/* Flags in each place that they come from: a line, a file, the environment and a comment. */
#include "unit.h"

#include "base/files.h"
#include "device/target.h"
#include "notebook/state/comment_flags.h"

#include <unistd.h>

/* Takes over `flags`. An unknown word is marked with a ?, and an input with a <. */
static void assert_flags(struct flags *flags, const char *expected)
{
    struct buf text = BUF_INIT;

    for (size_t i = 0; i < flags->count; i++) {
        struct strv word = STRV_INIT;
        enum flag_kind kind = flags->items[i].kind;

        flags_to_words(&(struct flags){&flags->items[i], 1}, &word);
        buf_addf(&text, "%s%s%s", i ? "|" : "",
                 kind == FLAG_UNKNOWN ? "?"
                 : kind == FLAG_INPUT ? "<"
                                      : "",
                 word.items[0]);
        strv_release(&word);
    }
    assert_string_equal(buf_text(&text), expected);
    buf_release(&text);
    flags_release(flags);
}

static bool parse(const char *line, struct flags *flags, struct error *err)
{
    struct strv words = STRV_INIT;

    strv_split(&words, line, " ");
    bool ok = flags_parse(flags, &words, err);
    strv_release(&words);
    return ok;
}

/* `expected` is the flags, or part of the error. */
static void assert_parses(const char *line, const char *expected)
{
    struct flags flags = {0};
    struct error err;

    if (parse(line, &flags, &err))
        assert_flags(&flags, expected);
    else if (!strstr(err.message, expected))
        fail_msg("%s: %s", line, err.message);
    flags_release(&flags);
}

TEST(spellings)
{
    for (const char *const *line =
             (const char *const[]){"-t2", "-t 2", "-t=2", "--threads=2", "--threads 2", NULL};
         *line; line++)
        assert_parses(*line, "-t=2");
    assert_parses("-timeit --threads2 -time f", "?-timeit|?--threads2|-time=f");
    assert_parses("--sanitize memcheck v.cu", "-sanitize=memcheck|<v.cu");
    assert_parses("--host-relocatable-link --version-ident true", "-r|-dQ=true");
    assert_parses("-lm,dl -Xcompiler= -DA=1,B --no-align-double",
                  "-l=m,dl|-D=A=1,B|--no-align-double");
    assert_parses("-t", "-t needs a value.");
}

static void write_text(const char *path, const char *text)
{
    assert_true(file_write(path, text, strlen(text)));
}

TEST(an_options_file_stands_for_its_flags)
{
    char folder[] = "/tmp/flags-test-XXXXXX", *before = getcwd(NULL, 0);

    assert_int_equal(chdir(mkdtemp(folder)), 0);
    write_text("a", "-I\"x y\"\n\t-DA=b\\ c -DQ='q' -O1 -optf b\r\n");
    write_text("b", "more.cu");
    write_text("c", "-DS=\\\"s\\\" -DL=1\\\\,2");
    write_text("self", "-optf self,self");
    assert_parses("-O3 --options-file a,c -g",
                  "-I=x y|-D=A=b c|-D=Q='q'|-O=1|<more.cu|-D=S=s|-D=L=1\\,2|-g");
    assert_parses("-optf absent", "options file absent: No such file");
    assert_parses("-optf self", "Does self name itself?");
    assert_int_equal(chdir(before), 0);
    folder_remove(folder);
    free(before);
}

TEST(the_environment_goes_around_the_line_and_before_our_default)
{
    static const struct {
        const char *prepend, *preferred, *line, *append, *expected;
    } cases[] = {
        {"", NULL, "", "", "-ccbin=cxx|-arch=sm_75"},
        {"-arch=sm_80", NULL, "", "", "-arch=sm_80|-ccbin=cxx"},
        {"-arch=sm_80", "sm_86", "", "", "-arch=sm_86|-ccbin=cxx"},
        {"-arch=sm_80", NULL, "-arch=sm_86", "", "-arch=sm_86|-ccbin=cxx"},
        {"", "sm_80", "-arch=sm_86", "-arch 90", "-arch=sm_90|-ccbin=cxx"},
        {"-gencode arch=compute_80,code=sm_80 -ccbin=own", NULL, "", "",
         "-gencode=arch=compute_80,code=sm_80|-ccbin=own"},
        {"-DA -O1", NULL, "x.cu -DB -O2", "-DS=\"x y\"\t-I \"a b\"",
         "<x.cu|-D=A|-D=B|-O=2|-D=S=\"x y\"|-I=a b|-ccbin=cxx|-arch=sm_75"},
        {"", NULL, "", "-O", "In NVCC_APPEND_FLAGS: -O needs a value."},
        {"--nonsense", NULL, "", "", "In NVCC_PREPEND_FLAGS: Unknown option --nonsense."},
    };
    struct machine machine = {0};

    arch_list_current(&machine.toolkit.archs);
    setenv("NVCC_CCBIN", "cxx", 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct target target = {.machine = &machine,
                                .archs = {&machine.toolkit.archs, 0, cases[i].preferred}};
        struct flags flags = {0};
        struct strv notes = STRV_INIT;
        struct error err;

        setenv("NVCC_PREPEND_FLAGS", cases[i].prepend, 1);
        setenv("NVCC_APPEND_FLAGS", cases[i].append, 1);
        assert_true(parse(cases[i].line, &flags, &err));
        if (target_complete_flags(&target, &flags, &notes, &err))
            assert_flags(&flags, cases[i].expected);
        else
            assert_string_equal(err.message, cases[i].expected);
        flags_release(&flags);
    }
    machine_release(&machine);
}

TEST(comments_give_gccs_flags_in_nvccs_terms)
{
    static const struct {
        const char *code, *line, *expected, *left_out;
    } cases[] = {
        {"//%cflags:-DA -I .\nint i;\n  //% ldflags : -L. -lm", "", "-D=A|-I=.|-L=.|-l=m", NULL},
        {"#include <a>\n//%cflags: -fopenmp -Wall -pthread -Os -Wl,-z,now -std=gnu++1z\n", "",
         "-Xcompiler=-fopenmp|-Xcompiler=-Wall|-Xcompiler=-pthread|-Xcompiler=-Os|-Xlinker=-z,now|"
         "-std=c++17",
         NULL},
        {"//%cflags: -O1 -gencode arch=compute_80,code=sm_80", "-O2 -arch=sm_90",
         "-O=2|-arch=sm_90", NULL},
        {"//%cflags: -std=c11 -Werror -g -o out -pedantic absent.c -DX=`y` -I", "", "-g",
         ": -std=c11 -Werror -o out -pedantic absent.c -DX=`y` -I"},
        {"//%cflags: -DA \"open", "", "", ": -DA \"open"},
        {"/*\n//%cflags:-DA\n*/ R\"(\n//%cflags:-DB\n)\"; //%cflags:-DC\n// %cflags:-DD\n"
         "//%cflags -DE\n//%args: -DF",
         "", "", NULL},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct flags own = {0}, merged = {0};
        struct strv notes = STRV_INIT;
        struct error err;

        assert_true(parse(cases[i].line, &own, &err));
        comment_flags_merge(cases[i].code, &own, &merged, &notes);
        assert_flags(&merged, cases[i].expected);
        assert_int_equal(notes.count, cases[i].left_out != NULL);
        if (notes.count)
            assert_string_equal(strrchr(notes.items[0], ':'), cases[i].left_out);
        strv_release(&notes);
        flags_release(&own);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings),
        cmocka_unit_test(an_options_file_stands_for_its_flags),
        cmocka_unit_test(the_environment_goes_around_the_line_and_before_our_default),
        cmocka_unit_test(comments_give_gccs_flags_in_nvccs_terms),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
