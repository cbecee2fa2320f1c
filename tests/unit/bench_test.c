/* What only a GPU's events show: limits and stalls. And what a sweep makes of a source. */
#include "base/text.h"
#include "report/bench/bench.h"
#include "report/bench/grid.h"
#include "report/bench/limits.h"
#include "report/code/listing.h"
#include "report/profile/stalls.h"
#include "source/cxx/substitution.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define H100                                                                                       \
    "{'name':'H100','arch':90,'multiprocessors':132,'clock':1980000,'memory_clock':2619000,"       \
    "'bus_bits':5120,'fp32_per_fp64':2}"

static json_t *parsed(const char *with_single_quotes)
{
    struct buf text = BUF_INIT;

    buf_adds(&text, with_single_quotes);
    buf_replace(&text, "'", "\"");

    json_t *value = json_loads(text.data, 0, NULL);
    assert_non_null(value);
    buf_release(&text);
    return value;
}

static void assert_shows(const struct view *view, const char *expected)
{
    if (!strstr(buf_text(&view->text), expected))
        fail_msg("no \"%s\" in:\n%s", expected, buf_text(&view->text));
}

static void limits_are_those_of_the_data_sheets(void **state)
{
    json_t *h100 = parsed(H100);
    json_t *t4 = parsed("{'arch':75,'multiprocessors':40,'clock':1590000,'memory_clock':5001000,"
                        "'bus_bits':256,'fp32_per_fp64':32}");

    (void)state;
    assert_int_equal(lround(limits_of(h100).bytes / 1e10), 335);
    assert_int_equal(lround(limits_of(h100).fp32 / 1e12), 67);
    assert_int_equal(lround(limits_of(t4).bytes / 1e9), 320);
    assert_int_equal(lround(limits_of(t4).fp32 / 1e11), 81);
    assert_int_equal(lround(limits_of(t4).fp64 / 1e10), 25);
    json_decref(t4);
    json_decref(h100);
}

static void each_row_is_held_to_its_nearest_limit_and_to_last_time(void **state)
{
    json_t *history = json_object();
    json_t *rows = parsed("[{'name':'copy','clock':'device','median':1000000000,'bytes':1676160000,"
                          "'flops':1000,'gpu':" H100 "},"
                          "{'name':'gemm','clock':'device','median':2000000000,'bytes':1000,'flops'"
                          ":33454080000,'gpu':" H100 "},"
                          "{'name':'dgemm','clock':'device','median':500000000,'flops':33454080000,"
                          "'fp64':true,'gpu':" H100 "}]");
    struct view view = {0};

    (void)state;
    bench_report(rows, history, &view);
    assert_shows(&view, "1,676  0.00100  50% of memory");
    assert_shows(&view, "0.500x  0.000500   16,727  25% of FP32");
    assert_shows(&view, "200% of FP64");
    assert_shows(&view, "dgemm: above the limit");
    assert_shows(&view, "2 × 2619 MHz × 5120 bits = 3,352 GB/s");
    assert_shows(&view, "at 20 FLOP per byte");
    view_release(&view);

    json_object_set_new(json_array_get(rows, 0), "median", json_integer(1500000000));
    bench_report(rows, history, &view);
    assert_shows(&view, "33% of memory       1.50x slower than 1 ms");
    assert_shows(&view, "25% of FP32         same");
    view_release(&view);
    json_decref(rows);
    json_decref(history);
}

static void call_own(void *context, json_t *frame)
{
    (void)context;
    json_object_set_new(frame, "own",
                        json_boolean(text_equal(json_get_text(frame, "file", ""), "k.cu")));
}

static const char *read_source(const void *context, const json_t *frame, struct buf *text)
{
    (void)context, (void)frame;
    buf_adds(text, "  load;\n  // why\n    add;\n");
    return NULL;
}

