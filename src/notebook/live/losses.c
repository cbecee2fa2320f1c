/* Marks variables as lost, and words that. */
#include "notebook/live/losses.h"

#include "base/json.h"
#include "base/text.h"
#include "events/event.h"
#include "notebook/live/process.h"
#include "notebook/state/state.h"
#include "report/layout/quantity.h"
#include "run/live_runner.h"

#include <stdlib.h>

enum { NAMES_MENTIONED = 20, MUCH_MEMORY = 64 << 20 };

const json_t *losses_find_news(const json_t *news, enum jc_event_kind kind)
{
    for (size_t i = json_array_size(news); i-- > 0;)
        if (event_is(json_array_get(news, i), kind))
            return json_array_get(news, i);
    return NULL;
}

size_t losses_list(const struct variables *variables, bool lost, struct buf *out)
{
    size_t count = 0, said = 0;

    for (size_t i = 0; i < variables->count; i++)
        count += variables->items[i].is_lost == lost;
    for (size_t i = 0; i < variables->count && said < NAMES_MENTIONED; i++) {
        if (variables->items[i].is_lost != lost)
            continue;
        said++;
        buf_addf(out, "%s%s%s",
                 said == 1       ? ""
                 : said == count ? " and "
                                 : ", ",
                 variables->items[i].qualifier, variables->items[i].name);
    }
    if (count > said)
        buf_addf(out, " and %zu more", count - said);
    return count;
}

static bool is_named_by(const json_t *event, const struct variable *variable)
{
    return event_is(event, JC_EVENT_LOST) &&
           (variable->stamp ? text_equal(json_get_text(event, "stamp", ""), variable->stamp)
                            : json_get_integer(event, "number", -1) == variable->number);
}

static void mark_lost(struct live *live, const json_t *news)
{
    json_object_clear(live->contents.homes);
    for (size_t i = 0; i < live->contents.variables.count; i++) {
        struct variable *variable = &live->contents.variables.items[i];

        variable->is_lost |= variable->is_handle;
        for (size_t j = 0; j < json_array_size(news); j++)
            variable->is_lost |= is_named_by(json_array_get(news, j), variable);
    }
}

static const char *words_for(const char *cause)
{
    if (text_equal(cause, "fault"))
        return "A GPU cannot go on after that, so the live process was started anew.";
    if (text_equal(cause, "stuck"))
        return "The cell did not stop, so the live process was started anew.";
    return cause ? "The crash has damaged the live process, so it was started anew."
                 : "The live process has ended.";
}

static void tell(struct cell *cell, const char *cause)
{
    const struct variables *variables = &cell->notebook->live.contents.variables;
    struct buf text = BUF_INIT, kept = BUF_INIT, lost = BUF_INIT;

    buf_adds(&text, words_for(cause));
    if (losses_list(variables, false, &kept))
        buf_addf(&text, "\nKept, with all that was written before the end: %s.", kept.data);
    if (losses_list(variables, true, &lost))
        buf_addf(&text, "\nLost: %s. %%replay rebuilds what is lost.", lost.data);
    if (cell->outcome->failure)
        buf_addf(&cell->outcome->text, "%s\n", text.data);
    else
        cell_warn(cell, text.data);
    buf_release(&lost);
    buf_release(&kept);
    buf_release(&text);
}

bool losses_settle(struct cell *cell, const json_t *news)
{
    struct live *live = &cell->notebook->live;
    const json_t *served = losses_find_news(news, JC_EVENT_SERVED);
    const char *cause = json_get_text(served, "restarted", NULL);
    bool has_died = live->runner && live_runner_has_died(live->runner);

    if (served)
        live->bytes_held = (size_t)json_get_integer(served, "held", 0);
    if (has_died)
        live_close_process(live);
    else if (cause)
        mark_lost(live, news);
    if ((has_died || cause) && live->contents.variables.count)
        tell(cell, has_died ? NULL : cause);
    return has_died || cause;
}

void losses_note_leaks(struct cell *cell)
{
    struct live *live = &cell->notebook->live;
    struct buf unused = BUF_INIT;
    bool awaits_replay = losses_list(&live->contents.variables, true, &unused);

    buf_release(&unused);
    if (live->bytes_held < MUCH_MEMORY || awaits_replay ||
        loop_interrupted(cell->notebook->workspace.loop))
        return;

    json_t *news = process_do(cell, "survey", &STRV_INIT);
    const json_t *memory = losses_find_news(news, JC_EVENT_MEMORY);
    size_t unreached = (size_t)json_get_integer(memory, "unreached", 0);

    if (unreached >= live->bytes_told_unreached + MUCH_MEMORY)
        cell_note(cell,
                  "no variable leads to %s of the %s that this notebook has allocated. A cell "
                  "that is run again allocates again: free the old memory first, with cudaFree or "
                  "for an object with %%forget NAME. %%reset frees everything.",
                  quantity_bytes((double)unreached).text,
                  quantity_bytes((double)json_get_integer(memory, "held", 0)).text);
    if (unreached >= live->bytes_told_unreached + MUCH_MEMORY ||
        unreached < live->bytes_told_unreached)
        live->bytes_told_unreached = unreached;
    losses_settle(cell, news);
    json_decref(news);
}
