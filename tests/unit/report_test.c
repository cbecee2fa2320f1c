/* The parsers of NVIDIA's tools' output, on what they were recorded to write. */
#include "base/files.h"
#include "base/text.h"
#include "report/code/listing.h"
#include "report/code/resources.h"
#include "report/failure/check.h"
#include "report/failure/sanitizer_frame.h"
#include "report/failure/sanitizer_log.h"
#include "report/layout/kernel_name.h"
#include "report/layout/quantity.h"
#include "report/occupancy.h"
#include "report/profile/profile_table.h"
#include "report/profile/timing.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define CELL "cell-0123456789ab"

static struct buf recorded(const char *name)
{
    /* make check says where the sources are. */
    char *path =
        xasprintf("%s/tests/data/recorded/%s", getenv("srcdir") ? getenv("srcdir") : ".", name);
    struct buf text = BUF_INIT;

    assert_true(file_read(path, &text));
    free(path);
    return text;
}

static void annotate(void *context, json_t *frame)
{
    bool is_own = text_ends(json_get_text(frame, "file", ""), CELL);

    (void)context;
    json_object_set_new(frame, "own", json_boolean(is_own));
    if (is_own)
        json_object_set_new(frame, "file", json_string("In"));
}

/* Each piece of `expected`, which "..." separates, must come after the one before. */
static void assert_says(const struct buf *text, const char *expected)
{
    const char *at = buf_text(text);

    while (*expected) {
        const char *gap = strstr(expected, "...");
        size_t length = gap ? (size_t)(gap - expected) : strlen(expected);
        const char *found = memmem(at, strlen(at), expected, length);

        if (!found) {
            fail_msg("\"%.*s\" is missing from:\n%s", (int)length, expected, buf_text(text));
            return;
        }
        at = found + length;
        expected += length + (gap ? 3 : 0);
    }
}

static struct sanitizer_log read_log(const char *name)
{
    struct buf text = recorded(name);
    struct sanitizer_log log = sanitizer_log_read(text.data, annotate, NULL);

    buf_release(&text);
    return log;
}

