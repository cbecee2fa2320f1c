/* The one line that says a build is taking a while. */
#ifndef NOTEBOOK_STATUS_H
#define NOTEBOOK_STATUS_H

#include "base/loop.h"
#include "base/output.h"

/* Must not move between begin and end. */
struct status {
    struct loop *loop;
    struct output *output;
    struct watch timer;
    bool is_shown;
};

void status_begin(struct status *status, struct loop *loop, struct output *output);
void status_end(struct status *status);

#endif
