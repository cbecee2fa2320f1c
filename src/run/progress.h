/* Shows a run's "progress" events in one place, which is left empty when a launch is over. */
#ifndef RUN_PROGRESS_H
#define RUN_PROGRESS_H

#include "frontend/output.h"

/* A zeroed value has shown nothing. */
struct progress {
    char display_id[64]; /* empty until there is a display */
    double shown_at;
    bool is_shown;
    bool is_line_open; /* the program's output so far does not end in a newline */
};

void progress_show(struct progress *progress, struct output *output, const json_t *event);

/* Before other output, which on a terminal needs the line. `last` is its last byte. */
void progress_make_way(struct progress *progress, struct output *output, char last);

void progress_hide(struct progress *progress, struct output *output);

#endif
