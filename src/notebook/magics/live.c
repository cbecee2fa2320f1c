/* Turns live variables on and off, and has lost ones rebuilt. */
#include "notebook/magics/live.h"

#include "notebook/live/listing.h"
#include "notebook/live/process.h"
#include "notebook/live/replay.h"
#include "notebook/state/state.h"

bool magic_live(struct cell *cell, const struct magic_call *call)
{
    struct settings *settings = &cell->notebook->settings, trial = *settings;
    struct buf text = BUF_INIT;
    struct error err;
    bool is_on;

    if (call->words.count > 1)
        return cell_usage_error(cell, "%%live takes one value: %%live on, or %%live off.");
    if (call->words.count)
        trial.values[SETTING_LIVE] = call->words.items[0];
    if (!settings_is_live(&trial, &is_on, &err))
        return cell_usage_error(cell, "%s", err.message);
    if (call->words.count) {
        xreplace(&settings->values[SETTING_LIVE], call->words.items[0]);
        if (!is_on)
            process_end(cell);
        return true;
    }
    if (is_on)
        listing_add_state(cell, &text);
    cell_say(cell, "%s",
             is_on ? text.data : "off: each cell starts afresh. %live on keeps variables.");
    buf_release(&text);
    return true;
}

bool magic_replay(struct cell *cell, const struct magic_call *call)
{
    if (call->words.count)
        return cell_usage_error(cell, "%%replay takes nothing: it rebuilds all that was lost.");
    return replay_lost(cell);
}
