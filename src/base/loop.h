/*
 * The event loop. A cell is straight-line code that calls loop_step() whenever it has to wait,
 * so sockets, signals and other jobs are served meanwhile. Callbacks must not wait themselves.
 */
#ifndef BASE_LOOP_H
#define BASE_LOOP_H

#include <stdbool.h>

struct loop;
typedef void loop_callback(void *context);

/*
 * Something to be told about, owned by the caller, who may change any field at any time and
 * must remove it before it goes away.
 */
struct watch {
    int fd;          /* -1 for none */
    short events;    /* as for poll(); 0 pauses the watch on `fd` */
    double deadline; /* on loop_now()'s clock; 0 for none; cleared when it fires */
    loop_callback *callback;
    void *context;
};

struct loop *loop_new(void);
void loop_free(struct loop *loop);

void loop_add(struct loop *loop, struct watch *watch);
/* Safe inside a callback, and for a watch that was never added. */
void loop_remove(struct loop *loop, struct watch *watch);

/* Waits for something to happen, for at most `seconds` unless that is negative, and handles it. */
void loop_step(struct loop *loop, double seconds);

/* Whether whatever is being waited for should be given up. Stays as it was last set. */
void loop_set_interrupted(struct loop *loop, bool interrupted);
bool loop_interrupted(const struct loop *loop);

/* Asks the loop's owner to finish. From then on the loop counts as interrupted. */
void loop_quit(struct loop *loop);
bool loop_quitting(const struct loop *loop);

/*
 * From now on SIGINT interrupts, SIGTERM and SIGHUP quit, and a write fails with no signal.
 * Call it before any thread starts.
 */
void loop_catch_signals(struct loop *loop);

/* Seconds on a monotonic clock. */
double loop_now(void);

#endif
