/* Takes an ending to the verdict, and the verdict to the cell. */
#include "notebook/execute/judge.h"

#include "events/ranks.h"
#include "events/symbols.h"
#include "notebook/execute/code_facts.h"
#include "notebook/state/frames.h"
#include "report/bench/bench.h"
#include "report/failure/comparisons.h"
#include "report/failure/job_verdict.h"

#include <errno.h>
#include <string.h>

void judge_resolve(struct cell *cell, struct ending *ending)
{
    struct loop *loop = cell->notebook->workspace.loop;
    /* What failed before an interrupt still deserves its line. */
    bool interrupted = loop_interrupted(loop);

    loop_set_interrupted(loop, false);
    symbols_resolve(loop, ending->log.events, frames_annotate, cell->notebook);
    if (loop_interrupted(loop))
        ending->kind = ENDING_INTERRUPTED;
    loop_set_interrupted(loop, interrupted || loop_interrupted(loop));
}

static void show_result(struct cell *cell, const char *text)
{
    cell->output.display(&cell->output, json_pack("{ss}", "text/plain", text), true);
}

/* One value if all ranks agree, and otherwise a line for each. */
static void show_results_of_ranks(struct cell *cell, const json_t *results, size_t rank_count)
{
    struct rank_sayings values = {0};
    struct strv lines = STRV_INIT;
    struct buf text = BUF_INIT;

    for (size_t rank = 0; rank < rank_count; rank++) {
        json_t *own = ranks_events_of(results, rank);

        if (json_array_size(own))
            ranks_add_saying(&values, json_get_text(json_array_get(own, 0), "text", ""), rank);
        json_decref(own);
    }
    ranks_list_sayings(&values, json_object_size(values.texts) > 1 ? rank_count : 1, &lines);
    strv_join(&lines, "\n", &text);
    show_result(cell, buf_text(&text));
    strv_release(&lines);
    buf_release(&text);
}

/* After everything that the program printed, which a kernel's printf may do only at exit. */
static void show_results(struct cell *cell, const struct event_log *log)
{
    json_t *results = event_log_find(log, JC_EVENT_RESULT);
    size_t rank_count = ranks_count(log->events);

    if (rank_count > 1 && json_array_size(results))
        show_results_of_ranks(cell, results, rank_count);
    else
        for (size_t i = 0; i < json_array_size(results); i++)
            show_result(cell, json_get_text(json_array_get(results, i), "text", ""));
    json_decref(results);
}

void judge_show_bench(struct cell *cell, const json_t *rows)
{
    json_t **history = &cell->notebook->bench_history;
    struct view view = {0};

    if (!*history)
        *history = json_object();
    bench_report(rows, *history, &view);
    cell_show(cell, &view);
}

static void name_rows_by_rank(json_t *rows)
{
    json_t *row;
    size_t index;

    json_array_foreach(rows, index, row)
        json_object_set_new(row, "name",
                            json_sprintf("%s, rank %lld", json_get_text(row, "name", ""),
                                         json_get_integer(row, "rank", 0)));
}

static void show_measurements(struct cell *cell, const struct event_log *log)
{
    json_t *rows = event_log_find(log, JC_EVENT_BENCH);
    struct buf matches = BUF_INIT;
    bool any_timed = false;

    if (ranks_count(log->events) > 1)
        name_rows_by_rank(rows);
    comparisons_report_matches(log, &matches);
    if (matches.length)
        cell_say(cell, "%s", matches.data);
    for (size_t i = 0; i < json_array_size(rows); i++)
        any_timed |= !json_object_get(json_array_get(rows, i), "untimed");
    if (any_timed)
        judge_show_bench(cell, rows);
    else if (text_equal(json_get_text(json_array_get(rows, 0), "untimed", ""), "once"))
        cell_note(cell, "nb_bench did its work once and timed nothing, since this run was being "
                        "profiled, checked or debugged.");
    buf_release(&matches);
    json_decref(rows);
}

void judge_unseen(struct cell *cell, const struct verdict_rules *rules, struct ending *ending,
                  struct outcome *outcome, struct remarks *remarks)
{
    judge_resolve(cell, ending);
    code_facts_add(cell->notebook, &ending->log);
    job_verdict_reach(ending, rules, outcome, remarks);
}

void judge_ending(struct cell *cell, const struct verdict_rules *rules, struct ending *ending)
{
    struct remarks remarks = {0};

    relabeler_flush(&cell->relabeler);
    judge_unseen(cell, rules, ending, cell->outcome, &remarks);
    show_measurements(cell, &ending->log);
    cell_warn_of(cell, &remarks.warnings);
    cell_notes(cell, &remarks.notes);
    if (!cell->outcome->failure)
        show_results(cell, &ending->log);
    remarks_release(&remarks);
}

void judge_event_file(struct cell *cell, const char *path, int signal)
{
    struct ending ending = {.kind = signal ? ENDING_SIGNALLED : ENDING_EXITED, .value = signal};

    if (event_log_read_file(&ending.log, path))
        judge_ending(cell, &(struct verdict_rules){.status_is_a_note = !signal}, &ending);
    else
        outcome_fail(cell->outcome, FAILURE_CUDA,
                     "What CUDA code reported during this cell cannot be read: %s.",
                     strerror(errno));
    event_log_release(&ending.log);
}
