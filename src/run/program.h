/* Runs a user's program or command to its end: streams, stdin, events, timeout and interrupt. */
#ifndef RUN_PROGRAM_H
#define RUN_PROGRAM_H

#include "events/ending.h"
#include "process/job.h"

struct program_spec {
    const struct strv *argv;
    const struct strv *env; /* may be NULL */
    const char *folder;     /* a private one, for the event socket */
    struct output *output;
    bool terminal;  /* as in job_spec */
    double timeout; /* seconds, not counting waits for input; 0 for none */
    /* Optional: called once, when it has run for `slow_after` seconds. */
    void (*on_slow)(void *context);
    void *context;
    double slow_after;
    /* Optional: once a callback on the loop sets it, the program is stopped, as if it had ended. */
    const bool *should_stop;
    /* Optional: the program is a shared object, which this runs. See runtime/loader. */
    const char *launcher;
    bool wants_context; /* the loader is to set up the GPU beforehand */
};

/*
 * A program whose loader has started, and waits. Its file need not exist yet. The spec's argv,
 * env, folder and loader are used at once; its output must last.
 */
struct program;
struct program *program_start(struct loop *loop, const struct program_spec *spec);
/* Lets it run, as program_run() does, and frees it. */
void program_finish(struct program *program, const struct program_spec *spec,
                    struct ending *ending);
/* Frees it unrun. Accepts NULL. */
void program_cancel(struct program *program);

/* Runs in the current folder. The caller releases `ending`. */
void program_run(struct loop *loop, const struct program_spec *spec, struct ending *ending);

#endif
