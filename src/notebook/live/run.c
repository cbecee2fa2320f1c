/* Words the request for a module, and takes in what came of it. */
#include "notebook/live/run.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "notebook/execute/cell_run.h"
#include "notebook/live/losses.h"
#include "notebook/live/process.h"
#include "notebook/live/values.h"
#include "notebook/state/state.h"
#include "run/live_runner.h"

#include <stdlib.h>
#include <string.h>

struct cell *run_cell(const struct live_run *run)
{
    return run->composed.build->cell;
}

/* Two requests can share one loaded copy if its code, and all that it has taken hold of, agree. */
static void add_identity(const struct live_run *run, struct strv *words)
{
    struct buf text = BUF_INIT;

    file_read(run->composed.build->program, &text);
    for (size_t i = 0; i < words->count; i++)
        if (text_starts(words->items[i], "holds=") || text_starts(words->items[i], "device=") ||
            (run->module.has_statics && text_starts(words->items[i], "stamp=")))
            buf_adds(&text, words->items[i]);
    if (run->module.is_single_use)
        buf_addf(&text, "%ld", run->origin);
    strv_pushf(words, "identity=%s", hash_of(buf_text(&text), text.length).hex);
    buf_release(&text);
}

static void ask(struct live_run *run)
{
    struct cell_build *build = run->composed.build;
    struct live *live = &build->cell->notebook->live;
    struct strv words = STRV_INIT;

    run->first_number = live->next_number;
    run->origin = ++live->last_origin;
    live->next_number += (long)run->module.made.count;
    strv_push(&words, "task=run");
    strv_pushf(&words, "module=%s", build->program);
    strv_pushf(&words, "first=%ld", run->first_number);
    strv_pushf(&words, "origin=%ld", run->replayed ? run->replayed->origin : run->origin);
    strv_pushf(&words, "replays=%d", run->replayed != NULL);
    process_add_settings(build, &words);
    for (size_t i = 0; i < run->module.bound.count; i++)
        strv_pushf(&words, "bind=%ld",
                   live_module_variable(&run->module, run->module.bound.items[i])->number);
    strv_extend(&words, &run->module.request);
    values_ask(&run->module, run->replayed && !run->is_repeat ? run->replayed->values : NULL,
               &words);
    add_identity(run, &words);
    process_add_current(live, &words);
    live_runner_ask(live->runner, &words);
    build->live_runner = live->runner;
    set_add(&live->cells, build->cell->name.text);
    for (size_t i = 0; i < run->composed.lineup.count; i++)
        if (selection_keeps(&run->composed.selection, i))
            set_add(&live->cells, run->composed.lineup.entries[i].item->cell.text);
}

/* A module that has failed may still have taken over its functions. */
static void note_homes(struct live_run *run, bool may_be_linked)
{
    json_t **homes = &run_cell(run)->notebook->live.contents.homes, *print;
    const char *key;

    if (!*homes)
        *homes = json_object();
    json_object_foreach(run->module.homes, key, print)
        json_object_set_nocheck(*homes, key, may_be_linked ? print : json_null());
}

static const char *refusal_of(const struct live_run *run)
{
    return json_get_text(losses_find_news(run->news, JC_EVENT_SERVED), "refused", NULL);
}

enum run_result run_module(struct live_run *run)
{
    struct cell_build *build = run->composed.build;
    struct live *live = &build->cell->notebook->live;

    if (build->options->compile_only)
        return RUN_DONE;
    if (!process_open(build, true))
        return RUN_FAILED;
    ask(run);
    cell_run_built(build, NULL, true);
    json_decref(run->news);
    run->news = live_runner_take_news(live->runner);
    if (refusal_of(run))
        return RUN_REFUSED;
    /* A view may have slowed the code down with calls of its own, which later cells would keep. */
    note_homes(run, !build->cell->outcome->failure && !build->needs_all_code);
    run->has_restarted = losses_settle(build->cell, run->news);
    return build->cell->outcome->failure ? RUN_FAILED : RUN_DONE;
}

void run_report_refusal(struct live_run *run)
{
    const char *refusal = refusal_of(run);
    char *name = process_missing_name(run_cell(run), refusal);
    char *head = name ? xstrndup(name, strcspn(name, "(")) : xstrdup("");
    const struct items *cell = &run->composed.items;
    int line = run->composed.code.line;

    for (size_t i = cell->count; i-- > 0;)
        SET_FOREACH(&cell->items[i].names.uses, use)
            if (text_has_word(head, use) && !cell->items[i].is_declaration)
                line = cell->items[i].line;
    if (name)
        outcome_fail(run_cell(run)->outcome, FAILURE_COMPILE,
                     "%s:%d: error: undefined reference to `%s'. Define it in a cell, or link its "
                     "library.",
                     run_cell(run)->name.text, line, name);
    else
        outcome_fail(run_cell(run)->outcome, FAILURE_COMPILE, "The cell cannot be loaded: %s.",
                     refusal);
    free(head);
    free(name);
}
