/* One live cell, from its code to its variables. */
#include "notebook/live/snippet.h"

#include "base/json.h"
#include "notebook/execute/code.h"
#include "notebook/execute/mode.h"
#include "notebook/execute/surprises.h"
#include "notebook/live/commit.h"
#include "notebook/live/losses.h"
#include "notebook/live/process.h"
#include "notebook/state/state.h"
#include "report/failure/diagnostics.h"
#include "source/live/needs.h"
#include "source/live/old_code.h"
#include "source/live/stamps.h"

#include <stdlib.h>
#include <string.h>

static void start_process(void *context)
{
    process_open(context, false);
}

static const char *mode_that_needs_a_process(const struct cell_build *build)
{
    for (const struct mode **mode = build->modes; *mode; mode++)
        if ((*mode)->why_not_live && (*mode)->why_not_live(build))
            return (*mode)->why_not_live(build);
    return NULL;
}

static const struct variable *find_lost(const struct live_run *run)
{
    const struct variables *variables = &run->module.contents->variables;

    for (size_t i = 0; i < run->module.used.count; i++)
        if (live_module_variable(&run->module, run->module.used.items[i])->is_lost)
            return live_module_variable(&run->module, run->module.used.items[i]);
    for (size_t i = 0; !run->replayed && i < variables->count; i++)
        if (variables->items[i].is_lost && variables->items[i].stamp &&
            set_has(&run->composed.selection.uses, variables->items[i].name) &&
            stamps_include(&run->module, variables->items[i].stamp))
            return &variables->items[i];
    return NULL;
}

static void explain_undeclared(const struct live_run *run)
{
    const struct live *live = &run_cell(run)->notebook->live;
    struct buf *text = &run_cell(run)->outcome->text;
    const char *name;
    json_t *why;

    for (size_t i = 0; i < run->module.change_count; i++) {
        const struct variable *variable = live_module_variable(&run->module, i);

        if (run->module.changes[i] && diagnostics_say_undefined(buf_text(text), variable->name))
            buf_addf(text,
                     "%s of %s:%d cannot be used, because its type depends on %s, which has "
                     "changed. Declare it again.\n",
                     variable->name, variable->cell.text, variable->line, run->module.changes[i]);
    }
    json_object_foreach(live->farewells, name, why)
        if (diagnostics_say_undefined(buf_text(text), name))
            buf_addf(text, "%s\n", json_string_value(why));
}

/* The statements get the local, so it is a definition that has brought the global in. */
static void note_hidden(const struct live_run *run, const struct variable *global)
{
    const struct variable *local =
        variables_find_local(&run->module.contents->variables, global->name);

    if (local && local != global && !*global->qualifier)
        cell_note(run_cell(run),
                  "statements use the %s of %s:%d, and functions that of %s:%d. To have only one, "
                  "define it in a cell with no statements.",
                  local->name, local->cell.text, local->line, global->cell.text, global->line);
}

static void note_on_variables(struct live_run *run)
{
    const struct items *cell = &run->composed.items;
    struct set names = {0};

    stores_release(&run->stores);
    for (size_t i = 0; i < run->module.used.count; i++)
        set_add(&names, live_module_variable(&run->module, run->module.used.items[i])->name);
    for (size_t i = 0; i < cell->count; i++)
        if (cell->items[i].place == PLACE_MAIN)
            stores_scan(cell->items[i].text, &names, &run->stores);
    for (size_t i = 0; i < run->module.used.count; i++) {
        const struct variable *variable =
            live_module_variable(&run->module, run->module.used.items[i]);
        char *changed = old_code_find(&run->module, variable, &run->stores);
        const struct item *tied = old_code_find_tied(&run->module, variable, &run->stores);

        if (changed)
            cell_note(
                run_cell(run),
                "%s of %s:%d got its value before %s changed, so if it holds that, it still has "
                "the old form. To get the new one, run the cell that fills it again.",
                variable->name, variable->cell.text, variable->line, changed);
        else if (tied)
            cell_note(
                run_cell(run),
                "%s of %s:%d has a copy of %s%s to itself, and shares nothing with this cell's. "
                "Pass the data in memory from cudaMalloc instead.",
                variable->name, variable->cell.text, variable->line,
                tied->kind == ITEM_KERNEL ? "the device variables of " : "",
                set_next(&tied->defines, NULL));
        note_hidden(run, variable);
        free(changed);
    }
    set_release(&names);
}

