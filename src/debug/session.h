/* One run under gdb: attaching, deciding which stops to show, going on, and leaving. */
#ifndef DEBUG_SESSION_H
#define DEBUG_SESSION_H

#include "debug/debuggee.h"

enum session_state {
    SESSION_AWAITING_PROGRAM,
    SESSION_RUNNING,
    SESSION_STOPPED,
    SESSION_OVER, /* the program, if there still is one, runs by itself */
};

/* The first three members may be read. */
struct session {
    struct debuggee debuggee;
    enum session_state state;
    bool has_lost_device; /* so the run cannot go on */
    pid_t process;
    double stopped_at, interrupts_at;
    bool is_interrupting, has_stale_breakpoints;
};

/* Makes the page, and adds its name to the program's environment. */
bool session_begin(struct session *session, const struct debug_run *run, struct sources *sources,
                   struct strv *env, struct error *err);

/* Attaches once the program has started. Returns gdb's next stop, for session_examine(), or NULL.
 */
json_t *session_poll(struct session *session);
/* Leaves the session stopped, or lets the program go on. The run's events must be in the log. */
void session_examine(struct session *session, const json_t *record);
/* The seconds until it should be polled even if nothing happens; or -1. */
double session_patience(const struct session *session);

/* For a stopped one. */
void session_resume(struct session *session, enum jc_debug_step step);
/* These two do not wait. */
void session_pause(struct session *session);
void session_note_new_breakpoints(struct session *session);

/* Lets the program go on by itself, or kills it. */
void session_leave(struct session *session, bool spares_program);
/* After leaving. Notes the breakpoints that were missed. */
void session_release(struct session *session);

#endif
