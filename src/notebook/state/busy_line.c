/* The one line that says a build is taking a while. */
#include "notebook/state/busy_line.h"

static const double SLOW_BUILD = 3;

static void show(void *context)
{
    struct busy_line *line = context;

    line->is_shown = true;
    line->output->status(line->output, "Building...");
}

void busy_line_begin(struct busy_line *line, struct loop *loop, struct output *output)
{
    *line =
        (struct busy_line){loop, output, .timer = {.fd = -1, .callback = show, .context = line}};
    if (output->status)
        line->timer.deadline = loop_now() + SLOW_BUILD;
    loop_add(loop, &line->timer);
}

void busy_line_end(struct busy_line *line)
{
    loop_remove(line->loop, &line->timer);
    if (line->is_shown)
        line->output->status(line->output, NULL);
}
