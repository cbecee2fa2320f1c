/*
 * Work is done when it is submitted, but counts as pending until the program has waited for it.
 * This finds the streams, and the host, that use its memory meanwhile.
 */
#ifndef JC_CPU_CHECK_PENDING_H
#define JC_CPU_CHECK_PENDING_H

#include "common/stack.h"
#include "cpu/check/footprint.h"
#include "cpu/check/timeline.h"

/* The caller fills in the first group. */
struct jc_job {
    struct jc_track track;
    const char *kernel, *call; /* one of them */
    struct jc_stack stack;

    struct jc_step step;
    struct jc_footprint footprint;
};

/* Around the work, on the thread that submits it. The job must not move in between. */
void jc_pending_begin(struct jc_job *job);
void jc_pending_end(struct jc_job *job);

/* That of this thread's job, or NULL if none is kept. */
struct jc_footprint *jc_pending_footprint(void);
/* For a copy or a library: adds to it, if this job is one of the sample. */
void jc_pending_add(const void *start, size_t size, bool is_write);

/* A point in a stream, such as an event's. A zeroed one has long passed. */
struct jc_mark {
    struct jc_step step;
    struct jc_moment moment;
};

void jc_pending_mark(struct jc_track track, struct jc_mark *mark);
void jc_pending_follow(struct jc_track track, const struct jc_mark *mark);
bool jc_pending_has_passed(const struct jc_mark *mark);

/* The host has waited. */
void jc_pending_await_mark(const struct jc_mark *mark);
void jc_pending_await_track(struct jc_track track);
void jc_pending_await_all(void);
/* The same, when a cell has ended, perhaps by a jump out of a job. */
void jc_pending_reset(void);

/* The memory may be given out again. */
void jc_pending_forget(struct jc_range range);

/*
 * Host code is about to use the range; or has tried to, with that signal's `context`. Returns
 * whether the range was closed to it, which it no longer is.
 */
bool jc_pending_admit_host(const void *start, size_t size, bool is_write, const void *context);

#endif