static bool build(struct live_run *run)
{
    composed_build(&run->composed);
    if (!run->composed.build->failure && run->composed.lineup.role == ROLE_SNIPPET)
        surprises_note_run(&run->composed);
    if (code_report(&run->composed))
        return true;
    explain_undeclared(run);
    return false;
}

/* A function that could not be linked after all is built with the cell. */
static enum run_result run_unlinked(struct live_run *run)
{
    run->module.cautions.links_nothing = true;
    composed_rewrite(&run->composed);
    composed_build(&run->composed);
    if (!run->composed.build->failure)
        return run_module(run);
    code_report(&run->composed);
    return RUN_FAILED;
}

static bool run_statements(struct live_run *run)
{
    const struct variable *lost = find_lost(run);

    if (lost)
        return cell_usage_error(run_cell(run),
                                "%s%s of %s:%d was lost when the live process was started anew. "
                                "%%replay rebuilds it; or declare it again.",
                                lost->qualifier, lost->name, lost->cell.text, lost->line);
    if (!build(run))
        return false;
    note_on_variables(run);
    if (!run->replayed)
        composed_record_export(&run->composed);

    enum run_result result = run_module(run);
    if (result == RUN_REFUSED && run->module.links_any)
        result = run_unlinked(run);
    if (result == RUN_REFUSED)
        run_report_refusal(run);
    return result == RUN_DONE;
}

static bool is_links_fault(const struct cell_build *build)
{
    const char *messages = buf_text(&build->compilation.messages);

    return strstr(messages, "ndefined reference") || strstr(messages, "Unresolved extern");
}

/* What cannot be loaded yet, for want of a later cell's definition, is built where it is used. */
static bool run_definitions(struct live_run *run)
{
    struct composed *composed = &run->composed;

    composed_build(composed);
    if (composed->build->failure == FAILURE_COMPILE && is_links_fault(composed->build)) {
        composed->builds_only_object = true;
        flags_add(&composed->build->own_flags, "rdc", "true");
        composed_build(composed);
    }
    if (!code_report(composed)) {
        explain_undeclared(run);
        return false;
    }
    if (composed->builds_only_object || find_lost(run) ||
        (!run->module.made.count && !json_object_size(run->module.homes)))
        return true;

    enum run_result result = run_module(run);
    if (result == RUN_REFUSED) {
        json_decref(run->news);
        run->news = NULL;
    }
    return result != RUN_FAILED;
}

/* A snippet's variable takes the place of a remembered one that nothing else uses. */
static void forget_hidden_globals(struct notebook *notebook)
{
    const struct variables *variables = &notebook->live.contents.variables;
    const struct items *known = &notebook->definitions.current;

    for (size_t i = 0; i < variables->count; i++) {
        const char *name = variables->items[i].name;
        bool is_hidden = false, is_needed = variables->items[i].place != VARIABLE_LOCAL;

        for (const struct item *item = known->items; item && item < known->items + known->count;
             item++) {
            bool is_it =
                item->kind == ITEM_VARIABLE && !*item->qualifier && set_has(&item->defines, name);

            is_hidden |= is_it;
            is_needed |=
                !is_it && (set_has(&item->defines, name) || set_has(&item->names.uses, name));
        }
        if (is_hidden && !is_needed)
            definitions_forget(&notebook->definitions, name);
    }
}

static void conclude(struct live_run *run, bool ok)
{
    struct cell_build *build = run->composed.build;
    struct notebook *notebook = build->cell->notebook;
    bool has_returned =
        json_get_bool(losses_find_news(run->news, JC_EVENT_SERVED), "returned", false);

    if (ok && (has_returned || run->has_restarted) && run->module.made.count) {
        const char *why = has_returned ? "returned from inside a macro, where exit(0) would do"
                                       : "made the live process start anew";

        cell_note(build->cell, "this cell's variables are not kept, because it %s.", why);
        commit_nothing(run, why);
        variables_release(&run->module.made);
    }
    if (!ok || build->options->expect_error) {
        commit_nothing(run, "failed");
        return;
    }
    commit_variables(run);
    if (!run->replayed) {
        code_remember(&run->composed);
        forget_hidden_globals(notebook);
        live_drop_orphans(&notebook->live, &notebook->definitions.current);
    }
}