static void samples_go_to_the_users_line_with_their_main_reason(void **state)
{
    static const char sass[] =
        ".text._Z1kv:\n//## File \"k.cu\", line 1\n/*0000*/ LDG ;\n"
        "//## File \"math.h\", line 9 inlined at \"k.cu\", line 3\n/*0010*/ FADD ;\n"
        "//## File \"k.cu\", line 1\n/*0020*/ EXIT ;\n";
    json_t *listings = parsed("{'c':[]}");
    json_t *events = parsed(
        "[{'event':'profile_stalls','kernel':'_Z1kv','name':'k()','cubin':'c','stalls':"
        "[[0,'selected',100],[16,'long_scoreboard',600]]},"
        "{'event':'profile_stalls','kernel':'gemm','name':'gemm','stalls':[[0,'barrier',3000]]},"
        "{'event':'profile_stalls','kernel':'_Z1kv','name':'k()','cubin':'c','stalls':"
        "[[16,'wait',150],[32,'yet_unknown',150]]}]");
    struct view view = {0};

    (void)state;
    listing_read_sass(sass, call_own, NULL, json_object_get(listings, "c"));
    stalls_report(events, listings, "H100", &(struct excerpt_reader){.read = read_source}, &view);
    assert_shows(&view, "Lines of k on H100: 1,000 samples");
    assert_shows(&view, "k.cu:1    25.0%  load;   something else (60%)\nk.cu:2           // why\n"
                        "k.cu:3    75.0%    add;  waiting for global memory (80%)");
    assert_shows(&view, "In 60% of the samples: waiting for global memory.");
    assert_shows(&view, "75.0%  waiting at a barrier for other warps (100%)");
    view_release(&view);
    json_decref(events);
    json_decref(listings);
}

static void a_value_goes_where_the_name_is_given_one(void **state)
{
    static const struct {
        const char *before, *after;
        bool is_used;
    } cases[] = {
        {"#  define N (1 + \\\n 2)\nN", "#  define N (8)\n\nN", true},
        {"int N=1; N=2; s.N = 3; if (N == 4) N = 5; else N = 6;",
         "int N= 8; N=2; s.N = 3; if (N == 4) N = 5; else N = 6;", true},
        {"using N = a<b, c>; N x;", "using N = 8; N x;", true},
        {"typedef unsigned int N; N x;", "typedef 8 N; N x;", true},
        {"dim3 grid(2), N(4, 4); k(N);", "dim3 grid(2), N = 8; k(N);", true},
        {"#define N 2\n#pragma unroll N", "#define N 8\n#pragma unroll (8)", true},
        {"#define N 1\n#define NN 2 // N", "#define N 8\n#define NN 2 // N", false},
        {"constexpr int M = f(1, 2) << 3, N = g<1, 2>(3),\nK = N;",
         "constexpr int M = f(1, 2) << 3, N = 8,\nK = N;", true},
        {"void f() { static const int N = 1 << 20; N; }", "void f() { static const int N = 8; N; }",
         true},
        {"void f(const int *p, int N = 1);",
         "#define N 8\n#line 1\nvoid f(const int *p, int N = 1);", true},
        {"#line 5 \"c\"\n#include <a>\n#if 0\n#include <b>\n#endif\nN\n#include <c>",
         "#line 5 \"c\"\n#include <a>\n#define N 8\n#line 6\n#if 0\n#include "
         "<b>\n#endif\nN\n#include <c>",
         true},
        {"#include \"own.h\"\n#include <a>",
         "#define N 8\n#line 1\n#include \"own.h\"\n#include <a>", true},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buf source = BUF_INIT;

        buf_adds(&source, cases[i].before);
        assert_int_equal(substitution_apply(&source, "N", "8").may_be_used, cases[i].is_used);
        assert_string_equal(source.data, cases[i].after);
        buf_release(&source);
    }
}

static void values_may_hold_commas_and_shifts(void **state)
{
    struct sweep_grid grid = {0};
    struct error err;

    (void)state;
    assert_true(grid_add_axis(&grid, "A=1<<10, dim3(8,8),k<4,p<2>>,1<<10,", &err));
    assert_true(grid_add_axis(&grid, "B=[x,y]", &err));
    assert_int_equal(grid_size(&grid), 6);

    char *title = grid_title(&grid, 3);
    assert_string_equal(title, "A=dim3(8,8) B=y");
    assert_string_equal(grid_value(&grid, 4, 0), "k<4,p<2>>");
    free(title);
    grid_release(&grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limits_are_those_of_the_data_sheets),
        cmocka_unit_test(each_row_is_held_to_its_nearest_limit_and_to_last_time),
        cmocka_unit_test(samples_go_to_the_users_line_with_their_main_reason),
        cmocka_unit_test(a_value_goes_where_the_name_is_given_one),
        cmocka_unit_test(values_may_hold_commas_and_shifts),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
