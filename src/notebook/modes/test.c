/* Sees that a test ran to its end. What it sees is state/answers.c's, and its settings are cu.c's.
 */
#include "notebook/modes/test.h"

#include "events/ranks.h"
#include "notebook/execute/cell_run.h"

static bool is_wanted(const struct cell_build *build)
{
    return build->options->is_test;
}

static bool before_build(struct cell_build *build, struct error *err)
{
    if (!build->cell->is_test)
        return error_set(err, "--test goes only on a %%%%cu cell that holds the test's code.");
    /* For jc_test.h. */
    flags_add(&build->own_flags, "Xlinker", "--wrap=main");
    return true;
}

static bool has_returned(const json_t *results, size_t rank)
{
    json_t *own = ranks_events_of(results, rank);
    const json_t *last = json_array_get(own, json_array_size(own) - 1);
    bool has = text_equal(json_get_text(last, "text", NULL), "");

    json_decref(own);
    return has;
}

static void after_run(struct cell_run *run)
{
    struct outcome *outcome = run->build->cell->outcome;
    json_t *results = event_log_find(&run->ending.log, JC_EVENT_RESULT);
    bool is_complete = has_returned(results, 0);

    for (size_t rank = 1; rank < ranks_count(run->ending.log.events); rank++)
        is_complete &= has_returned(results, rank);
    if (!is_complete && !outcome->failure)
        outcome_fail(outcome, FAILURE_EXIT_STATUS,
                     "The program ended before the test had finished, as by exit(0). Use return "
                     "instead, in the answer and in the test.");
    json_decref(results);
}

const struct mode test_mode = {
    .is_wanted = is_wanted,
    .needs_executable = true,
    .before_build = before_build,
    .after_run = after_run,
};
