/* However many events come, the log keeps what decides the verdict. */
#include "events/log.h"
#include "report/failure/verdict.h"
#include "unit.h"

#include <unistd.h>

/* Above any real one, so these processes have ended. */
enum { FIRST_PID = 1 << 23, MANY = 10000 };

static void add(struct event_log *log, enum jc_event_kind kind, int pid, int order, int code,
                bool is_probe)
{
    json_t *event = json_pack("{sssisisisisbss}", "event", jc_event_name(kind), "pid", pid, "site",
                              order, "order", order, "code", code, "probe", is_probe, "call",
                              code == 1 ? "cudaMemcpy" : "other");

    event_log_add(log, event);
    json_decref(event);
}

/* Releases the log. `words` must be in the failure's text, or in the first note. */
static void assert_verdict(struct event_log *log, enum failure failure, const char *words)
{
    struct outcome outcome = {0};
    struct remarks remarks = {0};

    verdict_reach(&(struct ending){.log = *log}, &(struct verdict_rules){0}, &outcome, &remarks);
    assert_int_equal(outcome.failure, failure);
    assert_non_null(strstr(failure ? outcome.text.data : remarks.notes.items[0], words));
    remarks_release(&remarks);
    outcome_release(&outcome);
    event_log_release(log);
}

static void add_handled(struct event_log *log)
{
    for (int i = 0; i < MANY; i++) {
        add(log, JC_EVENT_FAILURE, FIRST_PID + i, 1, 101, false);
        add(log, JC_EVENT_LOOKED, FIRST_PID + i, 2, 101, false);
    }
}

TEST(like_processes_count_as_one)
{
    struct event_log log = {0};

    add_handled(&log);
    assert_in_range(json_array_size(log.events), 2, 1000);
    assert_verdict(&log, FAILURE_NONE, "failed 10000 times");
}

TEST(one_that_did_not_look_is_not_like_them)
{
    struct event_log log = {0};

    add(&log, JC_EVENT_FAILURE, FIRST_PID - 1, 1, 101, false);
    add_handled(&log);
    assert_verdict(&log, FAILURE_CUDA, "other failed with");
}

TEST(a_look_may_come_late)
{
    struct event_log log = {0};

    add(&log, JC_EVENT_FAILURE, getpid(), 1, 101, false);
    add_handled(&log);
    add(&log, JC_EVENT_LOOKED, getpid(), 2, 101, false);
    assert_verdict(&log, FAILURE_NONE, "failed 10001 times");
}

TEST(a_reused_pid_does_not_inherit_a_look)
{
    struct event_log log = {0};

    add_handled(&log);
    add(&log, JC_EVENT_FAILURE, FIRST_PID, 1, 101, false);
    assert_verdict(&log, FAILURE_CUDA, "other failed with");
}

TEST(nothing_harmless_crowds_a_failure_out)
{
    struct event_log log = {0};

    for (int i = 1; i <= MANY; i++) {
        add(&log, JC_EVENT_FAILURE, getpid(), i, 101, true);
        add(&log, JC_EVENT_PROFILE_ROW, getpid(), i, 0, false);
        add(&log, JC_EVENT_CRASH, getpid(), i, 0, false);
    }
    add(&log, JC_EVENT_FAILURE, getpid(), MANY + 1, 1, false);
    assert_verdict(&log, FAILURE_CUDA, "cudaMemcpy failed with");
}

TEST(a_failure_may_be_looked_at_several_times)
{
    struct event_log log = {0};

    for (int i = 1; i <= 4000; i++)
        for (int j = 0; j <= 3; j++)
            add(&log, j ? JC_EVENT_LOOKED : JC_EVENT_FAILURE, FIRST_PID + i, i + j, 101, false);
    assert_verdict(&log, FAILURE_NONE, "failed 4000 times");
}

TEST(a_failure_that_finds_no_room_still_fails)
{
    struct event_log log = {0};

    for (int i = 1; i <= MANY; i++) {
        add(&log, JC_EVENT_FAILURE, FIRST_PID + i, i, 101, false);
        add(&log, JC_EVENT_LOOKED, FIRST_PID + i, i + 1, 101, false);
    }
    add(&log, JC_EVENT_FAILURE, FIRST_PID, 1, 1, false);
    assert_verdict(&log, FAILURE_CUDA, "The last was that of cudaMemcpy");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(like_processes_count_as_one),
        cmocka_unit_test(one_that_did_not_look_is_not_like_them),
        cmocka_unit_test(a_look_may_come_late),
        cmocka_unit_test(a_reused_pid_does_not_inherit_a_look),
        cmocka_unit_test(nothing_harmless_crowds_a_failure_out),
        cmocka_unit_test(a_failure_may_be_looked_at_several_times),
        cmocka_unit_test(a_failure_that_finds_no_room_still_fails),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
