/* Passes a running program's "display" events on to an output, up to a limit. */
#ifndef RUN_DISPLAYS_H
#define RUN_DISPLAYS_H

#include "base/strv.h"
#include "frontend/output.h"

/* A zeroed value has shown nothing. */
struct displays {
    struct strv names;     /* that the program has given to pictures */
    struct strv captioned; /* those of them that have had a caption */
    char *prefix;          /* makes their ids differ from any other run's */
    size_t count, bytes;
    bool is_full;
};

/* Adds the variables that tell notebook.h where its pictures go. */
void displays_add_environment(const struct output *output, struct strv *env);

void displays_show(struct displays *displays, struct output *output, const json_t *event);
void displays_release(struct displays *displays);

#endif
