/* One program and all its descendants, under a reaper, with its streams on the event loop. */
#ifndef PROCESS_JOB_H
#define PROCESS_JOB_H

#include "base/error.h"
#include "base/loop.h"
#include "base/strv.h"
#include "frontend/output.h"

#include <sys/types.h>

enum job_input {
    JOB_INPUT_NONE,      /* end of file at once */
    JOB_INPUT_PIPE,      /* fed by job_send_input() */
    JOB_INPUT_INHERITED, /* our own stdin */
};

struct job_spec {
    const struct strv *argv; /* the program is looked up on PATH */
    const struct strv *env;  /* NAME=value entries to add or replace; may be NULL */
    const char *folder;      /* NULL for the current one */
    enum job_input input;
    bool merge_streams; /* stderr arrives as STREAM_OUT, in order with stdout */
    bool terminal;      /* stdout is a raw terminal, so that programs do not hold back lines */
    bool background;    /* it yields the cores to other work */
    bool tidies_up; /* to stop, it gets SIGTERM and some seconds, even if the kernel is killed */
    struct watch *wake; /* optional: its deadline is set when an output or the job ends */
    void (*on_output)(void *context, enum stream stream, const char *bytes, size_t length);
    void *context;
};

struct job;

/* Returns NULL only if the reaper cannot start. A missing program shows in job_started(). */
struct job *job_start(struct loop *loop, const struct job_spec *spec, struct error *err);

/* Whether the program has ended, no descendant is left, and all output was delivered. */
bool job_finished(const struct job *job);
bool job_output_has_ended(const struct job *job);
/* For a finished job: false, with the reason, if the program could not be started. */
bool job_started(const struct job *job, struct error *err);
/* For a finished job: its wait status. */
int job_status(const struct job *job);
bool job_left_others_running(const struct job *job);
/* The process whose descendants are the job. */
pid_t job_root(const struct job *job);

/* Delivers the output that has been written so far, even while paused. */
void job_drain(struct job *job);
/* While paused, output waits in the pipes and in the end blocks the program. */
void job_pause_output(struct job *job, bool paused);

void job_send_input(struct job *job, const char *bytes, size_t length);
void job_close_input(struct job *job);

/* For a program that is about to take another stdin. Takes over that pipe, which may be -1. */
void job_replace_input(struct job *job, int pipe);
/* The inode of the stdin pipe while it is open and everything sent has been read; else 0. */
ino_t job_starved_input(const struct job *job);

/* Kills everything, waits briefly for it to go, and leaves the job finished. */
void job_stop(struct job *job);
/* Stops the job if need be. Accepts NULL. */
void job_free(struct job *job);
/* Frees it without waiting, as a callback must; its reaper does the killing. Accepts NULL. */
void job_abandon(struct job *job);
/* Waits briefly for the processes of freed jobs to go, and with them what they held. */
void job_await_stragglers(struct loop *loop);

/* Appends our own environment with those NAME=value entries, which may be NULL, put in. */
void job_merge_environment(const struct strv *changes, struct strv *merged);

#endif