static void sanitizer_findings_read_as_the_cpu_devices(void **state)
{
    static const char *const cases[][2] = {
        {"sanitizer-global_oob.log",
         "In:8: out-of-bounds write in global memory\n...thread (232,0,0) of block (3,0,0) in "
         "kernel add wrote 4 bytes at offset 4000 of the 4000 bytes"},
        {"sanitizer-shared_oob.log", "In:10: out-of-bounds read in shared memory...(127,0,0)"},
        {"sanitizer-missing_sync.log", "In:9: race in shared memory (1024 times)...reverse...In:8"},
        {"sanitizer-races.log", "In:6: race in shared memory (992 times)...In:3: race"},
        {"sanitizer-host_pointer.log",
         "In:7: read far from any...host pointer...(2 times)...launched at In:16"},
        {"sanitizer-init.log", "In:1: read of uninit...(2 times)...In:6: read of un...cudaMemcpy"},
        {"sanitizer-sync.log", "In:1: a warp function's mask...In:2: threads of one block wait"},
        {"sanitizer-many.log",
         "In:3: out-of-bounds write in global memory (4 times)...before<int>...offset -16 of"
         "...In:4: out-of-bounds read...In:5: misaligned...In:2: out-of-bounds...kernel nested"
         "...In:7: atomic through a null pointer...In:8: out-of-bounds read in local...In:9: "
         "invalid free"},
        {"sanitizer-12.1-race.log", "In:9: race in shared memory (1024 times)...reverse()...In:8"},
        {"sanitizer-12.1-many.log",
         "In:3: out-of-bounds write...kernel before<int> wrote...In:2: out-of-"
         "...kernel nested wrote...In:7: atomic through a null pointer"},
        {"sanitizer-12.6-many.log",
         "In:3: out-of-bounds write...kernel before<int> wrote...In:2: out-of-"
         "...kernel nested wrote...In:7: atomic through a null pointer...launched at In:17"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct sanitizer_log log = read_log(cases[i][0]);
        struct buf report = BUF_INIT;

        check_report(log.findings, &report, NULL);
        assert_says(&report, cases[i][1]);
        assert_null(log.problem);
        assert_true(log.total < 0 || log.total == (long long)log.printed);
        buf_release(&report);
        sanitizer_log_release(&log);
    }
}

static void frames_are_read_in_each_form(void **state)
{
    static const char *const cases[][2] = {
        {"0x1f20 in /a/b.cu:249:ns::k(int *)", "ns::k /a/b.cu 249"},
        {"0x10 in /made in x/b.cu:2:k(int (&) [4]) [1,024 hazards]", "k /made in x/b.cu 2"},
        {"0x10 in ns::k(int *)", "ns::k - 0"},
        {"/made in x/b.cu:6:main [0x70]", "main /made in x/b.cu 6"},
        {"b.cu:6:main [0x70]", "main b.cu 6"},
        {"k(int *)+0x70 in /a:1:/b [2].cu:6", "k /a:1:/b [2].cu 6"},
        {" main in b.cu:19 [0x8e18] in program", "main b.cu 19"},
        {" main [0x8e18] in program:1", "main - 0"},
        {"f<auto:1::type>() [0x10]", "f<auto:1::type> - 0"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *frame = sanitizer_frame_read(cases[i][0]);
        char *read =
            xasprintf("%s %s %lld", json_get_text(frame, "function", ""),
                      json_get_text(frame, "file", "-"), json_get_integer(frame, "line", 0));

        assert_string_equal(read, cases[i][1]);
        free(read);
        json_decref(frame);
    }
}

static void a_launch_has_its_own_line_or_none_until_its_stack_is_resolved(void **state)
{
    struct sanitizer_log old = read_log("sanitizer-12.1-many.log"),
                         newer = read_log("sanitizer-12.6-many.log");
    const json_t *launch = json_object_get(json_array_get(old.findings, 0), "launch");
    char *stack = json_dumps(json_object_get(launch, "stack"), JSON_COMPACT);

    (void)state;
    assert_non_null(strstr(stack, "[\"/x/./many\",44231]")); /* main's 0xacc8, less one */
    assert_null(place_of(launch));
    launch = json_object_get(json_array_get(newer.findings, 0), "launch");
    assert_int_equal(json_get_integer(place_of(launch), "line", 0), 13);
    free(stack);
    sanitizer_log_release(&newer);
    sanitizer_log_release(&old);
}

static void sanitizers_own_remarks_are_no_findings(void **state)
{
    struct sanitizer_log crash = read_log("sanitizer-crash.log");
    struct sanitizer_log none = read_log("sanitizer-none.log");
    struct sanitizer_log refusal =
        sanitizer_log_read("========= Error: Device not supported\n", annotate, NULL);
    struct sanitizer_log chatter =
        sanitizer_log_read("========= Tracking kernels requires...\n", annotate, NULL);
    struct sanitizer_log unknown =
        sanitizer_log_read("========= New\n========= ERROR SUMMARY: 1 error\n", annotate, NULL);

    (void)state;
    assert_true(!chatter.problem && !json_array_size(chatter.findings));
    assert_non_null(unknown.problem);
    sanitizer_log_release(&unknown);
    sanitizer_log_release(&chatter);
    assert_true(crash.program_died && !crash.problem && !json_array_size(crash.findings));
    assert_true(none.never_used_cuda && !none.problem && !json_array_size(none.findings));
    assert_string_equal(refusal.problem, "Device not supported");
    sanitizer_log_release(&refusal);
    sanitizer_log_release(&none);
    sanitizer_log_release(&crash);
}

/* A program that is stopped leaves its log cut anywhere. */
static void a_log_may_end_at_any_byte(void **state)
{
    static const char *const names[] = {"sanitizer-init.log", "sanitizer-missing_sync.log",
                                        "sanitizer-global_oob.log"};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct buf text = recorded(names[i]);

        for (; text.length; buf_truncate(&text, text.length - 1)) {
            struct sanitizer_log log = sanitizer_log_read(text.data, annotate, NULL);
            struct buf report = BUF_INIT;

            check_report(log.findings, &report, NULL);
            assert_int_equal(report.length > 0, json_array_size(log.findings) > 0);
            buf_release(&report);
            sanitizer_log_release(&log);
        }
        buf_release(&text);
    }
}

static json_t *read_events(const char *name)
{
    struct buf text = recorded(name);
    struct strv lines = STRV_INIT;
    json_t *events = json_array();

    strv_split(&lines, text.data, "\n");
    for (size_t i = 0; i < lines.count; i++)
        json_array_append_new(events, json_loads(lines.items[i], 0, NULL));
    strv_release(&lines);
    buf_release(&text);
    return events;
}

static void profile_has_a_table_and_a_lane_for_each_stream(void **state)
{
    json_t *events = read_events("profile.jsonl");
    struct profile profile = profile_read(events);
    struct view view = {0};

    (void)state;
    profile_table_with_times(&profile, "<GPU>", 90, &view);
    assert_says(&view.text,
                "4.59 ms in kernels, 4.63 ms in copies"
                "...copy host to device (pageable)...4.02 ms...43.6%...16 MiB  ...4.17\n"
                "...2.31 ms...132    256         16   1 KiB       100%"
                "...default stream |=...stream 1 |...#...=...stream 2 |");
    assert_says(&view.html, "&lt;GPU&gt;...<table...data:image/svg+xml");
    assert_false(profile.is_cut_short);
    view_release(&view);
    profile_release(&profile);
    json_decref(events);
}

static void a_million_launches_keep_their_count_and_busy_time(void **state)
{
    json_t *events = read_events("profile-million.jsonl");
    struct profile profile = profile_read(events);
    long long unaccounted = 0;

    (void)state;
    assert_int_equal(profile.rows[0].calls, 1000000);
    assert_in_range(profile.span_count, 100, 1024);
    for (size_t i = 0; i < profile.row_count; i++)
        unaccounted += profile.rows[i].time;
    for (size_t i = 0; i < profile.span_count; i++)
        unaccounted -= profile.spans[i].busy;
    assert_int_equal(unaccounted, 0);
    profile_release(&profile);
    json_decref(events);
}

static void timing_takes_the_median_and_keeps_shapes_apart(void **state)
{
    static const double seconds[] = {9, 1, 2};
    json_t *events = read_events("profile.jsonl");
    struct profile profile = profile_read(events);
    struct timing timing = {0};
    struct view view = {0};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(seconds); i++)
        timing_add_run(&timing, &profile, seconds[i]);
    timing_report(&timing, "GPU", &view);
    assert_says(&view.text, "3 timed runs...<<<132, 256>>>...2.31 ms...<<<2, 256>>>...2  1.14 ms"
                            "...(wall time)...2 s      1 s      9 s");
    view_release(&view);
    timing_release(&timing);
    profile_release(&profile);
    json_decref(events);
}

