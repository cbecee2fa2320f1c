/* The one line that says a build is taking a while. */
#ifndef NOTEBOOK_STATE_BUSY_LINE_H
#define NOTEBOOK_STATE_BUSY_LINE_H

#include "base/loop.h"
#include "frontend/output.h"

/* Must not move between begin and end. */
struct busy_line {
    struct loop *loop;
    struct output *output;
    struct watch timer;
    bool is_shown;
};

void busy_line_begin(struct busy_line *line, struct loop *loop, struct output *output);
void busy_line_end(struct busy_line *line);

#endif