static void begin(struct live_run *run, struct cell_build *build, struct cursor code)
{
    struct live *live = &build->cell->notebook->live;

    losses_settle(build->cell, NULL);
    run->module.contents = &live->contents;
    composed_begin_live(&run->composed, build, code, &run->module, run->replayed != NULL);
}

static void add_flags(struct cell_build *build)
{
    /* The same for definitions and statements, so that one set of prepared headers serves both. */
    flags_add(&build->own_flags, "diag-suppress", "174,177,550");
    flags_add(&build->own_flags, "D", "JC_LIVE");
    /* Room for the jump from an old body to a new one. */
    flags_add(&build->own_flags, "Xcompiler", "-falign-functions=16");
    if (build->target.device->add_live_flags)
        build->target.device->add_live_flags(&build->target, &build->own_flags);
    build->on_compiling = build->options->compile_only ? NULL : start_process;
}

static void end(struct live_run *run)
{
    composed_end(&run->composed);
    live_module_release(&run->module);
    stores_release(&run->stores);
    json_decref(run->news);
}

static bool run_apart(struct live_run *run, const char *option)
{
    struct cell_build *build = run->composed.build;
    struct cursor code = run->composed.code;
    const struct variable *used =
        run->module.used.count ? live_module_variable(&run->module, run->module.used.items[0])
                               : NULL;

    if (used)
        cell_usage_error(build->cell,
                         "%s needs a process of its own, and so cannot work on live data such as "
                         "%s. Give it a cell that makes its own data.",
                         option, used->name);
    else
        cell_note(build->cell,
                  "%s needs a process of its own, so this cell starts afresh, and "
                  "its variables are not kept.",
                  option);
    end(run);
    return !used && code_run(build, code);
}

static bool run_program(struct cell_build *build, struct cursor code)
{
    const struct variables *variables = &build->cell->notebook->live.contents.variables;
    struct buf *text = &build->cell->outcome->text;
    bool ok = code_run(build, code);

    for (size_t i = 0; !ok && i < variables->count; i++)
        if (diagnostics_say_undefined(buf_text(text), variables->items[i].name))
            buf_addf(text,
                     "%s is a live variable, and a cell with a main is a fresh process. To use "
                     "it, leave out the main.\n",
                     variables->items[i].name);
    return ok;
}

static bool refuse_self_reader(const struct live_run *run)
{
    const struct item *item = needs_find_self_reader(&run->module);
    const char *name = item ? set_next(&item->defines, NULL) : NULL;

    if (item)
        outcome_fail(
            run_cell(run)->outcome, FAILURE_COMPILE,
            "%s:%d: error: this declares %s again, so the %s in its initialiser is the new one, "
            "which has no value yet. Assign to it, or choose another name.",
            item->cell.text, item->line, name, name);
    return item;
}

bool snippet_run_live(struct cell_build *build, struct cursor code)
{
    struct live_run run = {0};

    if (code_has_main(build, code.at))
        return run_program(build, code);
    begin(&run, build, code);
    if (run.composed.is_empty) {
        end(&run);
        return code_run(build, code);
    }
    if (build->site.launcher.count) {
        end(&run);
        return cell_usage_error(
            build->cell,
            "A live notebook does not go with a launcher, since its variables are in a "
            "process on this machine. Use %%live off or %%launcher off, or give the "
            "cell a main.");
    }
    if (run.composed.lineup.role == ROLE_SNIPPET && mode_that_needs_a_process(build))
        return run_apart(&run, mode_that_needs_a_process(build));
    add_flags(build);

    bool ok =
        process_suits(build) && !refuse_self_reader(&run) &&
        (run.composed.lineup.role == ROLE_SNIPPET ? run_statements(&run) : run_definitions(&run));
    bool has_run = run.news;
    conclude(&run, ok);
    end(&run);
    if (has_run)
        losses_note_leaks(build->cell);
    return ok;
}

bool snippet_replay(struct cell_build *build, const struct live_step *step, bool is_repeat,
                    const struct set *remakes)
{
    struct live_run run = {.replayed = step, .is_repeat = is_repeat, .module.remakes = remakes};

    begin(&run, build, (struct cursor){step->code, step->line});
    add_flags(build);

    bool ok = process_suits(build) && run_statements(&run);
    conclude(&run, ok);
    end(&run);
    return ok;
}
