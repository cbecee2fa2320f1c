/* One process that does several runs, as runners that outlast a cell need it. */
#include "base/files.h"
#include "base/installed.h"
#include "base/scratch.h"
#include "events/send.h"
#include "run/program.h"
#include "unit.h"

#include <stdio.h>
#include <unistd.h>

struct recorder {
    struct output output;
    struct buf text;
};

static void record(struct output *output, enum stream stream, const char *bytes, size_t length)
{
    (void)stream;
    buf_add(&((struct recorder *)output)->text, bytes, length);
}

static bool is_never_congested(struct output *output)
{
    (void)output;
    return false;
}

/* This program is the host too. It does run N once the file N is there, and dies in run 3. */
static int host_runs(const char *folder)
{
    struct error err;

    for (int run = 1;; run++) {
        char *go = xasprintf("%s/%d", folder, run);
        json_t *exited = event_new(JC_EVENT_EXITED);

        while (!file_exists(go))
            usleep(1000);
        dprintf(STDOUT_FILENO, "run %d", run);
        event_send(event_with_text(JC_EVENT_WARNING, path_name(go)), &err);
        free(go);
        if (run == 3)
            _exit(42);
        json_object_set_new(exited, "status", json_integer(run));
        event_send(exited, &err);
    }
}

static void assert_run(struct loop *loop, struct program *program, struct run_plan plan,
                       const char *number, int status)
{
    struct recorder recorder = {.output = {.stream = record, .congested = is_never_congested}};
    char *go = path_join(plan.folder, number), *printed = xasprintf("run %s", number);
    struct ending ending;

    /* What it writes and sends before its run begins must wait for that run. */
    assert_true(file_write(go, "", 0));
    for (int i = 0; i < 5; i++)
        loop_step(loop, 0.02);
    plan.output = &recorder.output;
    program_supervise(program, &plan, &ending);

    assert_int_equal(ending.kind, ENDING_EXITED);
    assert_int_equal(ending.value, status);
    assert_string_equal(buf_text(&recorder.text), printed);
    assert_int_equal(json_array_size(ending.log.events), 1);
    assert_string_equal(json_get_text(json_array_get(ending.log.events, 0), "text", ""), number);
    event_log_release(&ending.log);
    buf_release(&recorder.text);
    free(printed);
    free(go);
}

TEST(each_run_of_one_process_has_its_own_output_events_and_status)
{
    struct loop *loop = loop_new();
    struct scratch scratch;
    struct error err;

    assert_true(scratch_create(&scratch, &err));

    struct run_plan plan = {.folder = scratch.path, .output = &(struct output){0}, .timeout = 60};
    strv_push_all(&plan.argv, installed_program(), scratch.path, NULL);

    struct program *program = program_start(loop, &plan, PROGRAM_HOSTS_RUNS, &err);
    assert_non_null(program);
    assert_run(loop, program, plan, "1", 1);
    assert_run(loop, program, plan, "2", 2);
    assert_run(loop, program, plan, "3", 42);
    program_free(program);
    run_plan_release(&plan);
    scratch_remove(&scratch);
    loop_free(loop);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_run_of_one_process_has_its_own_output_events_and_status),
    };

    return argc > 1 ? host_runs(argv[1]) : cmocka_run_group_tests(tests, NULL, NULL);
}