static void ptx_is_grouped_by_function_and_own_line(void **state)
{
    struct buf ptx = recorded("many.ptx"), messages = recorded("many.ptxas");
    json_t *functions = json_array();
    struct view view = {0};

    (void)state;
    listing_read_ptx(ptx.data, annotate, NULL, functions);
    assert_int_equal(json_array_size(functions), 8);
    listing_report(functions, "PTX", &view);
    assert_says(&view.text, "_Z5storePii\nIn:2..._Z4nullPi\nIn:7  \n    ld.param.u64 %rd1, "
                            "[_Z4nullPi_param_0];\n    cvta.to.global.u64 %rd2, %rd1;\n    atom.");
    view_release(&view);
    resources_report(messages.data, functions, 90, "Resources", &view);
    assert_says(&view.text, "_Z5localPii...30     0 B   32 B...Theoretical...50%  100%");
    assert_null(strstr(view.text.data, "_Z5storePii"));
    view_release(&view);
    json_decref(functions);
    buf_release(&messages);
    buf_release(&ptx);
}

static void sass_loses_its_padding_and_keeps_inlined_code_at_the_call(void **state)
{
    struct buf sass = recorded("many.sass");
    json_t *functions = json_array();
    struct view view = {0};

    (void)state;
    listing_read_sass(sass.data, annotate, NULL, functions);
    assert_int_equal(json_array_size(functions), 7);
    listing_report(functions, "SASS", &view);
    assert_says(&view.text, "In:3...STG.E desc[UR4][R2.64], R7 ;\n    /*0080*/ EXIT ;\n\n_Z5twicev"
                            "..._Z4nullPi\nIn:7...RED..._Z6nestedPi\nIn:6...In:2");
    assert_null(strstr(view.text.data, "NOP"));
    assert_null(strstr(view.text.data, ".hpp"));
    view_release(&view);
    json_decref(functions);
    buf_release(&sass);
}

static void occupancy_names_its_limit(void **state)
{
    (void)state;
    assert_true(occupancy_of(90, 256, 32, 0).share == 1);
    assert_true(occupancy_of(90, 256, 64, 0).share == 0.5);
    assert_string_equal(occupancy_of(90, 256, 64, 0).limit, "registers");
    assert_true(occupancy_of(90, 1024, 65, 0).share == 0);
    assert_true(occupancy_of(90, 256, 32, 48 << 10).share == 0.5);
    assert_string_equal(occupancy_of(75, 256, 32, 48 << 10).limit, "shared memory");
    assert_string_equal(occupancy_of(86, 1024, 16, 0).limit, "block size");
    assert_true(occupancy_of(999, 256, 32, 0).share < 0);
}

static void names_and_numbers_are_short(void **state)
{
    char *name = kernel_name_shorten("void (anonymous namespace)::k<(char)1>(void (*)(int), int)");

    (void)state;
    assert_string_equal(name, "k<(char)1>");
    assert_string_equal(quantity_time(999600).text, "1 ms");
    assert_string_equal(quantity_bytes(1536).text, "1.5 KiB");
    assert_string_equal(quantity_count(-1234567).text, "-1,234,567");
    assert_string_equal(quantity_number(-0.0).text, "0");
    free(name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sanitizer_findings_read_as_the_cpu_devices),
        cmocka_unit_test(frames_are_read_in_each_form),
        cmocka_unit_test(a_launch_has_its_own_line_or_none_until_its_stack_is_resolved),
        cmocka_unit_test(sanitizers_own_remarks_are_no_findings),
        cmocka_unit_test(a_log_may_end_at_any_byte),
        cmocka_unit_test(profile_has_a_table_and_a_lane_for_each_stream),
        cmocka_unit_test(a_million_launches_keep_their_count_and_busy_time),
        cmocka_unit_test(timing_takes_the_median_and_keeps_shapes_apart),
        cmocka_unit_test(ptx_is_grouped_by_function_and_own_line),
        cmocka_unit_test(sass_loses_its_padding_and_keeps_inlined_code_at_the_call),
        cmocka_unit_test(occupancy_names_its_limit),
        cmocka_unit_test(names_and_numbers_are_short),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
