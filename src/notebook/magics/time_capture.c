/* The cell magics that run the rest of their cell, and change only how it is shown. */
#include "notebook/magics/time_capture.h"

#include "notebook/magics/dispatch.h"

static bool run_timed(struct cell *cell, struct cursor text, struct options *options)
{
    double start = loop_now();
    bool ok = dispatch_steps(cell, text, options);
    double seconds = loop_now() - start;

    /* Nothing has run, and the text may yet turn out to be Python. */
    if (cell->outcome->failure == FAILURE_COMPILE)
        return false;
    cell_say(cell,
             seconds < 1 ? "Wall time: %.0f ms, with any build"
                         : "Wall time: %.2f s, with any build",
             seconds < 1 ? 1000 * seconds : seconds);
    return ok;
}

bool magic_time(struct cell *cell, const struct magic_call *call)
{
    if (call->words.count)
        return cell_usage_error(cell, "%%%%time takes nothing on its line; put the code below it.");
    return run_timed(cell, call->body, call->options);
}

bool magic_time_line(struct cell *cell, const struct magic_call *call)
{
    if (*call->line)
        return run_timed(cell, (struct cursor){call->line, call->body.line - 1}, call->options);
    cell_note(cell, "%%time times what stands on its own line. %%%%time times the whole cell.");
    return true;
}

/* There are no variables to capture into, so a name on the line is accepted and left unused. */
bool magic_capture(struct cell *cell, const struct magic_call *call)
{
    struct muting before = cell->muted;

    cell->muted = (struct muting){
        .streams = {[STREAM_OUT] =
                        before.streams[STREAM_OUT] || !strv_contains(&call->words, "--no-stdout"),
                    [STREAM_ERR] =
                        before.streams[STREAM_ERR] || !strv_contains(&call->words, "--no-stderr")},
        .displays = before.displays || !strv_contains(&call->words, "--no-display"),
    };

    bool ok = dispatch_steps(cell, call->body, call->options);
    cell->muted = before;
    return ok;
}
