/* How findings are merged and worded, from events that any tool might send. */
#include "base/installed.h"
#include "device/cpu/messages.h"
#include "report/failure/check.h"

#include <setjmp.h>
#include <stdlib.h>

/* It needs the headers above. */
#include <cmocka.h>

#define AT(line) "'frames': [{'file': 'a.cu', 'line': " #line ", 'own': true}]"

/* The events are JSON, with ' for ". */
static void assert_report(const char *events, const char *expected)
{
    struct buf text = BUF_INIT, report = BUF_INIT;

    buf_adds(&text, events);
    buf_replace(&text, "'", "\"");

    json_t *parsed = json_loads(buf_text(&text), 0, NULL);
    assert_non_null(parsed);
    check_report(parsed, &report, NULL);
    assert_string_equal(buf_text(&report), expected);
    json_decref(parsed);
    buf_release(&text);
    buf_release(&report);
}

static void a_kind_alone_is_enough(void **state)
{
    (void)state;
    assert_report("[{'kind': 'something new'}, {'id': 4, 'count': 9}]", "something new\n");
}

static void later_events_replace_a_finding_and_its_count(void **state)
{
    (void)state;
    assert_report(
        "[{'kind': 'x', 'id': 0, 'pid': 1, " AT(3) "}, {'kind': 'y', 'id': 0, 'pid': 2},"
                                                   " {'kind': 'x', 'id': 0, 'pid': 1, " AT(
                                                       4) "}, {'id': 0, 'pid': 1, 'count': 7}]",
        "a.cu:4: x (7 times)\ny\n");
}

static void a_race_seen_from_both_ends_is_one_finding(void **state)
{
    (void)state;
    assert_report(
        "[{'kind': 'race', 'space': 'shared', 'action': 'read', 'size': 4, 'call': 'A', " AT(
            9) ","
               "  'other': {'action': 'write', 'call': 'B', " AT(
                   8) "}},"
                      " {'kind': 'race', 'space': 'shared', 'count': 2, " AT(8) ", 'other': {" AT(
                          9) "}}]",
        "a.cu:9: race in shared memory (3 times)\n"
        "    A read 4 bytes\n"
        "    B wrote the same place at a.cu:8\n"
        "    Nothing puts them in order. Put __syncthreads() between them.\n");
}

static void a_compiler_crash_in_our_own_header_is_shown(void **state)
{
    char *output = installed_path("runtime/a.h:3:1: internal compiler error: Segmentation fault\n");
    struct buf messages = BUF_INIT;

    (void)state;
    messages_from_compiler(output, NULL, &messages);
    assert_string_equal(buf_text(&messages),
                        "cuda_runtime.h: internal compiler error: Segmentation fault\n");
    buf_release(&messages);
    free(output);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_compiler_crash_in_our_own_header_is_shown),
        cmocka_unit_test(a_kind_alone_is_enough),
        cmocka_unit_test(later_events_replace_a_finding_and_its_count),
        cmocka_unit_test(a_race_seen_from_both_ends_is_one_finding),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
