/* The one line that says a build is taking a while. */
#include "notebook/status.h"

static const double SLOW_BUILD = 3;

static void show(void *context)
{
    struct status *status = context;

    status->is_shown = true;
    status->output->status(status->output, "Building...");
}

void status_begin(struct status *status, struct loop *loop, struct output *output)
{
    *status =
        (struct status){loop, output, .timer = {.fd = -1, .callback = show, .context = status}};
    if (output->status)
        status->timer.deadline = loop_now() + SLOW_BUILD;
    loop_add(loop, &status->timer);
}

void status_end(struct status *status)
{
    loop_remove(status->loop, &status->timer);
    if (status->is_shown)
        status->output->status(status->output, NULL);
}
