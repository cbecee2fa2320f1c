/* A compiler or another helper program whose output is collected rather than shown. */
#ifndef PROCESS_TOOL_H
#define PROCESS_TOOL_H

#include "process/job.h"

enum tool_result {
    TOOL_OK,
    TOOL_FAILED, /* includes a tool that was missing or crashed; its output then says so */
    TOOL_INTERRUPTED,
};

/* Zero it, fill in the first group, run it, and release it. It must not move meanwhile. */
struct tool {
    struct strv argv;
    struct strv env;    /* NAME=value entries to add */
    const char *folder; /* NULL for the current one */
    bool background;    /* as in job_spec */
    struct watch *wake; /* as in job_spec */
    bool gated;         /* a read of its stdin waits for tool_open_gate() */

    struct buf output; /* stdout and stderr together, in the C locale */
    struct loop *loop;
    struct job *job;
};

/* The tool then makes progress whenever anyone waits on the loop. */
void tool_start(struct loop *loop, struct tool *tool);
enum tool_result tool_wait(struct tool *tool);
enum tool_result tool_run(struct loop *loop, struct tool *tool);

/* Once this is false, tool_wait() returns at once, so a callback may call it. */
bool tool_is_running(const struct tool *tool);
void tool_open_gate(struct tool *tool);

/* Runs as many at a time as there are cores. Starts no more after a failure; returns the worst. */
enum tool_result tool_run_all(struct loop *loop, struct tool *tools, size_t count);

/* Stops the tool if it is still running. */
void tool_release(struct tool *tool);
/* The same, without waiting for it to go. */
void tool_abandon(struct tool *tool);

size_t tool_core_count(void);

#endif
