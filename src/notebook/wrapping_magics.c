/* The cell magics that run the rest of their cell, and change only how it is shown. */
#include "notebook/wrapping_magics.h"

bool magic_time(struct cell *cell, const struct magic_call *call)
{
    double start = loop_now();

    if (call->words.count)
        return cell_usage_error(cell, "%%%%time takes nothing on its line; put the code below it.");

    bool ok = magics_run_steps(cell, call->body, call->options);
    double seconds = loop_now() - start;
    cell_say(cell,
             seconds < 1 ? "Wall time: %.0f ms, with any build"
                         : "Wall time: %.2f s, with any build",
             seconds < 1 ? 1000 * seconds : seconds);
    return ok;
}

/* There are no variables to capture into, so a name on the line is accepted and left unused. */
bool magic_capture(struct cell *cell, const struct magic_call *call)
{
    struct muting before = cell->muted;

    cell->muted = (struct muting){
        .streams = {[STREAM_OUT] = !strv_contains(&call->words, "--no-stdout"),
                    [STREAM_ERR] = !strv_contains(&call->words, "--no-stderr")},
        .displays = !strv_contains(&call->words, "--no-display"),
    };

    bool ok = magics_run_steps(cell, call->body, call->options);
    cell->muted = before;
    return ok;
}
